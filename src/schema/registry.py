"""Reads from vk.xml what the tables need to know."""

import re
import xml.etree.ElementTree as ET
from dataclasses import dataclass, field

FIRST_EXTENSION_VALUE = 1_000_000_000
VALUES_PER_EXTENSION = 1000


@dataclass
class Member:
    name: str
    type: str
    declaration: str
    is_pointer: bool
    fixed_length: int
    length: str  # the member that counts the elements, if any
    length_formula: str  # where the count is not simply a member
    optional: bool
    structure_type: str  # of sType
    selector: str  # of a union: the member beside it that says which of its own holds
    selection: list[str]  # of a union's member: the values that say so


@dataclass
class Struct:
    name: str
    members: list[Member]
    is_union: bool = False
    extends: list[str] = field(default_factory=list)


def is_for_vulkan(element: ET.Element) -> bool:
    """Vulkan SC shares the registry."""
    return "vulkan" in element.get("api", element.get("supported", "vulkan")).split(",")


def read_member(element: ET.Element) -> Member:
    for comment in element.findall("comment"):
        element.remove(comment)
    declaration = " ".join("".join(element.itertext()).split())
    fixed = re.search(r"\[(\d+)\]", declaration)
    length = element.get("len", "")
    return Member(
        name=element.findtext("name", ""),
        type=element.findtext("type", ""),
        declaration=declaration,
        is_pointer="*" in declaration,
        fixed_length=int(fixed[1]) if fixed else 0,
        length=length if length.isidentifier() else "",
        length_formula=element.get("altlen", length),
        optional=element.get("optional", "").startswith("true") or element.get("noautovalidity") == "true",
        structure_type=element.get("values", ""),
        selector=element.get("selector", ""),
        selection=[value for value in element.get("selection", "").split(",") if value],
    )


def read_members(parent: ET.Element, tag: str) -> list[Member]:
    return [read_member(element) for element in parent.findall(tag) if is_for_vulkan(element)]


class Registry:
    def __init__(self, path: str) -> None:
        self.root = ET.parse(path).getroot()
        self.vendors = [tag.attrib["name"] for tag in self.root.findall("tags/tag")]
        self.types: dict[str, ET.Element] = {
            element.get("name", element.findtext("name", "")): element
            for element in self.root.findall("types/type")
            if is_for_vulkan(element)
        }
        self.commands: dict[str, ET.Element] = {
            element.get("name", element.findtext("proto/name", "")): element
            for element in self.root.findall("commands/command")
            if is_for_vulkan(element)
        }
        self.enum_entries: dict[str, list[tuple[ET.Element, str]]] = {
            block.get("name", ""): [(entry, "") for entry in block.findall("enum")]
            for block in self.root.findall("enums")
        }
        for source in self.root.findall("feature") + self.root.findall("extensions/extension"):
            for entry in source.findall("require/enum[@extends]") if is_for_vulkan(source) else []:
                self.enum_entries.setdefault(entry.attrib["extends"], []).append((entry, source.get("number", "")))

    def canonical(self, name: str) -> str:
        alias = self.types[name].get("alias")
        return self.canonical(alias) if alias else name

    def newest_name(self, name: str) -> str:
        """Of a struct or a command: what it became when its extension was promoted."""
        return self.commands[name].get("alias", name) if name in self.commands else self.canonical(name)

    def type(self, name: str) -> ET.Element:
        return self.types[self.canonical(name)]

    def struct(self, name: str) -> Struct:
        element = self.type(name)
        extends = [self.canonical(parent) for parent in element.get("structextends", "").split(",") if parent]
        return Struct(name, read_members(element, "member"), element.get("category") == "union", extends)

    def command(self, name: str) -> Struct:
        """The parameters after the command buffer."""
        element = self.commands[name]
        return Struct(name, read_members(self.commands[element.get("alias", name)], "param")[1:])

    def enum_values(self, name: str) -> dict[str, int]:
        """Core names first, aliases last."""
        entries = [(entry, number) for entry, number in self.enum_entries.get(name, []) if is_for_vulkan(entry)]
        values: dict[str, int] = {}
        for entry, number in entries:
            if "value" in entry.attrib:
                values[entry.attrib["name"]] = int(entry.attrib["value"], 0)
            elif "bitpos" in entry.attrib:
                values[entry.attrib["name"]] = 1 << int(entry.attrib["bitpos"])
            elif "offset" in entry.attrib:
                block = (int(entry.get("extnumber", number)) - 1) * VALUES_PER_EXTENSION
                value = FIRST_EXTENSION_VALUE + block + int(entry.attrib["offset"])
                values[entry.attrib["name"]] = -value if entry.get("dir") == "-" else value
        for entry, _ in entries:
            if entry.get("alias") in values:
                values[entry.attrib["name"]] = values[entry.attrib["alias"]]
        return values
