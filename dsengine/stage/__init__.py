"""What games use: screens, sprites, fragments, backgrounds, canvases, text and the camera."""

from dsengine.stage.world import Camera, World

__all__ = ["Camera", "World"]
