# A still scene with several shading rates. After "--", the argument --msaa=2, 4 or 8 turns multisampling on, and
# --effects turns on TAA, glow and the screen-space effects.
extends Node3D

const MSAA := {"--msaa=2": Viewport.MSAA_2X, "--msaa=4": Viewport.MSAA_4X, "--msaa=8": Viewport.MSAA_8X}

# One letter for each 16x16 pixels.
const RATE_ROWS: Array[String] = [
	"ffddaaccee",
	"fddabbacde",
	"ddfaddfabd",
	"cafdfcdeff",
	"bdeaffdacd",
	"ffddcbaeff",
]
# Godot takes the width from red and the height from green. 0.6 gives 2 as a rate and as a density.
const RATE_COLORS := {
	"a": Color(0, 0, 0), # 1x1
	"b": Color(0.6, 0, 0), # 2x1
	"c": Color(0, 0.6, 0), # 1x2
	"d": Color(0.6, 0.6, 0), # 2x2
	"e": Color(1, 0.6, 0), # 4x2
	"f": Color(1, 1, 0), # 4x4
}


func _ready() -> void:
	var viewport := get_viewport()
	viewport.vrs_mode = Viewport.VRS_TEXTURE
	viewport.vrs_texture = rate_texture()
	viewport.vrs_update_mode = Viewport.VRS_UPDATE_ALWAYS
	add_camera()
	for argument in OS.get_cmdline_user_args():
		if argument in MSAA:
			viewport.msaa_3d = MSAA[argument]
		elif argument == "--effects":
			add_effects(viewport.get_camera_3d().environment)
		else:
			push_error("unknown argument: " + argument)
			get_tree().quit(2)
	add_lights()
	add_surfaces()


func rate_texture() -> Texture2D:
	var image := Image.create_empty(RATE_ROWS[0].length(), RATE_ROWS.size(), false, Image.FORMAT_RGBA8)
	for y in image.get_height():
		for x in image.get_width():
			image.set_pixel(x, y, RATE_COLORS[RATE_ROWS[y][x]])
	return ImageTexture.create_from_image(image)


func checker_texture() -> Texture2D:
	var image := Image.create_empty(16, 16, false, Image.FORMAT_RGBA8)
	for y in 16:
		for x in 16:
			var is_dark := ((x ^ y) & 4) != 0
			image.set_pixel(x, y, Color(0.2, 0.3, 0.2 + y / 32.0) if is_dark else Color(0.9, 0.5 + x / 40.0, 0.6))
	image.generate_mipmaps()
	return ImageTexture.create_from_image(image)


func add_camera() -> void:
	var camera := Camera3D.new()
	camera.fov = 50
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_SKY
	camera.environment.sky = Sky.new()
	camera.environment.sky.radiance_size = Sky.RADIANCE_SIZE_32
	camera.environment.sky.process_mode = Sky.PROCESS_MODE_QUALITY
	camera.environment.sky.sky_material = ProceduralSkyMaterial.new()
	add_child(camera)
	camera.look_at_from_position(Vector3(0.3, 2, 4.5), Vector3(0, 0.6, 0))


func add_effects(environment: Environment) -> void:
	environment.glow_enabled = true
	if RenderingServer.get_current_rendering_method() == "forward_plus":
		get_viewport().use_taa = true
		environment.ssao_enabled = true
		environment.ssil_enabled = true
		environment.ssr_enabled = true


func add_lights() -> void:
	var sun := DirectionalLight3D.new()
	sun.shadow_enabled = true
	sun.directional_shadow_mode = DirectionalLight3D.SHADOW_ORTHOGONAL
	sun.directional_shadow_max_distance = 10
	add_child(sun)
	sun.look_at_from_position(Vector3(-3, 4, 1), Vector3.ZERO)

	var spot := SpotLight3D.new()
	spot.shadow_enabled = true
	spot.light_color = Color(1, 0.6, 0.3)
	spot.light_energy = 3
	spot.spot_range = 7
	add_child(spot)
	spot.look_at_from_position(Vector3(2, 2.5, 2), Vector3(0, 0.5, 0))

	# The floor below it gets more than a half float holds.
	var glare := OmniLight3D.new()
	glare.light_energy = 200000
	glare.omni_range = 0.45
	glare.position = Vector3(-0.9, 0.15, 1.6)
	add_child(glare)


func add_surfaces() -> void:
	var textured := StandardMaterial3D.new()
	textured.albedo_texture = checker_texture()
	textured.uv1_scale = Vector3(3, 3, 1)
	textured.roughness = 0.4
	var ground := PlaneMesh.new()
	ground.size = Vector2(8, 8)
	add_mesh(ground, textured, Vector3.ZERO)
	var ball := SphereMesh.new()
	ball.radius = 0.7
	ball.height = 1.4
	ball.radial_segments = 16
	ball.rings = 8
	add_mesh(ball, textured, Vector3(0, 0.7, 0))

	var flat := StandardMaterial3D.new()
	flat.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	flat.albedo_color = Color(0.8, 0.15, 0.1)
	var box := BoxMesh.new()
	box.size = Vector3(1.5, 1.8, 1)
	add_mesh(box, flat, Vector3(-2.1, 0.9, -0.3)).rotate_y(0.4)

	var blended := StandardMaterial3D.new()
	blended.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	blended.albedo_color = Color(0.1, 0.4, 1, 0.5)
	var pane := QuadMesh.new()
	pane.size = Vector2(1.8, 1.3)
	add_mesh(pane, blended, Vector3(1.2, 0.8, 1.1)).rotate_z(0.2)


func add_mesh(mesh: Mesh, material: Material, at: Vector3) -> Node3D:
	var instance := MeshInstance3D.new()
	instance.mesh = mesh
	instance.material_override = material
	instance.position = at
	add_child(instance)
	return instance
