"""Buttons, named actions, their bindings, and replays. Nothing here needs a window."""

from dsengine.input.controls import Controls
from dsengine.input.devices import Devices
from dsengine.input.pad import Action, Button, InputFrame, Pad, Point
from dsengine.input.sources import is_key, source_label

__all__ = [
    "Action",
    "Button",
    "Controls",
    "Devices",
    "InputFrame",
    "Pad",
    "Point",
    "is_key",
    "source_label",
]
