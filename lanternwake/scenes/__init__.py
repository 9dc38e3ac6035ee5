"""The game's scenes. Each is told where to go `then`, so only the title knows them all."""

from lanternwake.scenes.play import endless_play
from lanternwake.scenes.title import intro

__all__ = ["endless_play", "intro"]
