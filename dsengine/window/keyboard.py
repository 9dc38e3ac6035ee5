"""pyglet's key symbols, as the names that bindings use."""

from pyglet.window import key

from dsengine.input.sources import KEYS


def key_name(symbol: int) -> str:
    """Return a name such as "space", "1" or "lshift"; a key without one gets "key:NUMBER"."""
    if symbol == key.ENTER:  # It has two names, and `symbol_string` may give either.
        return "enter"
    name: str = key.symbol_string(symbol).lower().lstrip("_")
    name = {"quoteleft": "grave", "loption": "lalt", "roption": "ralt"}.get(name, name)
    return name if name in KEYS and not 0 <= symbol <= 9 else f"key:{symbol}"
