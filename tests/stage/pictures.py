"""Art made in code, and what the screen should make of it."""

import numpy as np

import dsengine as ds


def sheet(pixels, name="test", **options):
    """A sheet whose pixel n has the 15-bit colour n, so that a frame can be read back."""
    pixels = np.array(pixels, np.uint8, ndmin=3)
    palette = ds.Palette()
    for index in range(1, 256):
        palette[index] = index
    return ds.Sheet(name, pixels, palette, **options)


def block(color, width=8, height=8):
    return sheet(np.full((height, width), color))


def noise(width, height, seed=0, frames=1):
    return sheet(np.random.default_rng(seed).integers(0, 200, (frames, height, width)))


def seen(screen):
    """The screen's 15-bit colours."""
    red, green, blue = (screen.render()[..., :3].astype(int) >> 3).transpose(2, 0, 1)
    return red | green << 5 | blue << 10


def painted(*placements):
    """The screen that results from painting each (pixels, x, y) in turn."""
    margin = 512
    frame = np.zeros((192 + 2 * margin, 256 + 2 * margin), int)
    for pixels, x, y in placements:
        area = frame[margin + y :, margin + x :][: pixels.shape[0], : pixels.shape[1]]
        area[pixels > 0] = pixels[pixels > 0]
    return frame[margin:-margin, margin:-margin]


def run(screen, frames):
    for _ in range(frames):
        screen.advance()
