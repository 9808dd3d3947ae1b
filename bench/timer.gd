# Runs any Godot project's main scene, and prints how long its frames take: godot --script timer.gd
# The last frame goes to the file BENCH_PICTURE, as RGB bytes. BENCH_TIMER holds the options:
#   --frames=N   after the first frame and a warm-up, times this many
#   --hasty      warms up only until the pipelines are final, for a picture and not a time
#   --rates      leaves the project's shading rates on
extends SceneTree

# Godot draws with general pipelines until its threads have compiled special ones, which a driver may then compile again.
const WARM_UP_ROUNDS := 2
# It also filters the sky's reflections a layer at a time, during the first eight frames.
const WARM_UP_FRAMES := 4 # in each round
const FRAMES_IN_FLIGHT := 2


func _initialize() -> void:
	var frames := 0
	var options := OS.get_environment("BENCH_TIMER").split(" ")
	for option in options:
		if option.begins_with("--frames="):
			frames = int(option.get_slice("=", 1))
	seed(1)
	var scene: PackedScene = load(ProjectSettings.get_setting("application/run/main_scene"))
	root.add_child(scene.instantiate())
	for label: Label in root.find_children("*", "Label", true, false):
		label.visibility_layer = 0 # some show the frame rate
	if "--rates" not in options:
		RenderingServer.frame_pre_draw.connect(func() -> void: root.vrs_mode = Viewport.VRS_DISABLED)
	run(frames, FRAMES_IN_FLIGHT if "--hasty" in options else WARM_UP_FRAMES)


func run(frames: int, warm_up_frames: int) -> void:
	await RenderingServer.frame_post_draw
	var picture := root.get_texture().get_image() # waits for the driver
	print("timer: first %.6f" % Time.get_unix_time_from_system())
	if frames:
		for round in WARM_UP_ROUNDS:
			wait_until_idle()
			for frame in warm_up_frames:
				await RenderingServer.frame_post_draw
		for frame in frames:
			var start := Time.get_ticks_usec()
			await RenderingServer.frame_post_draw
			print("timer: frame %.3f" % ((Time.get_ticks_usec() - start) / 1000.0))
		picture = root.get_texture().get_image()
	print("timer: peak %d" % int(read_process("status").get_slice("VmHWM:", 1).get_slice("kB", 0)))
	picture.convert(Image.FORMAT_RGB8)
	FileAccess.open(OS.get_environment("BENCH_PICTURE"), FileAccess.WRITE).store_buffer(picture.get_data())
	quit()


# Idle is under a tenth of a processor, for a fifth of a second.
func wait_until_idle() -> void:
	var before := -INF
	while processor_ticks() - before > 2:
		before = processor_ticks()
		OS.delay_msec(200)


func processor_ticks() -> int:
	var fields := read_process("stat").get_slice(") ", 1).split(" ")
	return int(fields[11]) + int(fields[12]) # utime and stime, in hundredths of a second


func read_process(file: String) -> String:
	return FileAccess.open("/proc/self/" + file, FileAccess.READ).get_buffer(4096).get_string_from_ascii()
