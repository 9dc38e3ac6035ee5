"""The names of sources: the keys, gamepad buttons and stick directions that drive actions."""

import re
import string

from dsengine.errors import UnknownNameError

DIRECTIONS = ("left", "right", "up", "down")

_NAMED_KEYS = """
    space enter escape tab backspace insert delete home end pageup pagedown pause
    lshift rshift lctrl rctrl lalt ralt
    comma period slash backslash semicolon apostrophe grave minus equal bracketleft bracketright
    num_enter num_add num_subtract num_multiply num_divide num_decimal
"""
KEYS = frozenset(
    (
        *DIRECTIONS,
        *string.ascii_lowercase,
        *string.digits,
        *_NAMED_KEYS.split(),
        *(f"num_{digit}" for digit in string.digits),
        *(f"f{number}" for number in range(1, 13)),
    )
)

# As printed on an Xbox pad, where A is the lowest button; l2 and r2 are the triggers.
_PAD_BUTTONS = ("a", "b", "x", "y", "start", "back", "guide", "l", "r", "l2", "r2", "l3", "r3")
PAD_SOURCES = frozenset(
    (
        *(f"pad:{name}" for name in _PAD_BUTTONS),
        *(f"{part}:{way}" for part in ("pad", "stick", "rstick") for way in DIRECTIONS),
    )
)

# A key with no name here, such as a Cyrillic letter, and a plain joystick's button.
_NUMBERED = re.compile(r"(key|joy):[0-9]{1,20}")


def source_name(text: str) -> str:
    """Return a source's own spelling, or raise `UnknownNameError`.

    >>> source_name(" Pad:A ")
    'pad:a'
    """
    name = text.strip().lower()
    if name in KEYS or name in PAD_SOURCES or _NUMBERED.fullmatch(name):
        return name
    raise UnknownNameError("key or pad button", text, KEYS | PAD_SOURCES)


def is_key(source: str) -> bool:
    """Whether a source is on the keyboard, and not on a gamepad or joystick."""
    return source in KEYS or source.startswith("key:")


def device_of(source: str) -> str:
    """Which kind of device has a source: "keyboard", "joystick" or "gamepad"."""
    return "keyboard" if is_key(source) else "joystick" if source.startswith("joy:") else "gamepad"


def source_label(source: str) -> str:
    """Spell a source for a controls screen.

    >>> source_label("space"), source_label("stick:left")
    ('SPACE', 'STICK LEFT')
    """
    return re.sub("[:_]", " ", source).upper()
