"""Writes tables.h and tables.c, which schema.h describes. Usage: generate.py VK_XML FOLDER"""

import re
import sys
import xml.etree.ElementTree as ET
from pathlib import Path

from registry import Member, Registry, Struct
from selection import COMMANDS, DEFAULTS, EXTENSIONS, OMITTED_MEMBERS, STRUCTS

NOTICE = "/* Generated from vk.xml by src/schema/generate.py. */"
BASIC_KINDS = {"float": "FLOAT", "int32_t": "SIGNED", "VkBool32": "BOOL", "char": "STRING", "void": "BYTES"}


def upper_snake(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[a-z])(?=[0-9])", "_", name).upper()


def c_type(struct: Struct) -> str:
    return struct.name.replace("vkCmd", "VrsCmd")


def c_bool(value: bool) -> str:
    return "true" if value else "false"


def format_block(element: ET.Element, value: int) -> str:
    bits = {component.attrib["name"]: component.attrib["bits"] for component in element.findall("component")}
    aspects = [aspect for name, aspect in (("D", "DEPTH"), ("S", "STENCIL")) if name in bits] or ["COLOR"]
    size = element.attrib["blockSize"]
    if "D" in bits:
        size = "2" if bits["D"] == "16" else "4"
    width, height, _ = element.get("blockExtent", "1,1,1").split(",")
    is_bytes = aspects == ["COLOR"] and set(bits.values()) == {"8"} and width == "1"
    order = "".join(reversed(bits) if "packed" in element.attrib else bits)
    layout = f'"{order}"' if is_bytes else "NULL"
    mask = " | ".join(f"VK_IMAGE_ASPECT_{aspect}_BIT" for aspect in aspects)
    return f"{{(VkFormat){value}, {mask}, {size}, {width}, {height}, {layout}}},"


class Tables:
    def __init__(self, registry: Registry) -> None:
        self.registry = registry
        self.extensions = [registry.struct(name) for name in EXTENSIONS]
        self.described: set[str] = set()
        self.header = [NOTICE, "#pragma once", '#include "schema/schema.h"']
        self.source = [NOTICE, '#include "schema/tables.h"']

    def add_array(self, element_type: str, name: str, rows: list[str]) -> str:
        """Returns the initialisers of a pointer to the array and of its length."""
        if rows:
            self.source += [f"static const {element_type} {name}[] = {{", *rows, "};"]
        else:  # not NULL, to which C does not allow adding even 0
            self.source.append(f"static const {element_type} {name}[1];")
        return f"{name}, {len(rows)}"

    def define(self, declaration: str, value: str) -> None:
        self.header.append(f"extern const {declaration};")
        self.source.append(f"const {declaration} = {value};")

    def short_names(self, enum: str, values: dict[str, int]) -> dict[str, str]:
        """Drops the type's prefix, _BIT and the vendor; a name that would then be ambiguous keeps the last two."""
        vendor = f"(_({'|'.join(self.registry.vendors)}))?$"
        prefix = re.sub(vendor, "", upper_snake(enum)).replace("_FLAG_BITS", "") + "_"
        meanings: dict[str, int] = {}
        names: dict[str, str] = {}
        for name in sorted(values, key=lambda name: (re.sub(vendor, "", name) != name, "_NV" in name)):
            bare = name.removeprefix(prefix if name.startswith(prefix) else "VK_")
            short = re.sub("(_BIT)?" + vendor, "", bare, count=1)
            names[name] = short if meanings.setdefault(short, values[name]) == values[name] else bare
        return names

    def add_enum(self, name: str) -> str:
        if name not in self.described:
            self.described.add(name)
            values = self.registry.enum_values(name)
            short = self.short_names(name, values)
            rows = [f'{{"{key}", "{short[key]}", (int64_t){value % 2**64}ull}},' for key, value in values.items()]
            array = self.add_array("VrsEnumValue", f"values_{name}", rows)
            self.define(f"VrsEnumType vrs_enum_{name}", f'{{"{name}", {array}}}')
        return f"&vrs_enum_{name}"

    def kind(self, member: Member) -> str:
        element = self.registry.type(member.type)
        name = self.registry.canonical(member.type)
        match element.get("category"):
            case "enum":
                return f"VRS_MEMBER_ENUM, .enum_type = {self.add_enum(name)}"
            case "bitmask":
                bits = element.get("requires") or element.get("bitvalues") or name
                return f"VRS_MEMBER_FLAGS, .enum_type = {self.add_enum(bits)}"
            case "handle":
                return f"VRS_MEMBER_HANDLE, .object_type = {element.attrib['objtypeenum']}"
            case "struct" | "union":
                return f"VRS_MEMBER_STRUCT, .struct_type = {self.add_struct(self.registry.struct(name))}"
        return f"VRS_MEMBER_{BASIC_KINDS.get(name, 'UNSIGNED')}"

    def member_row(self, struct: Struct, members: list[Member], member: Member) -> str:
        shape, length = "VALUE", 0
        if member.fixed_length:
            shape, length = "FIXED_ARRAY", member.fixed_length
        elif member.length:
            shape, length = "ARRAY", [other.name for other in members].index(member.length)
        elif member.is_pointer and member.type != "char":
            shape = "POINTER"
        size = {"void": "1", "char": "sizeof(char *)"}.get(member.type, f"sizeof({member.type})")
        is_count = any(other.length == member.name for other in members)
        return (
            f'{{"{member.name}", {self.kind(member)}, .shape = VRS_SHAPE_{shape}, .length = {length}, .size = {size}, '
            f".offset = offsetof({c_type(struct)}, {member.name}), "
            f".optional = {c_bool(member.optional)}, .is_count = {c_bool(is_count)}}},"
        )

    def defaults(self, struct: Struct) -> list[str]:
        fields = []
        for member in struct.members:
            value = member.structure_type or DEFAULTS.get(f"{struct.name}.{member.name}") or DEFAULTS.get(member.name)
            if member.name.endswith("QueueFamilyIndex"):
                value = "VK_QUEUE_FAMILY_IGNORED"
            if not value and not member.is_pointer and self.registry.type(member.type).get("category") == "struct":
                inner = self.defaults(self.registry.struct(member.type))
                value = "{" + ", ".join(inner) + "}" if inner else None
            if value:
                fields.append(f".{member.name} = {value}")
        return fields

    def add_struct(self, struct: Struct) -> str:
        name = struct.name
        if name in self.described:
            return f"&vrs_type_{name}"
        self.described.add(name)
        omitted = OMITTED_MEMBERS | {"sType", "pNext"}
        members = [member for member in struct.members if not omitted & {member.name, f"{name}.{member.name}"}]
        rows = [self.member_row(struct, members, member) for member in members]
        extensions = [self.add_struct(other) + "," for other in self.extensions if name in other.extends]
        initialiser = ", ".join(self.defaults(struct)) or "0"
        self.source.append(f"static const {c_type(struct)} defaults_{name} = {{{initialiser}}};")
        fields = [
            f'"{name}"',
            f'"{self.registry.newest_name(name)}"',
            f"sizeof({c_type(struct)})",
            c_bool(struct.is_union),
            c_bool(any(member.name == "sType" for member in struct.members)),
            f"&defaults_{name}",
            self.add_array("VrsMember", f"members_{name}", rows),
            self.add_array("VrsStructType *const", f"extensions_{name}", extensions),
        ]
        self.define(f"VrsStructType vrs_type_{name}", "{" + ", ".join(fields) + "}")
        return f"&vrs_type_{name}"

    def add_command(self, command: Struct) -> str:
        fields = [m.declaration if m.is_pointer else m.declaration.removeprefix("const ") for m in command.members]
        self.header.append(f"typedef struct {{ {'; '.join(fields) or 'char unused'}; }} {c_type(command)};")
        arguments = "".join(f", ((const {c_type(command)} *)a)->{member.name}" for member in command.members)
        self.source += [
            f"static void call_{command.name}(PFN_vkVoidFunction f, VkCommandBuffer commands, const void *a) {{",
            f"    ((PFN_{command.name})f)(commands{arguments});",
            "}",
        ]
        return f"{{{self.add_struct(command)}, call_{command.name}}},"

    def add_commands(self) -> None:
        rows = [self.add_command(self.registry.command(name)) for name in COMMANDS]
        ids = ["VRS_" + upper_snake(name.removeprefix("vk")) + "," for name in COMMANDS]
        self.header += ["typedef enum VrsCommandId {", *ids, "VRS_COMMAND_COUNT", "} VrsCommandId;"]
        self.define("VrsCommandType vrs_command_types[VRS_COMMAND_COUNT]", "\n".join(["{", *rows, "}"]))

    def add_formats(self) -> None:
        values = self.registry.enum_values("VkFormat")
        rows = [
            format_block(element, values[element.attrib["name"]])
            for element in self.registry.root.findall("formats/format")
            if element.attrib["name"] in values
            and "chroma" not in element.attrib
            and element.get("blockExtent", "1,1,1").endswith(",1")
        ]
        self.define(f"VrsFormatBlock vrs_format_blocks[{len(rows)}]", "\n".join(["{", *rows, "}"]))


def main(vk_xml: str, folder: str) -> None:
    registry = Registry(vk_xml)
    tables = Tables(registry)
    for name in STRUCTS:
        tables.add_struct(registry.struct(name))
    tables.add_enum("VkResult")
    tables.add_commands()
    tables.add_formats()
    Path(folder).mkdir(parents=True, exist_ok=True)
    Path(folder, "tables.h").write_text("\n".join(tables.header) + "\n")
    Path(folder, "tables.c").write_text("\n".join(tables.source) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
