"""The workloads through dsengine's public names. Each yields once for each finished frame."""

import itertools
from collections.abc import Callable, Iterator

import numpy as np

import dsengine as ds
from benchmarks.workloads import scenes
from benchmarks.workloads.scenes import LOOP, MARGIN, Pixels, Scene

Frames = Iterator[Pixels]


class Game(ds.Scene):
    """A console's scene, with the workload's art."""

    def __init__(self, scene: Scene, *, cycles: bool = False) -> None:
        self.palette = ds.Palette()
        for index, color in enumerate(scene.colors.tolist()):
            self.palette[index] = color
        for start, count, period in scenes.CYCLES if cycles else ():
            self.palette.cycle(start, count, period=period)
        ds.Console(self)
        self.bottom.world = ds.World(scene.width, scenes.WORLD_HEIGHT)
        self.bottom.camera.x = self.bottom.camera.y = MARGIN

    def sheet(self, pixels: Pixels) -> ds.Sheet:
        frames = np.array(pixels, ndmin=3)
        count = len(frames)
        walk = ds.Animation(tuple(range(count)), (scenes.ANIMATION_PERIOD,) * count)
        return ds.Sheet("art", frames, self.palette, {"default": walk})

    def scroller(self, pixels: Pixels, speed: float, depth: int = 100) -> ds.Background:
        layer = self.bottom.background(self.sheet(pixels), depth=depth, parallax=0)
        layer.vx = -speed
        return layer

    def movers(self, pixels: Pixels, place: np.ndarray, velocity: np.ndarray) -> ds.Group:
        return self.bottom.sprites(self.sheet(pixels), *place.T, vx=velocity.T[0], vy=velocity.T[1])

    def play(self, update: Callable[[ds.Pad], None] | None = None) -> Frames:
        if update:
            self.update = update
        while True:
            self.console.step()
            yield self.bottom.render()

    @property
    def tick(self) -> int:
        return self.console.frame_count + 1


def movers(scene: Scene) -> Frames:
    game = Game(scene, cycles=True)
    game.scroller(scene.maps[0], 1)
    game.movers(scene.frames, scene.place, scene.velocity)
    return game.play()


def scripted(scene: Scene) -> Frames:
    game = Game(scene, cycles=True)
    game.scroller(scene.maps[0], 1)
    sprites = game.movers(scene.frames, scene.place, scene.velocity * 0)
    paths = list(zip(sprites, *scene.place.T.tolist(), *scene.velocity.T.tolist(), strict=True))

    def update(pad: ds.Pad) -> None:
        tick = game.tick
        for sprite, x, y, vx, vy in paths:
            sprite.move_to(x + vx * tick, y + vy * tick)

    return game.play(update)


def parallax(scene: Scene) -> Frames:
    game = Game(scene)
    for layer, (pixels, speed) in enumerate(zip(scene.maps, scenes.PARALLAX, strict=True)):
        game.scroller(pixels, speed, depth=10 - 2 * layer)
    game.bottom.world = ds.World(256 + 32, 192 + 32)
    game.bottom.camera.x = game.bottom.camera.y = 32
    sheets = itertools.cycle([game.sheet(pixels) for pixels in scene.mixed])
    for (x, y), (vx, vy), layer in zip(scene.place, scene.velocity, scene.depths, strict=True):
        game.bottom.sprite(next(sheets), x, y, vx=vx, vy=vy, depth=9 - 2 * layer)
    return game.play()


def spin(scene: Scene) -> Frames:
    game = Game(scene)
    game.bottom.camera.x = game.bottom.camera.y = 0
    game.bottom.world = ds.World()
    game.bottom.rotating_background(game.sheet(scene.maps[0])).spin = 0.7
    sprites = game.movers(scene.frames[0], scene.place - MARGIN, scene.velocity * 0)
    which = np.arange(scene.count) % 32

    def update(pad: ds.Pad) -> None:
        angles, scales = scenes.turns(game.tick)
        sprites.angle, sprites.scale = angles[which], scales[which]

    return game.play(update)


def bursts(scene: Scene) -> Frames:
    game = Game(scene)
    game.bottom.camera.x = game.bottom.camera.y = 0
    game.bottom.world = ds.World()
    game.scroller(scene.maps[0], 1)
    sheet, places = game.sheet(scene.frames[0]), itertools.cycle(scene.place.tolist())
    how = {"frames": scenes.BURST_FRAMES, "speed": scenes.BURST_SPEED, "grid": scenes.BURST_GRID}

    def update(pad: ds.Pad) -> None:
        turn, wait = divmod(game.tick - 1, scenes.BURST_EVERY)
        if not wait:
            sprite = game.bottom.sprite(sheet, *next(places))
            if turn % 2:
                sprite.implode(**how)
                game.after(scenes.BURST_FRAMES, sprite.remove)
            else:
                sprite.explode(**how)

    return game.play(update)


def crowd(scene: Scene) -> Frames:
    game = Game(scene)
    game.movers(scene.frames[0], scene.place, scene.velocity)
    return game.play()


def raster(scene: Scene) -> Frames:
    game = Game(scene)
    game.bottom.backdrop = scene.sky
    waving = game.scroller(scene.maps[1], 0)
    game.scroller(scene.maps[2], 1).translucent = True

    def update(pad: ds.Pad) -> None:
        tick = game.tick
        waving.shift_lines(x=scene.waves[tick % LOOP : tick % LOOP + 192])
        game.bottom.brightness = -scenes.fade(tick)

    return game.play(update)


def canvas(scene: Scene) -> Frames:
    game = Game(scene)
    board = game.bottom.canvas()
    line_color, point_color, text_color = scene.colors[1:4].tolist()

    def update(pad: ds.Pad) -> None:
        tick = game.tick
        board.clear()
        board.lines(scene.lines[tick % LOOP], line_color)
        board.points(scene.points[tick % LOOP], point_color)
        board.text("\n".join(scenes.text_lines(tick)), 8, 8, text_color)

    return game.play(update)


def hits(scene: Scene) -> Frames:
    game = Game(scene)
    targets = game.movers(scene.frames[0], scene.place, scene.velocity)
    shots = game.movers(scene.shot, scene.shot_place, scene.shot_velocity)

    def update(pad: ds.Pad) -> None:
        scene.hits = len(ds.collisions(shots, targets))

    return game.play(update)


def to_rgb(frame: Pixels) -> Pixels:
    return frame[..., :3]
