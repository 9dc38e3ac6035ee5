"""The DS's 2D video hardware: its state, snapshots of it, and the compositor that draws it."""

from dsengine.video.engine import Engine, warm_up
from dsengine.video.snapshot import load_snapshot, save_snapshot

__all__ = ["Engine", "load_snapshot", "save_snapshot", "warm_up"]
