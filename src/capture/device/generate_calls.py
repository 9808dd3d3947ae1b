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
INNER_LENGTHS = dict.fromkeys(["ppBuildRangeInfos", "ppMaxPrimitiveCounts"], "s->pInfos ? s->pInfos[i].geometryCount : 0")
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
        self.source = [NOTICE, '#include "capture/recording/recording.h"', "#include <string.h>"]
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
                linkage = "VRS_IN_HOOK" if struct.name.startswith("vkCmd") else "static"
                head = f"{linkage} void deepen_{struct.name}(VrsRecording *r, void *shallow) {{"
                self.source += [head, f"{c_type(struct)} *s = shallow;", *lines, "}"]
        return self.deepeners[struct.name]

    def add_hook(self, command: Struct, deepen: str) -> None:
        members = command.members
        if command.name not in SCENE_COMMANDS:
            fields = [m.declaration if m.is_pointer else m.declaration.removeprefix("const ") for m in members]
            self.header.append(f"typedef struct {{ {'; '.join(fields) or 'char unused'}; }} {c_type(command)};")
        target = f"((PFN_{command.name})device->calls[{call_id(command)}])"
        # Each argument goes straight to the tape: a copy of a struct that was just filled would wait for those stores.
        stores = [f"memcpy(a->{m.name}, {m.name}, sizeof a->{m.name});" if m.fixed_length else f"a->{m.name} = {m.name};"
                  for m in members]
        has_result = command.name in REPEATABLE_COMMANDS
        self.source += [
            f"static {'VkResult' if has_result else 'void'} hook_{command.name}(",
            f"VkCommandBuffer c{''.join(', ' + m.declaration for m in members)}) {{",
            "VrsRecording *r = vrs_recording(c);",
            "const VrsLayerDevice *device = r->device;",
            *(["const VkResult result ="] if has_result else []),
            f"{target}(c{''.join(', ' + m.name for m in members)});",
            f"VrsCall *call = vrs_start_call(r, {call_id(command)}, sizeof({c_type(command)}));",
            "if (call && result == VK_SUCCESS) {" if has_result else "if (call) {",
            *([f"{c_type(command)} *a = (void *)call->arguments;", *stores] if members else []),
            *([f"{deepen}(r, a);"] if deepen != "NULL" else []),
            f"vrs_finish_call(r, {call_id(command)}, call);",
            "}",
            *(["return result;"] if has_result else []),
            "}",
            f"static void replay_{command.name}(const VrsLayerDevice *device, VkCommandBuffer c, const void *a) {{",
            f"{target}(c{''.join(f', ((const {c_type(command)} *)a)->{m.name}' for m in members)});",
            "}",
        ]

    def kind_row(self, command: Struct) -> str:
        name = command.name
        scene_id = "VRS_" + upper_snake(name.removeprefix("vk")) if name in SCENE_COMMANDS else "VRS_COMMAND_COUNT"
        head = f'"{name}", {scene_id}, {c_bool(name.startswith(("vkCmdDraw", "vkCmdExecuteGenerated")))}'
        if name in HANDWRITTEN_COMMANDS:
            return f'{{{head}, NULL, vrs_deepen_{name}, vrs_replay_{name}}},'
        if name in HANDWRITTEN_COPIES:
            deepen = f"vrs_deepen_{name}"
        else:
            deepen = f"deepen_{name}" if self.add_deepener(command) else "NULL"
        self.add_hook(command, deepen)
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
