"""Usage: make_seeds.py BUILD_DIR FOLDER
Makes each fuzzer's first inputs, in FOLDER/NAME, from the project's shaders, scenes and captures. The captures that the
fuzzers open by name go in FOLDER itself. BUILD_DIR has the command and its layers."""

import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

BUILD, FOLDER = (Path(argument).resolve() for argument in sys.argv[1:])
VRSREF = BUILD / "vrsref"
ROOT = Path(__file__).resolve().parents[2]
OWN = ROOT / "tests/fuzz/seeds"
LARGEST_MODULE = 32 << 10

# Each is a seed as it is written, and as a capture for these commands of scene.c.
SCENES = {
    "glow": ("examples/glow/scene.json", "frame follow tune against"),
    "steps": ("tests/fuzz/seeds/steps/scene.json", "frame follow diff tune extract"),
    "triangle": ("examples/triangle/scene.json", "diff shrink"),
    "format-1": ("tests/scene/format-1/scene.json", "check"),
    "multisampled": ("tests/capture/scenes/multisampled.json", "diff"),
    "subsampled": ("tests/diff/scenes/subsampled.json", "diff"),
    "eyes": ("tests/diff/scenes/eyes.json", "diff"),
    "veils": ("tests/diff/scenes/veils.json", "explain"),
    "halves": ("tests/diff/scenes/halves.json", "explain"),
}
GPU_CAPTURES = {"forced": "diff", "hills": "diff explain", "meshlets": "diff explain", "modern": "diff check", "yard": "diff"}


def run(*command, **options):
    environment = {**os.environ, "VK_DRIVER_FILES": str(BUILD / "vrsref_icd.json")}
    done = subprocess.run([*map(str, command)], capture_output=True, env=environment, **options)
    if done.returncode:
        sys.exit(f"{' '.join(done.args)}:\n{(done.stdout + done.stderr).decode()}")
    return done.stdout


def add(fuzzer, name, data):
    (FOLDER / fuzzer).mkdir(parents=True, exist_ok=True)
    (FOLDER / fuzzer / name).write_bytes(data)


def files_of(capture):
    with zipfile.ZipFile(capture) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files, comment=""):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.comment = comment.encode()
        for name, contents in files.items():
            archive.writestr(zipfile.ZipInfo(name), contents, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def add_modules(files):
    for name, data in files.items():
        if name.endswith(".spv") and len(data) <= LARGEST_MODULE:
            add("spirv", Path(name).name, data)


def add_capture(name, capture, commands):
    files = files_of(capture)
    add_modules(files)
    for command in commands.split():
        add("scene", f"{name}-{command}", zipped(files, command))


def add_scenes(scratch):
    for name, (path, commands) in SCENES.items():
        scene, capture = ROOT / path, scratch / f"{name}.vrs"
        text = scene.read_text()
        named = {file.name: file.read_bytes() for file in sorted(scene.parent.iterdir())
                 if f'"{file.name}"' in text or file.suffix == ".glsl"}
        add("scene", name, zipped({"scene.json": text, **named}))
        run(VRSREF, "capture", "--whole-frames", "-o", capture, "--", VRSREF, "render", scene, "--device", "gpu")
        add_capture(name, capture, commands)
    shutil.copy(scratch / "glow.vrs", FOLDER)
    run("xvfb-run", "-a", VRSREF, "capture", "--whole-frames", "-o", scratch / "cube.vrs", "--",
        "vkcube", "--c", 2, "--width", 32, "--height", 32)
    add_capture("cube", scratch / "cube.vrs", "frame follow")
    for name, commands in GPU_CAPTURES.items():
        add_capture(f"gpu-{name}", ROOT / f"tests/diff/nvidia/{name}.vrs", commands)
    add_capture("old", ROOT / "tests/capture/fixtures/format-1.vrs", "diff")
    for capture in (ROOT / "tests/diff/nvidia/domains.vrs", ROOT / "tests/godot/mobile.vrs"):
        add_modules(files_of(capture))


def compiled(source, scratch, *options):
    output = scratch / "module.spv"
    if source.suffix == ".spvasm":
        run("spirv-as", "--target-env", "vulkan1.2", source, "-o", output)
    else:
        run("glslangValidator", "--target-env", "vulkan1.2", *options, source.name, "-o", output, cwd=source.parent)
    return output.read_bytes()


def add_shaders(scratch):
    for source in OWN.glob("*.*"):
        add("spirv", source.name, compiled(source, scratch))


def framed(command, **arguments):
    body = json.dumps({"seq": 1, "type": "request", "command": command, "arguments": arguments}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def add_debugging(scratch):
    """One shader with each kind of debug information, and a session on each."""
    shaders = ROOT / "tests/debug/shaders"
    stages = [{"stage": "VERTEX", "module": "cover.spv"}, {"stage": "FRAGMENT", "module": "lit.spv"}]
    scene = {"version": 1, "images": {"color": {"format": "R32G32B32A32_SFLOAT", "extent": [12, 8]}},
             "pipelines": {"lit": {"pStages": stages}},
             "passes": [{"rendering": {"pColorAttachments": [{"imageView": "color", "loadOp": "CLEAR"}]},
                         "commands": [{"cmd": "vkCmdBindPipeline", "pipeline": "lit"},
                                      {"cmd": "vkCmdSetViewport", "pViewports": [{"width": 32, "height": 32}]},
                                      {"cmd": "vkCmdDraw", "vertexCount": 3}]}]}
    files = {"scene.json": json.dumps(scene), "cover.spv": compiled(shaders / "cover.vert", scratch)}
    for name, option in {"lines": "-g", "symbols": "-gVS", "bare": "-g0"}.items():
        files["lit.spv"] = compiled(shaders / "lit.frag", scratch, option)
        (FOLDER / f"{name}.vrs").write_bytes(zipped(files))
        add("scene", name, zipped(files, "explain"))
        add("spirv", name, files["lit.spv"])
        start = [framed("initialize", linesStartAt1=True),
                 framed("launch", program=f"{name}.vrs", pixel=[5, 4], layer=0, stopOnEntry=False),
                 framed("setBreakpoints", source={"path": "shaders/lit.frag", "sourceReference": 2}, breakpoints=[{"line": 11}]),
                 framed("configurationDone")]
        add("adapter", f"{name}-look", b"".join(start + [
            framed("threads"), framed("stackTrace", startFrame=0, levels=2), framed("scopes"),
            *(framed("variables", variablesReference=n) for n in range(1, 6)),
            framed("evaluate", expression="light.at[0]"), framed("evaluate", expression="%20", frameId=3),
            framed("source", sourceReference=2), framed("disconnect")]))
        moves = "next stepIn stepOut stepBack reverseContinue continue pause setExceptionBreakpoints terminate"
        add("adapter", f"{name}-move", b"".join(start + [framed(move) for move in moves.split()]))
    add("adapter", "options", framed("launch", program="glow.vrs", pixel=[64, 60], frame=0, fragment=1, profile="nvidia",
                                     **{"pass": "flame"}) + framed("stackTrace"))
    for padding in range(3):  # the length chooses the scene
        add("adapter", f"console-{padding}", b"break falloff\nb lit.frag:27\nc\nwhere\nlist\np light.at.x\nlocals\nglobals\n"
            b"n\ns\nfinish\np lights[1].power\nrn\nrs\nrf\ndelete\nreverse-continue\nhelp\n" + b"\n" * padding)


def add_profiles(scratch):
    for name in ("reference", "nvidia", "intel-tigerlake", "adreno-7xx"):
        add("profile", name, run(VRSREF, "profile", name, "--json"))
    add("profile", "format-1", (ROOT / "tests/profile/format-1.json").read_bytes())
    run(VRSREF, "run", "--", "vulkaninfo", "--json=0", "-o", scratch / "export.json")
    export = json.loads((scratch / "export.json").read_text())
    export["capabilities"]["device"].pop("formats", None)  # most of the file, and not read
    add("profile", "vulkaninfo", json.dumps(export).encode())


with tempfile.TemporaryDirectory() as temporary:
    for add_seeds in (add_profiles, add_scenes, add_shaders, add_debugging):
        add_seeds(Path(temporary))
