"""The objects of a map: spawn points, doors, paths and the like."""

from pathlib import Path

from dsengine.assets import MapObject
from dsengine.convert.tiled.documents import Node, read_document
from dsengine.convert.tiled.tilesets import TILE_ID, Tileset, Tilesets


class ObjectReader:
    """Fills objects in from their templates and tiles, as Tiled shows them."""

    def __init__(self, tilesets: Tilesets) -> None:
        self._tilesets = tilesets
        self._templates: dict[Path, tuple[Node, Tileset | None]] = {}

    def read(self, placed: Node, layer: str, offset: tuple[float, float]) -> MapObject:
        """Return an object of a layer that is moved by `offset`."""
        sources, tileset = [placed], None  # Each source overrides those before it.
        if "template" in placed.fields:
            template, tileset = self._template(placed.file("template"))
            sources.insert(0, template)
        node = Node(placed.path, placed.label, sources[0].fields | placed.fields)
        x, y = node.number("x", 0) + offset[0], node.number("y", 0) + offset[1]
        width, height = node.number("width", 0), node.number("height", 0)

        if tile_id := node.count("gid", 0) & TILE_ID:
            if tileset is None or "gid" in placed.fields:
                tileset = self._tilesets.owner(tile_id)
            sources.insert(0, tileset.tile(tile_id))
            tile_id = self._tilesets.id_in_map(tileset, tile_id)
            width = width or tileset.node.number("tilewidth", 0)
            height = height or tileset.node.number("tileheight", 0)
            across, down = _anchor(tileset.node.text("objectalignment", "unspecified"))
            x, y = x - across * width, y - down * height

        # Tiled 1.9 alone wrote "class" for "type".
        kinds = (it.text("type") or it.text("class") for it in reversed(sources))
        corners = node.children("polygon") or node.children("polyline")
        return MapObject(
            name=node.text("name"),
            kind=next(filter(None, kinds), ""),
            layer=layer,
            x=x,
            y=y,
            width=width,
            height=height,
            rotation=node.number("rotation", 0),
            id=node.count("id", 0),
            tile=tile_id,
            points=tuple((x + it.number("x"), y + it.number("y")) for it in corners),
            properties={key: value for it in sources for key, value in it.properties().items()},
        )

    def _template(self, path: Path) -> tuple[Node, Tileset | None]:
        if path not in self._templates:
            document = read_document(path, "template")
            tileset = Tileset(document.child("tileset")) if "tileset" in document.fields else None
            self._templates[path] = document.child("object"), tileset
        return self._templates[path]


def _anchor(alignment: str) -> tuple[float, float]:
    """Return how far across and down a tile object lies the point that Tiled places it by.

    >>> _anchor("unspecified"), _anchor("top")
    ((0, 1), (0.5, 0))
    """
    alignment = alignment.replace("unspecified", "bottomleft")
    across = 0 if "left" in alignment else 1 if "right" in alignment else 0.5
    return across, 0 if "top" in alignment else 1 if "bottom" in alignment else 0.5
