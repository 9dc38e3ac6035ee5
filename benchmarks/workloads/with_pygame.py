"""The workloads in pygame-ce, at its fastest: RLE surfaces, `fblits`, and numpy for motion.

Each takes the depth to compose in, 8 or 32. At 8 the frame ends with a blit to 32 bits.
"""

import ctypes
import itertools
import os
from collections import deque
from collections.abc import Iterator

import numpy as np

from benchmarks.workloads import scenes
from benchmarks.workloads.scenes import LOOP, MARGIN, Movers, Pixels, Scene
from dsengine.stage.font import font

os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
import pygame

Frames = Iterator[pygame.Surface]

# Only 8 bits can cycle colours, and only 32 can blend.
DEPTHS = {"movers": (8,), "scripted": (8,), "raster": (32,)}


class Game:
    def __init__(self, scene: Scene, depth: int) -> None:
        self.depth = depth
        self.colors = [tuple(color) for color in scenes.rgb(scene.colors).tolist()]
        self.screen = self.finished = pygame.Surface((256, 192), depth=32)
        if depth == 8:
            # Two surfaces on the same bytes. Cycling one's palette leaves the blits onto the other
            # as plain copies.
            self._memory = bytearray(256 * 192)
            self.screen, self.shown = (
                pygame.image.frombuffer(self._memory, (256, 192), "P") for _ in range(2)
            )
            self.screen.set_palette(self.colors)
            self.shown.set_palette(self.colors)

    def surface(self, pixels: Pixels, *, rle: bool = True) -> pygame.Surface:
        surface = pygame.image.frombytes(pixels.tobytes(), pixels.shape[::-1], "P")
        surface.set_palette(self.colors)
        if self.depth == 32:
            plain, surface = surface, pygame.Surface(surface.size, depth=32)
            surface.blit(plain)
        if not pixels.all():
            surface.set_colorkey(0, pygame.RLEACCEL if rle else 0)
        return surface

    def clear(self) -> None:
        """Quicker than `Surface.fill`."""
        ctypes.memset(self.screen._pixels_address, 0, 256 * 192 * self.depth // 8)

    def layer(self, pixels: Pixels) -> pygame.Surface:
        """A map with its start repeated after its end, so that one blit shows any view."""
        return self.surface(np.tile(pixels[:192], 2)[:, : 512 + 256])

    def finish(self, tick: int | None = None) -> pygame.Surface:
        if self.depth == 8:
            if tick is not None:
                self.shown.set_palette(scenes.cycled(self.colors, tick))
            self.finished.blit(self.shown)
        return self.finished


def movers(scene: Scene, depth: int) -> Frames:
    game, motion = Game(scene, depth), Movers(scene, scene.place, scene.velocity)
    ground, frames = game.layer(scene.maps[0]), [game.surface(it) for it in scene.frames]
    for tick in itertools.count(1):
        motion.step()
        game.screen.blit(ground, (-(tick % 512), 0))
        frame = frames[tick // scenes.ANIMATION_PERIOD % 4]
        game.screen.fblits(zip(itertools.repeat(frame), zip(*motion.in_view(), strict=True)))
        yield game.finish(tick)


def scripted(scene: Scene, depth: int) -> Frames:
    game = Game(scene, depth)
    ground, frames = game.layer(scene.maps[0]), [game.surface(it) for it in scene.frames]
    paths = np.hstack([scene.place, scene.velocity]).tolist()
    width, height, margin = scenes.WORLD_WIDTH, scenes.WORLD_HEIGHT, MARGIN
    for tick in itertools.count(1):
        game.screen.blit(ground, (-(tick % 512), 0))
        frame = frames[tick // scenes.ANIMATION_PERIOD % 4]
        game.screen.fblits(
            [
                (frame, ((x + vx * tick) % width - margin, (y + vy * tick) % height - margin))
                for x, y, vx, vy in paths
            ]
        )
        yield game.finish(tick)


def parallax(scene: Scene, depth: int) -> Frames:
    game = Game(scene, depth)
    layers, mixed = [game.layer(it) for it in scene.maps], [game.surface(it) for it in scene.mixed]
    order = np.argsort(scene.depths, kind="stable")
    place, velocity, size = scene.place[order].T, scene.velocity[order].T, np.array([[288], [224]])
    place, velocity, size = (
        np.array(it * 16, np.int32, order="C") for it in (place, velocity, size)
    )
    pictures = [mixed[index % 4] for index in order]
    ends = np.searchsorted(scene.depths[order], range(4)).tolist()
    for tick in itertools.count(1):
        place += velocity
        place %= size
        blits = list(zip(pictures, zip(*((place >> 4) - 32).tolist(), strict=True), strict=True))
        for index, speed in enumerate(scenes.PARALLAX):
            game.screen.blit(layers[index], (-(int(-(-tick * speed // 1)) % 512), 0))
            game.screen.fblits(blits[ends[index] : ends[index + 1]])
        yield game.finish()


def spin(scene: Scene, depth: int) -> Frames:
    game = Game(scene, depth)
    # The least of the map that covers the screen at every angle.
    ground = game.surface(np.roll(np.tile(scene.maps[0], (2, 1)), (64, 32), (0, 1))[:320, :320])
    picture, centers = game.surface(scene.frames[0], rle=False), (scene.place - 8).tolist()
    for tick in itertools.count(1):
        turned = pygame.transform.rotate(ground, -0.7 * tick)
        game.screen.blit(turned, turned.get_rect(center=(128, 96)))
        looks = []
        for angle, scale in zip(*(it.tolist() for it in scenes.turns(tick)), strict=True):
            look = pygame.transform.rotate(pygame.transform.scale_by(picture, scale), -angle)
            looks.append((look, look.width // 2, look.height // 2))
        game.screen.fblits(
            [
                (look, (x - across, y - down))
                for (x, y), (look, across, down) in zip(centers, itertools.cycle(looks))
            ]
        )
        yield game.finish()


def bursts(scene: Scene, depth: int) -> Frames:
    game = Game(scene, depth)
    ground, offsets = game.layer(scene.maps[0]), scenes.burst_offsets()
    cut = [
        game.surface(scene.frames[0, y : y + h, x : x + w]) for x, y, w, h in scenes.BURST_PIECES
    ]
    ages = [list(zip(cut, *zip(*each, strict=True), strict=True)) for each in offsets]
    places = itertools.cycle(scene.place.astype(int).tolist())
    alive: deque = deque(maxlen=scenes.BURST_FRAMES // scenes.BURST_EVERY)
    for tick in itertools.count(1):
        turn, wait = divmod(tick - 1, scenes.BURST_EVERY)
        if not wait:
            alive.append((*next(places), tick - 1, ages[::-1] if turn % 2 else ages))
        game.screen.blit(ground, (-(tick % 512), 0))
        game.screen.fblits(
            [
                (piece, (x + dx, y + dy))
                for x, y, born, film in alive
                for piece, dx, dy in film[tick - born]
            ]
        )
        yield game.finish()


def crowd(scene: Scene, depth: int) -> Frames:
    game, motion = Game(scene, depth), Movers(scene, scene.place, scene.velocity)
    picture = itertools.repeat(game.surface(scene.frames[0]))
    while True:
        motion.step()
        game.clear()
        game.screen.fblits(zip(picture, zip(*motion.in_view(), strict=True), strict=False))
        yield game.finish()


def raster(scene: Scene, depth: int) -> Frames:
    game = Game(scene, depth)
    sky = pygame.Surface((256, 192), depth=32)
    pygame.surfarray.blit_array(sky, np.tile(scenes.rgb(scene.sky), (256, 1, 1)))
    wide = np.roll(scene.maps[1], 8, axis=1)[:192, : 256 + 16]
    lines = [game.surface(wide[y : y + 1]) for y in range(192)]
    waves = [
        [(line, (int(scene.waves[start + y]) - 8, y)) for y, line in enumerate(lines)]
        for start in range(LOOP)
    ]
    veil, dark = game.layer(scene.maps[2]), pygame.Surface((256, 192), depth=32)
    veil.set_alpha(128, pygame.RLEACCEL)
    for tick in itertools.count(1):
        game.screen.blit(sky)
        game.screen.fblits(waves[tick % LOOP])
        game.screen.blit(veil, (-(tick % 512), 0))
        dark.set_alpha(round(255 * scenes.fade(tick)))
        game.screen.blit(dark)
        yield game.finish()


def canvas(scene: Scene, depth: int) -> Frames:
    game, glyphs = Game(scene, depth), {}
    screen, draw_line = game.screen, pygame.draw.line
    for letter in "LINESCORTM 0123456789":
        dots, shape = font().dots[ord(letter)], np.zeros((8, 6), np.uint8)
        across, down = dots[1 : 1 + 2 * dots[0]].reshape(-1, 2).T
        shape[down, across] = 3
        glyphs[letter] = game.surface(shape)
    cells = [(8 + 6 * column, 8 + 10 * row) for row in range(5) for column in range(40)]
    lines = scene.lines.reshape(LOOP, -1, 2, 2).tolist()
    line_color, point_color = (screen.map_rgb(game.colors[index]) for index in (1, 2))
    for tick in itertools.count(1):
        game.clear()
        for start, end in lines[tick % LOOP]:
            draw_line(screen, line_color, start, end)
        pygame.surfarray.pixels2d(screen)[tuple(scene.points[tick % LOOP].T)] = point_color
        letters = map(glyphs.__getitem__, "".join(scenes.text_lines(tick)))
        screen.fblits(zip(letters, cells, strict=True))
        yield game.finish()


def hits(scene: Scene, depth: int) -> Frames:
    game = Game(scene, depth)
    targets = Movers(scene, scene.place, scene.velocity)
    shots = Movers(scene, scene.shot_place, scene.shot_velocity)
    target, shot = game.surface(scene.frames[0]), game.surface(scene.shot)
    target_mask, shot_mask = pygame.mask.from_surface(target), pygame.mask.from_surface(shot)
    while True:
        near = scenes.box_hits(targets, shots)
        scene.hits = len([offset for offset in near if target_mask.overlap(shot_mask, offset)])
        game.clear()
        for picture, motion in ((target, targets), (shot, shots)):
            motion.step()
            game.screen.fblits(zip(itertools.repeat(picture), zip(*motion.in_view(), strict=True)))
        yield game.finish()


def to_rgb(frame: pygame.Surface) -> Pixels:
    return pygame.surfarray.array3d(frame).transpose(1, 0, 2)
