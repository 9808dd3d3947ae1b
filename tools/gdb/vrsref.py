"""Steps through the decisions that the vrsref driver makes for one pixel.

Load it with `source vrsref.py`, then see `help vrs`. The driver calls vrs_debug_step(stage, record, step) at each stage
of each fragment on the pixel; this script is a breakpoint there, with filters and printers.
"""

import re
from typing import Any, Callable, Iterator, NamedTuple, Optional

import gdb

Value = Any  # a gdb.Value

COMBINERS = ("KEEP", "REPLACE", "MIN", "MAX", "MUL")
FIRST_ENUM, NO_INVOCATIONS, CODE_COUNT = 11, 15, 16


# ---- Printing ----


def word(value: Value, prefix: str) -> str:
    """An enum's name in plain words."""
    return str(value).replace(prefix, "").lower().replace("_", " ")


def rate_name(rate: Value) -> str:
    width, height, invocations = (int(rate[name]) for name in ("width", "height", "invocations"))
    if invocations == 0:
        return "none"
    return f"{width}x{height}" if invocations == 1 else f"{width}x{height}x{invocations}"


def code_name(code: int) -> str:
    if code == NO_INVOCATIONS:
        return "none"
    return f"1x1x{2 << code - FIRST_ENUM}" if code >= FIRST_ENUM else f"{1 << (code >> 2)}x{1 << (code & 3)}"


def rate_set_names(rates: Value) -> str:
    return ", ".join(code_name(code) for code in range(CODE_COUNT) if int(rates) >> code & 1)


def condition_names(bits: int) -> str:
    conditions = gdb.lookup_type("VrsRateCondition").strip_typedefs().fields()
    return ", ".join(word(field.name, "VRS_CONDITION_") for field in conditions if bits & field.enumval)


def describe_step(step: Value) -> str:
    kind, value = word(step["kind"], "VRS_STEP_"), int(step["value"])
    before, result = rate_name(step["input"]), rate_name(step["result"])
    if kind in ("pipeline", "primitive", "attachment"):
        origin = "absent" if step["absent"] else f"illegal value {value}" if step["illegal"] else f"value {value}"
        return f"{kind}: {result} ({origin})"
    if kind == "combine":
        return f"combine: {COMBINERS[value]}({before}, {rate_name(step['right'])}) = {result}"
    if kind in ("force", "sample shading"):
        return f"{kind}: {before} -> {result} by {condition_names(value)}"
    return f"{kind}: {before} -> {result}" + (f" for {value} samples" if kind.startswith("clamp") else "")


def point(offset: Value) -> str:
    return f"{int(offset['x'])},{int(offset['y'])}"


def floats(values: Value, count: int) -> str:
    return ", ".join(f"{float(values[i]):.6g}" for i in range(count))


def color(target: Value, value: Value) -> str:
    if not target["is_integer"]:
        return f"({floats(value['float32'], 4)})"
    return str(tuple(int(value["int32" if target["is_signed"] else "uint32"][i]) for i in range(4)))


def shaded_targets(record: Value) -> Iterator[tuple[int, Value]]:
    targets = record["targets"]
    return ((i, targets[i]) for i in range(targets.type.range()[1] + 1) if targets[i]["outputs"])


def fates(record: Value) -> list[str]:
    return [word(record["samples"][i]["fate"], "VRS_FATE_") for i in range(int(record["sample_count"]))]


def describe_primitive(record: Value) -> Iterator[str]:
    label = " " + repr(record["label"].string(errors="replace")) if record["label"] else ""
    yield (
        f"pixel {point(record['pixel'])}, layer {record['layer']}: pass {record['pass']}, draw {record['draw']}{label}, "
        f"primitive {record['primitive']}, provoking vertex {record['provoking_vertex']}"
    )


def describe_rate(record: Value) -> Iterator[str]:
    if record["has_density"]:
        yield f"density: {floats(record['density'], 2)} in texel {point(record['texel'])}"
    yield f"rate: {rate_name(record['rate'])}; legal: {rate_set_names(record['legal'])}"


def describe_coverage(record: Value) -> Iterator[str]:
    extent, samples = record["rectangle"]["extent"], range(int(record["sample_count"]))
    yield f"coverage of the fragment at {point(record['rectangle']['offset'])}:"
    for y in range(int(extent["height"])):
        masks = (int(record["coverage"][y][x]) for x in range(int(extent["width"])))
        yield "  " + " ".join("".join(".#"[mask >> sample & 1] for sample in samples) for mask in masks)


def describe_shader(record: Value) -> Iterator[str]:
    if not record["shaded"]:
        yield "shader: not run"
        return
    yield f"shader: at {floats(record['position'], 4)}" + ("; discards" if record["discarded"] else "")
    for item in (record["inputs"][i] for i in range(int(record["input_count"]))):
        value, dx, dy = (float(item[name]) for name in ("value", "dx", "dy"))
        yield f"  input {item['location']}.{'xyzw'[int(item['component'])]} = {value:.6g}; d/dx {dx:.4g}, d/dy {dy:.4g}"
    for item in (record["lookups"][i] for i in range(int(record["lookup_count"]))):
        yield f"  lookup of set {item['set']}, binding {item['binding']} at LOD {float(item['lod']):.3f}"
    for index, target in shaded_targets(record):
        yield f"  output {index} = {color(target, target['output'])}"


def describe_output(record: Value) -> Iterator[str]:
    for index, fate in enumerate(fates(record)):
        sample = record["samples"][index]
        line = f"sample {index}: {fate}"
        if record["has_depth"] and fate.startswith(("written", "failed")):
            line += f"; depth {float(sample['depth']):.7g} against {float(sample['depth_before']):.7g}"
        if fate == "written":
            line += "".join(f"; colour {i} {color(t, sample['colors'][i]['after'])}" for i, t in shaded_targets(record))
        yield line


STAGES: dict[str, Callable[[Value], Iterator[str]]] = {
    "primitive": describe_primitive,
    "rate": describe_rate,
    "coverage": describe_coverage,
    "shader": describe_shader,
    "output": describe_output,
}


def describe_record(record: Value) -> str:
    decision = record["decision"]
    lines = [line for describe in STAGES.values() for line in describe(record)]
    lines[1:1] = (describe_step(decision["steps"][i]) for i in range(int(decision["step_count"])))
    return "\n".join(lines)


PRINTERS: dict[str, Callable[[Value], str]] = {
    "VrsRate": rate_name,
    "VrsRateSet": rate_set_names,
    "VrsRateStep": describe_step,
    "VrsFragmentRecord": describe_record,
}


class Printer:
    def __init__(self, describe: Callable[[Value], str], value: Value) -> None:
        self.to_string = lambda: describe(value)


def find_printer(value: Value) -> Optional[Printer]:
    describe = PRINTERS.get(value.type.unqualified().name)
    return Printer(describe, value) if describe else None


# ---- Stopping ----


class Stop(NamedTuple):
    """The arguments of vrs_debug_step."""

    stage: str
    record: Value
    step: Value

    @staticmethod
    def here() -> "Stop":
        frame = gdb.newest_frame()
        if frame.name() != "vrs_debug_step":
            raise gdb.GdbError("The program is not stopped at a pixel. Use `vrs break X,Y`, then run it.")
        stage, record, step = (frame.read_var(name) for name in ("stage", "record", "step"))
        return Stop(word(stage, "VRS_DEBUG_"), record.dereference(), step)

    def step_is(self, *kinds: str) -> bool:
        return self.stage == "step" and word(self.step["kind"], "VRS_STEP_") in kinds


def is_coarse(rate: Value) -> bool:
    return int(rate["width"]) * int(rate["height"]) > 1


Condition = Callable[[Stop], bool]

CONDITIONS: dict[str, Condition] = {
    "": lambda stop: stop.stage == "primitive",
    "coarse": lambda stop: stop.stage == "rate" and is_coarse(stop.record["rate"]),
    "clamped": lambda stop: stop.step_is("clamp", "clamp input", "cap") and bool(stop.record["decision"]["clamped"]),
    "forced": lambda stop: stop.step_is("force"),
    "illegal": lambda stop: stop.stage == "step" and bool(stop.step["illegal"]),
    "discarded": lambda stop: stop.stage == "shader" and bool(stop.record["discarded"]),
    "hidden": lambda stop: stop.stage == "output" and "failed depth" in fates(stop.record),
    "written": lambda stop: stop.stage == "output" and "written" in fates(stop.record),
}


def parse_condition(text: str) -> Condition:
    name, _, argument = text.strip().partition(" ")
    if name == "rate" and argument:
        return lambda stop: stop.stage == "rate" and rate_name(stop.record["rate"]) == argument
    if name == "draw" and argument.isdigit():
        return lambda stop: stop.stage == "primitive" and int(stop.record["draw"]) == int(argument)
    if name not in CONDITIONS or argument:
        raise gdb.GdbError(f"Unknown condition. There are: {', '.join(filter(None, CONDITIONS))}, rate WxH, draw N.")
    return CONDITIONS[name]


class PixelBreakpoint(gdb.Breakpoint):  # type: ignore
    current: Optional["PixelBreakpoint"] = None

    def __init__(self, condition: Condition) -> None:
        super().__init__("vrs_debug_step")
        self.silent = True
        self.standing = self.awaited = condition

    def stop(self) -> bool:
        stop = Stop.here()
        if not self.awaited(stop):
            return False
        stepping, self.awaited = self.awaited is any_stage, self.standing
        if not stepping and stop.stage != "primitive":
            print(*describe_primitive(stop.record))
        print(describe_step(stop.step) if stop.stage == "step" else "\n".join(STAGES[stop.stage](stop.record)))
        return True


def any_stage(stop: Stop) -> bool:
    return True


def resume_until(condition: Condition) -> None:
    if not PixelBreakpoint.current or not PixelBreakpoint.current.is_valid():
        raise gdb.GdbError("No pixel is set. Use `vrs break X,Y`.")
    if not gdb.selected_inferior().pid:
        raise gdb.GdbError("The program is not being run.")
    PixelBreakpoint.current.awaited = condition
    gdb.execute("continue")


# ---- Commands ----


BREAK_SYNTAX = re.compile(
    r"""(?: (?P<x>\d+) \s*[,\ ]\s* (?P<y>\d+) | coarse )
        (?: \s+pass\s+ (?: "(?P<quoted>[^"]+)" | (?P<word>[^\s"]+) ) )?
        (?: \s+if\s+ (?P<condition>.+) )?""",
    re.VERBOSE,
)


def tell_running_driver(x: int, y: int, chosen_pass: str) -> None:
    if not gdb.lookup_static_symbol("vrs_debug_pixel"):
        raise gdb.GdbError("The driver is not loaded yet. Set the pixel before `run`, or after vkCreateInstance.")
    gdb.execute(f"set var vrs_debug_pixel.x = {x}, vrs_debug_pixel.y = {y}, vrs_debug_coarse = {int(x < 0)}")
    text = gdb.lookup_static_symbol("vrs_debug_pass").value()
    gdb.selected_inferior().write_memory(text.address, chosen_pass.encode()[: text.type.sizeof - 1] + b"\0")


def vrs_break(argument: str) -> None:
    """Stop at each fragment on a pixel, or at each coarse fragment; in one pass, or only where a condition holds.
    Usage: vrs break X,Y|coarse [pass N|"LABEL"] [if CONDITION]
    In a running program it takes effect from the next render pass. `help vrs until` lists the conditions."""
    match = BREAK_SYNTAX.fullmatch(argument.strip())
    if not match:
        raise gdb.GdbError('Usage: vrs break X,Y|coarse [pass N|"LABEL"] [if CONDITION]')
    x, y, condition = int(match["x"] or -1), int(match["y"] or -1), parse_condition(match["condition"] or "")
    chosen_pass = match["quoted"] or match["word"] or ""
    gdb.execute("set environment VRSREF_BREAK " + ("coarse" if x < 0 else f"{x},{y}"))
    gdb.execute("unset environment VRSREF_BREAK_PASS")
    if chosen_pass:
        gdb.execute(f"set environment VRSREF_BREAK_PASS={chosen_pass}")
    if gdb.selected_inferior().pid:
        tell_running_driver(x, y, chosen_pass)
    if PixelBreakpoint.current and PixelBreakpoint.current.is_valid():
        PixelBreakpoint.current.delete()
    PixelBreakpoint.current = PixelBreakpoint(condition)


def vrs_step(argument: str) -> None:
    """Go on to the next stage: primitive, each step of the rate, the rate, coverage, shader, output."""
    resume_until(any_stage)


def vrs_next(argument: str) -> None:
    """Go on to the pixel's next fragment."""
    resume_until(parse_condition(""))


def vrs_until(argument: str) -> None:
    """Go on until a condition holds.
    Usage: vrs until coarse | clamped | forced | illegal | discarded | hidden | written | rate WxH | draw N"""
    resume_until(parse_condition(argument))


def vrs_print(argument: str) -> None:
    """Print the whole record of the current fragment."""
    print(describe_record(Stop.here().record))


def register(name: str, action: Callable[[str], None]) -> None:
    members = {"__doc__": action.__doc__, "invoke": lambda self, argument, from_tty: action(argument)}
    type(action.__name__, (gdb.Command,), members)(name, gdb.COMMAND_BREAKPOINTS)


class Prefix(gdb.Command):  # type: ignore
    """Step through the decisions that vrsref makes for one pixel."""


Prefix("vrs", gdb.COMMAND_BREAKPOINTS, gdb.COMPLETE_COMMAND, True)
for command in (vrs_break, vrs_step, vrs_next, vrs_until, vrs_print):
    register(command.__name__.replace("_", " "), command)
gdb.pretty_printers.append(find_printer)
