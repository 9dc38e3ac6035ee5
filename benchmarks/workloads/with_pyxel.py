"""The workloads in Pyxel, which cannot blend and so has no `raster`.

Pyxel looks colours up on the graphics card, so its frames end at 8 bits and are timed without it.
"""

import itertools
from collections import deque
from collections.abc import Iterator

import numpy as np
import pyxel

from benchmarks.workloads import scenes
from benchmarks.workloads.scenes import LOOP, MARGIN, Movers, Pixels, Scene

Frames = Iterator[tuple[pyxel.Image, list[int]]]


def image(pixels: Pixels) -> pyxel.Image:
    made = pyxel.Image(*pixels.shape[::-1])
    np.ctypeslib.as_array(made.data_ptr())[:] = pixels.ravel()
    return made


def layer(pixels: Pixels) -> pyxel.Image:
    return image(np.tile(pixels[:192], 2)[:, : 512 + 256])


def begin(scene: Scene) -> tuple[pyxel.Image, list[int]]:
    return pyxel.Image(256, 192), scene.colors.tolist()


def movers(scene: Scene) -> Frames:
    (screen, colors), motion = begin(scene), Movers(scene, scene.place, scene.velocity)
    ground, frames, blt = layer(scene.maps[0]), [image(it) for it in scene.frames], screen.blt
    for tick in itertools.count(1):
        motion.step()
        blt(0, 0, ground, tick % 512, 0, 256, 192)
        frame = frames[tick // scenes.ANIMATION_PERIOD % 4]
        for x, y in zip(*motion.in_view(), strict=True):
            blt(x, y, frame, 0, 0, 16, 16, 0)
        yield screen, scenes.cycled(colors, tick)


def scripted(scene: Scene) -> Frames:
    screen, colors = begin(scene)
    ground, frames, blt = layer(scene.maps[0]), [image(it) for it in scene.frames], screen.blt
    paths = np.hstack([scene.place, scene.velocity]).tolist()
    width, height, margin = scenes.WORLD_WIDTH, scenes.WORLD_HEIGHT, MARGIN + 15 / 32  # It rounds.
    for tick in itertools.count(1):
        blt(0, 0, ground, tick % 512, 0, 256, 192)
        frame = frames[tick // scenes.ANIMATION_PERIOD % 4]
        for x, y, vx, vy in paths:
            left, top = (x + vx * tick) % width - margin, (y + vy * tick) % height - margin
            blt(left, top, frame, 0, 0, 16, 16, 0)
        yield screen, scenes.cycled(colors, tick)


def parallax(scene: Scene) -> Frames:
    screen, colors = begin(scene)
    layers, blt = [layer(it) for it in scene.maps], screen.blt
    mixed = [(image(it), *it.shape[::-1]) for it in scene.mixed]
    bands = [
        [(index, *mixed[index % 4]) for index in np.flatnonzero(scene.depths == depth).tolist()]
        for depth in range(3)
    ]
    place, velocity = (
        np.array(it.T * 16, np.int32, order="C") for it in (scene.place, scene.velocity)
    )
    size = np.array([[288 * 16], [224 * 16]], np.int32)
    for tick in itertools.count(1):
        place += velocity
        place %= size
        xs, ys = ((place >> 4) - 32).tolist()
        for depth, speed in enumerate(scenes.PARALLAX):
            blt(0, 0, layers[depth], -(-tick * speed // 1) % 512, 0, 256, 192, 0 if depth else None)
            for index, picture, width, height in bands[depth]:
                blt(xs[index], ys[index], picture, 0, 0, width, height, 0)
        yield screen, colors


def spin(scene: Scene) -> Frames:
    screen, colors = begin(scene)
    ground = image(np.roll(np.tile(scene.maps[0], (2, 1)), (64, 32), (0, 1))[:320, :320])
    picture, places, blt = image(scene.frames[0]), (scene.place - MARGIN).tolist(), screen.blt
    for tick in itertools.count(1):
        blt(-32, -64, ground, 0, 0, 320, 320, rotate=0.7 * tick)
        looks = itertools.cycle(zip(*(it.tolist() for it in scenes.turns(tick)), strict=True))
        for (x, y), (angle, scale) in zip(places, looks, strict=False):
            blt(x, y, picture, 0, 0, 16, 16, 0, rotate=angle, scale=scale)
        yield screen, colors


def bursts(scene: Scene) -> Frames:
    screen, colors = begin(scene)
    ground, picture, blt = layer(scene.maps[0]), image(scene.frames[0]), screen.blt
    ages = [
        [(*offset, *piece) for offset, piece in zip(each, scenes.BURST_PIECES, strict=True)]
        for each in scenes.burst_offsets()
    ]
    places = itertools.cycle(scene.place.tolist())
    alive: deque = deque(maxlen=scenes.BURST_FRAMES // scenes.BURST_EVERY)
    for tick in itertools.count(1):
        turn, wait = divmod(tick - 1, scenes.BURST_EVERY)
        if not wait:
            alive.append((*next(places), tick - 1, ages[::-1] if turn % 2 else ages))
        blt(0, 0, ground, tick % 512, 0, 256, 192)
        for x, y, born, film in alive:
            for dx, dy, u, v, width, height in film[tick - born]:
                blt(x + dx, y + dy, picture, u, v, width, height, 0)
        yield screen, colors


def crowd(scene: Scene) -> Frames:
    (screen, colors), motion = begin(scene), Movers(scene, scene.place, scene.velocity)
    picture, blt = image(scene.frames[0]), screen.blt
    while True:
        motion.step()
        screen.cls(0)
        for x, y in zip(*motion.in_view(), strict=True):
            blt(x, y, picture, 0, 0, 16, 16, 0)
        yield screen, colors


def canvas(scene: Scene) -> Frames:
    screen, colors = begin(scene)
    pixels = np.ctypeslib.as_array(screen.data_ptr()).reshape(192, 256).T
    lines, line = scene.lines.tolist(), screen.line
    for tick in itertools.count(1):
        screen.cls(0)
        for x1, y1, x2, y2 in lines[tick % LOOP]:
            line(x1, y1, x2, y2, 1)
        pixels[tuple(scene.points[tick % LOOP].T)] = 2
        screen.text(8, 8, "\n".join(scenes.text_lines(tick)), 3)  # In its own, smaller font.
        yield screen, colors


def hits(scene: Scene) -> Frames:
    screen, colors = begin(scene)
    targets = Movers(scene, scene.place, scene.velocity)
    shots = Movers(scene, scene.shot_place, scene.shot_velocity)
    kinds = (image(scene.frames[0]), 16, targets), (image(scene.shot), 8, shots)
    # Pyxel has no masks. One long integer for each picture is the quickest stand-in.
    target_mask, shot_mask = (
        sum(1 << (32 * y + x) for y, x in np.argwhere(pixels).tolist())
        for pixels in (np.pad(scene.frames[0], 8), scene.shot)
    )
    while True:
        near = scenes.box_hits(targets, shots)
        scene.hits = len([x for x, y in near if target_mask & shot_mask << 32 * (y + 8) + x + 8])
        screen.cls(0)
        for picture, size, motion in kinds:
            motion.step()
            for x, y in zip(*motion.in_view(), strict=True):
                screen.blt(x, y, picture, 0, 0, size, size, 0)
        yield screen, colors


def to_rgb(frame: tuple[pyxel.Image, list[int]]) -> Pixels:
    screen, colors = frame
    return scenes.rgb(np.array(colors))[np.ctypeslib.as_array(screen.data_ptr()).reshape(192, 256)]
