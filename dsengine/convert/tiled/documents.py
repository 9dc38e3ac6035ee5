"""Tiled's maps, tilesets and templates, in XML or JSON, as one kind of tree.

The tree has the keys of the JSON format. Tiled and the scripts that imitate it leave out most of
them at one time or another, so a key is only missed when something asks for it with no default.
"""

import contextlib
import json
import math
import re
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from dsengine.errors import BadFileError
from dsengine.files import read_text

MAX_FILE_BYTES = 32 << 20
_LAYER_TAGS = ("layer", "objectgroup", "imagelayer", "group")

Fields = dict[str, Any]


class Node:
    """A map, tileset, tile, layer or object, which knows its file for the sake of messages."""

    def __init__(self, path: Path, label: str, fields: object) -> None:
        self.path = path
        self.label = label
        if not isinstance(fields, dict):
            raise self.damaged("is of an unknown form")
        self.fields: Fields = fields

    def damaged(self, problem: str) -> BadFileError:
        """Return the error for something wrong with this part of the file."""
        return BadFileError(self.path, f"{self.label} {problem}. Save it again from Tiled.")

    def text(self, key: str, default: str = "") -> str:
        return str(self.fields.get(key, default))

    def number(self, key: str, default: float | None = None) -> float:
        value = self.fields.get(key, default)
        if value is None:
            raise self.damaged(f"has no {key}")
        with contextlib.suppress(ValueError, TypeError, OverflowError):
            if math.isfinite(number := float(value)):
                return number
        raise self.damaged(f"has {str(value)[:40]!r} for its {key}")

    def count(self, key: str, default: int | None = None, *, least: int = 0) -> int:
        number = self.number(key, default)
        if number % 1 or not least <= number < 1 << 32:
            raise self.damaged(f"has {number:g} for its {key}")
        return int(number)

    def file(self, key: str) -> Path:
        """Return the file that a key names, relative to this one."""
        name = self.text(key).replace("\\", "/")
        if not re.fullmatch(r"[^\0\ud800-\udfff]+", name):
            raise self.damaged(f"names no file as its {key}")
        return self.path.parent / name

    def child(self, key: str) -> "Node":
        return Node(self.path, f"the {key} of {self.label}", self.fields.get(key, {}))

    def children(self, key: str) -> list["Node"]:
        items = self.fields.get(key, [])
        if not isinstance(items, list):
            raise self.damaged(f"has {key} of an unknown form")
        nodes = [Node(self.path, f"one of its {key}", item) for item in items]
        for node in nodes:
            if name := node.text("name"):
                node.label = f"{key.removesuffix('s')} {name!r}"
        return nodes

    def properties(self) -> dict[str, object]:
        """Return the custom properties. A colour is `#rrggbb`, without Tiled's leading alpha."""
        values: dict[str, object] = {}
        for item in self.children("properties"):
            value = item.fields.get("value")
            if value and item.text("type") == "color":
                value = f"#{item.text('value')[-6:]}"
            values[item.text("name")] = value
        return values


def read_document(path: Path, kind: str) -> Node:
    """Read a `map`, a `tileset` or a `template`."""
    text = read_text(path, limit=MAX_FILE_BYTES).strip()
    if not text:
        raise BadFileError(path, "is empty. Save it again from Tiled.")
    try:
        if text.startswith("<"):
            root = ElementTree.fromstring(text)
            fields = _from_xml(root) | {"type": root.tag}
        else:
            fields = json.loads(text)
    except (ValueError, OverflowError, ElementTree.ParseError, RecursionError) as error:
        raise BadFileError(
            path, f"is not a Tiled {kind}, or is cut short ({error}). Save it again from Tiled."
        ) from error
    document = Node(path, f"the {kind}", fields)
    # Old JSON files do not say what they are.
    if document.text("type", kind if "tilewidth" in document.fields else "") != kind:
        raise BadFileError(path, f"is not a Tiled {kind}. Check the path.")
    if (version := document.text("version", "1")).partition(".")[0] != "1":
        raise BadFileError(path, f"is in Tiled's format {version}. Save it as version 1.")
    return document


def _from_xml(element: ElementTree.Element) -> Fields:
    fields: Fields = dict(element.attrib)
    lists: dict[str, list[Fields]] = {}
    for child in element:
        tag = child.tag
        if element.tag == "template" or tag == "tileoffset":
            fields[tag] = _from_xml(child)
        elif tag in _LAYER_TAGS:
            kind = "tilelayer" if tag == "layer" else tag
            lists.setdefault("layers", []).append(_from_xml(child) | {"type": kind})
        elif tag in ("tileset", "tile", "object"):
            lists.setdefault(f"{tag}s", []).append(_from_xml(child))
        elif tag == "properties":
            lists[tag] = [it.attrib | {"value": _xml_value(it)} for it in child]
        elif tag in ("polygon", "polyline"):
            pairs = (point.split(",") for point in child.get("points", "").split())
            lists[tag] = [{"x": x, "y": y} for x, y in pairs]
        elif tag == "image":
            fields |= {"image": child.get("source", ""), "transparentcolor": child.get("trans", "")}
        elif tag == "data":
            cells = child.text if child.get("encoding") else [it.get("gid", 0) for it in child]
            fields |= {**child.attrib, "data": cells}
    return fields | lists


def _xml_value(element: ElementTree.Element) -> object:
    kind = element.get("type")
    text = element.get("value", element.text or "")  # Text of several lines is not an attribute.
    if kind == "class":
        return {it.get("name", ""): _xml_value(it) for it in element.iterfind("properties/*")}
    if kind in ("int", "object"):
        return round(float(text))
    if kind == "float":
        return float(text)
    return text == "true" if kind == "bool" else text
