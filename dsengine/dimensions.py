"""The size of one screen in pixels, and the frames in a second."""

WIDTH = 256
HEIGHT = 192
FPS = 60
