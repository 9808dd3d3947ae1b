"""Writes calls.h and calls.c, which call_kind.h describes. Usage: generate_calls.py VK_XML FOLDER

A scene keeps only what bears on the picture. These copies keep everything, so that a command can be recorded again."""

import re
import sys
from pathlib import Path

from generate import c_bool, c_type, upper_snake
from registry import Member, Registry, Struct, is_for_vulkan
from selection import COMMANDS as SCENE_COMMANDS

NOTICE = "/* Generated from vk.xml by src/capture/device/generate_calls.py. */"
# vrs_deepen_NAME is in recording/copies.c.
HANDWRITTEN_COPIES = {"vkCmdDrawMultiEXT", "vkCmdDrawMultiIndexedEXT"}
# vrs_prepare_NAME first clears the pointers that Vulkan ignores, or looks at what else the copy depends on.
PREPARED = {"VkWriteDescriptorSet", "VkVideoBeginCodingInfoKHR", "vkCmdPreprocessGeneratedCommandsEXT"}
# Their hooks and vrs_replay_NAME are in recording/newer_commands.c.
HANDWRITTEN_COMMANDS = {"vkCmdEndRendering"}
# recording/newer_commands.c keeps them as the older commands that do the same.
REWRITTEN_COMMANDS = {
    "vkCmdBindDescriptorSets2", "vkCmdPushDescriptorSet2", "vkCmdPushConstants2", "vkCmdEndRendering2KHR",
    "vkCmdSetDescriptorBufferOffsets2EXT", "vkCmdBindDescriptorBufferEmbeddedSamplers2EXT",
}
# Pointers that the driver keeps but never follows.
OPAQUE_POINTERS = {"pCheckpointMarker", "hostAddress"}
# Pointers that are not const, though a command only reads through them.
INPUT_POINTERS = {"pDstSize", "pCounterIndices", "pClustersBottomLevel", "pTriangleClusters", "pMoveObjects"}
# The length of the array that item i of these points to, which vk.xml does not give.
INNER_LENGTHS = dict.fromkeys(["ppBuildRangeInfos", "ppMaxPrimitiveCounts"],
                              "s->pInfos ? s->pInfos[i].geometryCount : 0")
# vk.xml only names the video codecs' structs. These have no pointers,
FLAT_VIDEO_STRUCTS = {"StdVideo" + name for name in """
    DecodeH264PictureInfo DecodeH264ReferenceInfo EncodeH264ReferenceInfo DecodeAV1ReferenceInfo
    DecodeH265PictureInfo DecodeH265ReferenceInfo EncodeH265ReferenceInfo
""".split()}
# and for these, vrs_deepen_NAME is in recording/video.c.
DEEP_VIDEO_STRUCTS = {"StdVideo" + name for name in """
    H264SequenceParameterSet H264PictureParameterSet EncodeH264PictureInfo EncodeH264SliceHeader
    H265VideoParameterSet H265SequenceParameterSet H265PictureParameterSet EncodeH265PictureInfo
    EncodeH265SliceSegmentHeader DecodeVP9PictureInfo
    AV1SequenceHeader DecodeAV1PictureInfo EncodeAV1PictureInfo EncodeAV1ReferenceInfo
""".split()}
# Commands with a result may change an object as they are recorded, so that they cannot be recorded again. These do not.
REPEATABLE_COMMANDS = {
    "vkCmdSetPerformanceMarkerINTEL", "vkCmdSetPerformanceStreamMarkerINTEL", "vkCmdSetPerformanceOverrideINTEL",
}


def call_id(command: Struct) -> str:
    return "VRS_CALL_" + upper_snake(command.name.removeprefix("vkCmd"))


def copy_fixed_array(holder: str, member: Member) -> str:
    return f"memcpy({holder}{member.name}, {member.name}, sizeof {holder}{member.name});"


def array_size(member: Member, holder: str = "") -> str:
    item = "sizeof(char)" if member.type == "void" else f"sizeof *{member.name}"
    return f"{holder}{member.length} * {item}" if member.length else item


def stores_of(members: list[Member]) -> list[str]:
    def is_word(member: Member) -> bool:
        return member.type in ("uint32_t", "int32_t") and not member.is_pointer and not member.fixed_length

    if not members:
        return []
    first = members[0]
    if len(members) > 1 and is_word(first) and is_word(members[1]):
        place = f"(char *)a + offsetof(__typeof__(*a), {first.name})"
        return [f"vrs_put_pair({place}, {first.name}, {members[1].name});", *stores_of(members[2:])]
    value = f"{first.name}_size ? (void *){first.name}_copy : NULL" if first.is_pointer else first.name
    store = copy_fixed_array("a->", first) if first.fixed_length else f"a->{first.name} = {value};"
    return [store, *stores_of(members[1:])]


class Calls:
    def __init__(self, registry: Registry) -> None:
        self.registry = registry
        sources = registry.root.findall("feature") + registry.root.findall("extensions/extension")
        self.sources = [source for source in sources if is_for_vulkan(source)]
        self.portable = {
            item.get("name", "")
            for source in self.sources
            if "platform" not in source.attrib
            for block in source.findall("require")
            if is_for_vulkan(block)
            for item in block
        }
        self.chained_to: dict[str, list[str]] = {}
        for name, element in registry.types.items():
            for parent in element.get("structextends", "").split(","):
                self.chained_to.setdefault(registry.canonical(parent), []).append(name)
        self.structure_types = registry.enum_values("VkStructureType")
        self.deepeners: dict[str, bool] = {}
        self.chain_cases: dict[str, str] = {}
        self.header = [NOTICE, "#pragma once", '#include "schema/tables.h"']
        self.source = [NOTICE, '#include "capture/recording/shortcut.h"', "#include <string.h>"]
        self.source.append("static const void *keep_chain(VrsRecording *r, const VkBaseInStructure *next);")

    def nested(self, member: Member) -> Struct | None:
        if self.registry.type(member.type).get("category") not in ("struct", "union"):
            return None
        return self.registry.struct(self.registry.canonical(member.type))

    @staticmethod
    def can_follow(member: Member) -> bool:
        if not member.declaration.startswith("const") and member.name not in INPUT_POINTERS:
            return False
        if member.type.startswith("Std"):
            return member.type in FLAT_VIDEO_STRUCTS | DEEP_VIDEO_STRUCTS
        if member.declaration.count("*") > 1:
            return member.type != "void" and (member.length_formula.endswith(",1") or member.name in INNER_LENGTHS)
        return member.type != "void" or bool(member.length)

    def can_copy_member(self, member: Member, is_certain: bool) -> bool:
        """A union's member is certain only where a selector says that it is the one."""
        if member.name in OPAQUE_POINTERS or member.name == "pNext":
            return True
        nested = self.nested(member)
        if not is_certain and (member.is_pointer or (nested and nested.members[0].name == "sType")):
            return False
        if member.is_pointer and not self.can_follow(member):
            return False
        return not nested or self.can_copy(nested, bool(member.selector))

    def can_copy(self, struct: Struct, has_selector: bool = False) -> bool:
        return all(self.can_copy_member(member, not struct.is_union or (has_selector and bool(member.selection)))
                   for member in struct.members)

    def add_chain_cases(self, struct: Struct) -> None:
        for name in self.chained_to.get(struct.name, []):
            extension = self.registry.struct(name)
            label = extension.members[0].structure_type
            if label not in self.structure_types:
                continue
            if name not in self.portable:  # the headers hide its name
                label = str(self.structure_types[label])
            if label in self.chain_cases:
                continue
            self.chain_cases[label] = f'vrs_spoil(r, "{name} cannot be copied"); return NULL;'
            if name in self.portable and self.can_copy(extension) and self.add_deepener(extension):
                self.chain_cases[label] = (
                    f"if ((copy = vrs_keep(r, next, 1, sizeof({name})))) deepen_{name}(r, copy); return copy;"
                )

    def deepen_union(self, member: Member, union: Struct) -> list[str]:
        cases = []
        for arm in union.members:
            lines = self.deepen_member(union, arm, f"s->{member.name}.") if arm.selection else []
            cases += [*(f"case {value}:" for value in arm.selection), *lines, "break;"] if lines else []
        return [f"switch (s->{member.selector}) {{", *cases, "default: break;", "}"] if cases else []

    def deepener_of(self, member: Member) -> str | None:
        if member.type in DEEP_VIDEO_STRUCTS:
            return f"vrs_deepen_{member.type}"
        nested = self.nested(member)
        return f"deepen_{nested.name}" if nested and self.add_deepener(nested) else None

    def deepen_pointers(self, member: Member) -> list[str]:
        field, count = f"s->{member.name}", "s->" + member.length_formula.removesuffix(",1")
        inner, deepener = INNER_LENGTHS.get(member.name, "1"), self.deepener_of(member)
        return [
            f"{field} = vrs_keep(r, {field}, {count}, sizeof *{field});",
            f"for (size_t i = 0; {field} && i < {count}; i++) {{",
            f"const size_t length = {inner};",
            f"{member.type} *items = vrs_keep(r, {field}[i], length, sizeof *items);",
            f"((const {member.type} **){field})[i] = items;",
            *([f"for (size_t j = 0; items && j < length; j++) {deepener}(r, items + j);"] if deepener else []),
            "}",
        ]

    def deepen_member(self, owner: Struct, member: Member, holder: str = "s->") -> list[str]:
        field = holder + member.name
        if member.name == "pNext":
            self.add_chain_cases(owner)
            return [f"{field} = (void *)keep_chain(r, {field});"]
        if member.name in OPAQUE_POINTERS:
            return []
        if member.type == "VkPipelineLayout":
            return [f"vrs_keep_layout(r, {field});"]
        if member.type == "char" and member.is_pointer:
            return [f"{field} = vrs_keep(r, {field}, {field} ? strlen({field}) + 1 : 0, 1);"]
        if member.declaration.count("*") > 1:
            return self.deepen_pointers(member)
        nested = self.nested(member)
        if nested and member.selector:
            return self.deepen_union(member, nested)
        count = re.sub(r"\b[a-z]\w*", r"s->\g<0>", member.length_formula) or str(member.fixed_length or 1)
        size = "1" if member.type == "void" else f"sizeof *{field}"
        lines = [f"{field} = vrs_keep(r, {field}, {count}, {size});"] if member.is_pointer else []
        if deepener := self.deepener_of(member):
            first = field if member.is_pointer or member.fixed_length else f"&{field}"
            guard = f"{field} && " if member.is_pointer else ""
            lines.append(f"for (size_t i = 0; {guard}i < {count}; i++) {deepener}(r, (void *)({first} + i));")
        return lines

    def add_deepener(self, struct: Struct) -> bool:
        """Defines the function that turns a shallow copy into a deep one. False if the two are the same."""
        if struct.name not in self.deepeners:
            self.deepeners[struct.name] = True
            lines = [f"vrs_prepare_{struct.name}(r, s);"] if struct.name in PREPARED else []
            lines += [line for member in struct.members for line in self.deepen_member(struct, member)]
            self.deepeners[struct.name] = bool(lines)
            if lines:
                head = f"static void deepen_{struct.name}(VrsRecording *r, void *shallow) {{"
                self.source += [head, f"{c_type(struct)} *s = shallow;", *lines, "}"]
        return self.deepeners[struct.name]

    def is_plain_array(self, member: Member) -> bool:
        """Or a pointer to one plain item."""
        is_simple = member.declaration.count("*") == 1 and member.length == member.length_formula
        is_array = member.type != "char" and member.name not in OPAQUE_POINTERS
        return is_simple and is_array and not self.deepener_of(member)

    def shortcut(self, command: Struct, function: str) -> list[str]:
        """See recording/shortcut.h. Each argument goes straight to the tape: a copy of a struct that was just filled
        would wait for those stores."""
        arrays = [m for m in command.members if m.is_pointer]
        is_special = command.name in HANDWRITTEN_COPIES | PREPARED | REPEATABLE_COMMANDS
        has_structs = any(self.nested(m) and not m.is_pointer for m in command.members)
        if is_special or has_structs or not all(map(self.is_plain_array, arrays)):
            return []
        conditions = [f"{m.name} == r->kept_layout" for m in command.members if m.type == "VkPipelineLayout"]
        measures, places, copies, sizes = [], [], [], ["vrs_tape_size(sizeof *a)"]
        for m in arrays:
            size = f"{m.name}_size"
            measures.append(f"const size_t {size} = {m.name if m.optional else 1} ? {array_size(m)} : 0;")
            conditions.append(f"{size} >= 4" + (f" || !{size}" if m.optional else ""))
            places.append(f"char *{m.name}_copy = (char *)a + {' + '.join(sizes)};")
            copy = f"vrs_put_array((char *)a->{m.name}, (const char *){m.name}, {array_size(m, 'a->')});"
            copies.append(f"if (a->{m.name}) {copy}" if m.optional else copy)
            sizes.append(f"vrs_tape_size({size})")
        conditions.append(f"vrs_has_shortcut(r, {call_id(command)}, total)")
        # Reading the arguments back spares the registers that would hold them while the arrays are copied.
        arguments = "".join(f", a->{m.name}" if arrays and not m.is_pointer else f", {m.name}" for m in command.members)
        return [
            *measures,
            f"{c_type(command)} *a;",
            f"const size_t total = {' + '.join(sizes)};",
            f"if ({' && '.join(f'__builtin_expect({condition}, true)' for condition in conditions)}) {{",
            f"a = vrs_take_shortcut(r, {call_id(command)}, total);",
            f"const PFN_{command.name} next = {function};",
            *places,
            *stores_of(command.members),
            *(["a = vrs_opaque(a);", *copies] if arrays else []),
            f"next(c{arguments});",
            "return;",
            "}",
        ]

    def add_hook(self, command: Struct) -> None:
        name, members, arguments_type = command.name, command.members, c_type(command)
        if name not in SCENE_COMMANDS:
            fields = [m.declaration if m.is_pointer else m.declaration.removeprefix("const ") for m in members]
            self.header.append(f"typedef struct {{ {'; '.join(fields) or 'char unused'}; }} {arguments_type};")
        has_result = name in REPEATABLE_COMMANDS
        result_type = "VkResult" if has_result else "void"
        parameters = "VkCommandBuffer c" + "".join(f", {m.declaration}" for m in members)
        arguments = "c" + "".join(f", {m.name}" for m in members)
        function = f"((PFN_{name})%s->calls[{call_id(command)}])"
        target = f"{function % 'r->device'}({arguments})"
        values = ", ".join(f".{m.name} = {m.name}" for m in members if not m.fixed_length)

        def end_with(call: str) -> str:
            return f"return {call};" if has_result else f"{{ {call}; return; }}"

        self.source += [
            f"__attribute__((noinline)) static {result_type} record_{name}({parameters}) {{",
            "VrsRecording *r = vrs_recording(c);",
            f"const VkResult result = {target}; if (result) return result;" if has_result else f"{target};",
            f"{arguments_type} a = {{{values or 0}}};",
            *[copy_fixed_array("a.", m) for m in members if m.fixed_length],
            f"vrs_record_call(r, {call_id(command)}, &a, sizeof a);",
            "return result; }" if has_result else "}",
            f"static {result_type} hook_{name}({parameters}) {{",
            "VrsRecording *r = vrs_recording_at_home(c);",
            f"if (!r) {end_with(f'record_{name}({arguments})')}",
            *self.shortcut(command, function % "r->device"),
            f"if (!vrs_keeps_call(r, {call_id(command)})) {end_with(target)}",
            end_with(f"record_{name}({arguments})"),
            "}",
            f"static void replay_{name}(const VrsLayerDevice *device, VkCommandBuffer c, const void *a) {{",
            f"{function % 'device'}(c{''.join(f', ((const {arguments_type} *)a)->{m.name}' for m in members)});",
            "}",
        ]

    def kind_row(self, command: Struct) -> str:
        name = command.name
        scene_id = "VRS_" + upper_snake(name.removeprefix("vk")) if name in SCENE_COMMANDS else "VRS_COMMAND_COUNT"
        head = f'"{name}", {scene_id}, {c_bool(name.startswith(("vkCmdDraw", "vkCmdExecuteGenerated")))}'
        if name in HANDWRITTEN_COMMANDS:
            return f'{{{head}, NULL, vrs_deepen_{name}, vrs_replay_{name}}},'
        self.add_hook(command)
        if name in HANDWRITTEN_COPIES:
            deepen = f"vrs_deepen_{name}"
        else:
            deepen = f"deepen_{name}" if self.add_deepener(command) else "NULL"
        return f'{{{head}, (PFN_vkVoidFunction)hook_{name}, {deepen}, replay_{name}}},'

    def commands(self) -> list[tuple[Struct, list[str]]]:
        """Each command that can be copied, under the name that scenes use for it, with all its names."""
        groups: dict[str, list[str]] = {}
        for name, element in self.registry.commands.items():
            if name.startswith("vkCmd") and name in self.portable:
                groups.setdefault(element.get("alias", name), []).append(name)
        found = []
        for canonical, names in groups.items():
            command = self.registry.command(next((name for name in names if name in SCENE_COMMANDS), canonical))
            is_void = self.registry.commands[canonical].findtext("proto/type") == "void"
            if (is_void or canonical in REPEATABLE_COMMANDS) and canonical not in REWRITTEN_COMMANDS:
                if canonical in HANDWRITTEN_COPIES or self.can_copy(command):
                    found.append((command, sorted(names, key=len)))
        return found

    def add_table(self, declaration: str, rows: list[str]) -> None:
        self.header.append(f"extern const {declaration}[{len(rows)}];")
        self.source += [f"const {declaration}[{len(rows)}] = {{", *rows, "};"]

    def add_all(self) -> None:
        commands = self.commands()
        self.header += ["typedef enum VrsCallId {", *[call_id(command) + "," for command, _ in commands]]
        self.header += ["VRS_CALL_COUNT", "} VrsCallId;", '#include "capture/device/call_kind.h"']
        self.add_table("VrsCallKind vrs_call_kinds", [self.kind_row(command) for command, _ in commands])
        names = [f'{{"{name}", {call_id(command)}}},' for command, names in commands for name in names]
        self.add_table("VrsCallName vrs_call_names", names)
        extensions = [f'"{source.attrib["name"]}",' for source in self.sources if source.tag == "extension"]
        self.add_table("char *const vrs_known_extensions", extensions)
        self.source += [
            "static const void *keep_chain(VrsRecording *r, const VkBaseInStructure *next) {",
            "for (void *copy; next; next = next->pNext) switch ((int)next->sType) {",
            *[f"case {label}: {body}" for label, body in self.chain_cases.items()],
            "default: vrs_pass_over_struct(r, next->sType);",
            "}",
            "return NULL;",
            "}",
        ]


def main(vk_xml: str, folder: str) -> None:
    calls = Calls(Registry(vk_xml))
    calls.add_all()
    Path(folder).mkdir(parents=True, exist_ok=True)
    Path(folder, "calls.h").write_text("\n".join(calls.header) + "\n")
    Path(folder, "calls.c").write_text("\n".join(calls.source) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
