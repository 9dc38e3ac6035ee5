"""The hardware's rules, transcribed a line at a time with bare numbers, as an oracle for tests.

It shares nothing with the compositor, and `test_frames.py` holds it to the reference frames.
"""

import numpy as np

X = np.arange(256)
OBJ, BACKDROP = 4, 5
KINDS = ["tttt", "ttta", "ttaa", "ttte", "ttae", "ttee", "--l-", "tt--"]
SHAPES = [
    [(8, 8), (16, 16), (32, 32), (64, 64)],
    [(16, 8), (32, 8), (32, 16), (64, 32)],
    [(8, 16), (8, 32), (16, 32), (32, 64)],
    [(8, 8)] * 4,
]
# A pixel is -1 if transparent, else a position in: palette, BG and OBJ extended palettes, colours.
BG_EXT, OBJ_EXT, DIRECT = 512, 512 + 16384, 512 + 20480


def cut(word, first, last=None):
    return word >> first & (1 << ((first if last is None else last) - first + 1)) - 1


def sign(word, width):
    return cut(word, 0, width - 1) - (cut(word, width - 1) << width)


def byte(memory, address):
    return memory[address % len(memory)].astype(int)


def halfword(memory, address):
    return byte(memory, address) | byte(memory, address + 1) << 8


def direct(memory, address):
    pixel = halfword(memory, address)
    return np.where(pixel >> 15, DIRECT + (pixel & 0x7FFF), -1)


def indexed(index, base):
    return np.where(index, base + index, -1)


def tile_pixel(memory, address, i, j, deep):
    if deep:
        return byte(memory, address + 8 * j + i)
    return byte(memory, address + 4 * j + (i >> 1)) >> 4 * (i & 1) & 15


class Model:
    def __init__(self, engine):
        self.engine = engine
        self.regs = engine.regs.tolist()
        self.oam = engine.oam.tolist()
        tables = engine.palette, engine.bg_ext_palette, engine.obj_ext_palette, np.arange(32768)
        self.colors = np.concatenate([table.ravel().astype(int) for table in tables])
        self.points = [{offset: self.coordinate(offset) for offset in (0x28, 0x2C, 0x38, 0x3C)}]
        self.across = [self.reg(0x40 + 2 * n) >> 8 > self.reg(0x40 + 2 * n) & 255 for n in (0, 1)]
        self.down = [False, False]
        for line in range(263):
            self.vertical_flags(line)

    def reg(self, offset):
        return self.regs[offset // 2]

    def display(self, first, last=None):
        word = self.reg(0) | self.reg(2) << 16
        return cut(word if self.engine.main else word & 0xC0B1FFF7, first, last)

    def coordinate(self, offset):
        return sign(self.reg(offset) | self.reg(offset + 2) << 16, 28)

    def vertical_flags(self, line):
        for n in (0, 1):
            y1, y2 = divmod(self.reg(0x44 + 2 * n), 256)
            if line & 255 in (y1, y2):
                self.down[n] = line & 255 != y2

    def frame(self):
        lines = []
        for y in range(192):
            sprites, obj_window = self.sprites(y)
            for _, address, value in self.engine.hblank[self.engine.hblank[:, 0] == y].tolist():
                if address >> 24 == 5:
                    self.colors[(address & 0xFFF) // 2] = value
                    continue
                self.regs[(address & 0xFF) // 2] = value
                if address & 0xFC in self.points[y]:
                    self.points[y][address & 0xFC] = self.coordinate(address & 0xFC)
            self.vertical_flags(y)
            lines.append(self.brightness(self.line(y, sprites, self.window_mask(obj_window))))
            steps = {0x28: (10, 0x22), 0x2C: (10, 0x26), 0x38: (11, 0x32), 0x3C: (11, 0x36)}
            self.points.append(
                {
                    offset: self.points[y][offset] + self.display(bit) * sign(self.reg(step), 16)
                    for offset, (bit, step) in steps.items()
                }
            )
        return np.array(lines, np.uint8)

    def background(self, n, y):
        control, vram, x = self.reg(8 + 2 * n), self.engine.bg_vram, X
        kind, size = KINDS[self.display(0, 2)][n], cut(control, 14, 15)
        if kind == "-" or not self.display(8 + n):
            return np.full(256, -1)
        tiles = self.display(24, 26) * 0x10000 + cut(control, 2, 5) * 0x4000
        cells = self.display(27, 29) * 0x10000 + cut(control, 8, 12) * 0x800
        if cut(control, 6):
            x = x - x % (cut(self.reg(0x4C), 0, 3) + 1)
            y = y - y % (cut(self.reg(0x4C), 4, 7) + 1)

        def mapped(entry, u, v, deep, slot):
            i, j, bank = u & 7 ^ 7 * cut(entry, 10), v & 7 ^ 7 * cut(entry, 11), entry >> 12
            index = tile_pixel(vram, tiles + (entry & 1023) * (32 << deep), i, j, deep)
            extended = BG_EXT + 4096 * slot + 256 * bank if self.display(30) else 0
            return indexed(index, extended if deep else 16 * bank)

        if kind == "t":
            width, height = 256 << (size & 1), 256 << (size >> 1)
            u, v = (x + self.reg(0x10 + 4 * n)) % width, (y + self.reg(0x12 + 4 * n)) % height
            page = (u >> 8) + (v >> 8) * (width >> 8)
            entry = halfword(vram, cells + page * 0x800 + (v & 255) // 8 * 64 + (u & 255) // 8 * 2)
            return mapped(entry, u, v, cut(control, 7), n + 2 * (n < 2 and cut(control, 13)))

        bitmap = kind == "e" and cut(control, 7)
        width = height = 128 << size
        if bitmap:
            width, height = [(128, 128), (256, 256), (512, 256), (512, 512)][size]
        if kind == "l":
            width, height = [(512, 1024), (1024, 512), (512, 256), (512, 512)][size]
        u = (self.points[y][16 * n + 8] + x * sign(self.reg(16 * n), 16)) >> 8
        v = (self.points[y][16 * n + 12] + x * sign(self.reg(16 * n + 4), 16)) >> 8
        inside = (u >= 0) & (u < width) & (v >= 0) & (v < height) | bool(cut(control, 13))
        u, v = u % width, v % height
        cell, start = (v >> 3) * (width >> 3) + (u >> 3), cut(control, 8, 12) * 0x4000
        if kind == "a":
            tile = tiles + 64 * byte(vram, cells + cell)
            pixels = indexed(tile_pixel(vram, tile, u & 7, v & 7, True), 0)
        elif kind == "l":
            pixels = indexed(byte(vram, v * width + u), 0)
        elif not bitmap:
            pixels = mapped(halfword(vram, cells + 2 * cell), u, v, 1, n)
        elif cut(control, 2):
            pixels = direct(vram, start + 2 * (v * width + u))
        else:
            pixels = indexed(byte(vram, start + v * width + u), 0)
        return np.where(inside, pixels, -1)

    def texels(self, a0, a2, w, u, v):
        vram, tile, bank, deep = self.engine.obj_vram, a2 & 1023, a2 >> 12, cut(a0, 13)
        if cut(a0, 10, 11) == 3:
            if self.display(6):
                return direct(vram, tile * (128 << self.display(22)) + (v * w + u) * 2)
            if self.display(5):
                return direct(vram, (tile & 31) * 16 + (tile >> 5) * 4096 + v * 512 + u * 2)
            return direct(vram, (tile & 15) * 16 + (tile >> 4) * 2048 + v * 256 + u * 2)
        size = 32 << deep
        if self.display(4):
            address = tile * (32 << self.display(20, 21)) + ((v >> 3) * (w >> 3) + (u >> 3)) * size
        else:
            address = tile * 32 + (v >> 3) * 1024 + (u >> 3) * size
        base = OBJ_EXT + 256 * bank if self.display(31) else 256
        return indexed(
            tile_pixel(vram, address, u & 7, v & 7, deep), base if deep else 256 + 16 * bank
        )

    def sprites(self, y):
        """Return each pixel's (colour, priority, mode, alpha, mosaic flag), and the OBJ window."""
        layer, window = np.tile([-1, 0, 0, 0, 0], (256, 1)), np.zeros(256, bool)
        for s in range(128 * self.display(12)):
            a0, a1, a2 = self.oam[4 * s : 4 * s + 3]
            w, h = SHAPES[a0 >> 14][a1 >> 14]
            style, mode, priority = a0 >> 8 & 3, a0 >> 10 & 3, a2 >> 10 & 3
            bw, bh = (2 * w, 2 * h) if style == 3 else (w, h)
            j = (y - a0) & 255
            if style == 2 or j >= bh or (mode == 3 and (a2 >> 12 == 0 or self.display(5, 6) == 3)):
                continue
            if cut(a0, 12) and mode != 2:
                j = (y - y % (cut(self.reg(0x4C), 12, 15) + 1) - a0) & 255
                j = 0 if j >= bh else j
            i = X - sign(a1, 9)
            if style:
                pa, pb, pc, pd = (sign(p, 16) for p in self.oam[16 * cut(a1, 9, 13) + 3 :: 4][:4])
                u = (pa * (i - bw // 2) + pb * (j - bh // 2) + w * 128) >> 8
                v = (pc * (i - bw // 2) + pd * (j - bh // 2) + h * 128) >> 8
            else:
                u, v = (
                    w - 1 - i if cut(a1, 12) else i,
                    np.full(256, h - 1 - j if cut(a1, 13) else j),
                )
            x = X[(i >= 0) & (i < bw) & (u >= 0) & (u < w) & (v >= 0) & (v < h)]
            if not len(x):
                continue
            pixels = self.texels(a0, a2, w, u[x], v[x])
            if mode == 2:
                window[x] |= pixels >= 0
                continue
            wins = (layer[x, 0] < 0) | (pixels >= 0) & (priority < layer[x, 1])
            layer[x[wins]] = 0, priority, mode, a2 >> 12, cut(a0, 12)
            layer[x[wins], 0] = pixels[wins]
        return layer, window

    def window_mask(self, obj_window):
        if not self.display(13, 15):
            return np.full(256, 0x3F)
        mask = np.where(obj_window & bool(self.display(15)), self.reg(0x4A) >> 8, self.reg(0x4A))
        for n in (1, 0):
            x1, x2 = divmod(self.reg(0x40 + 2 * n), 256)
            for x in range(256 * self.display(13 + n)):
                if x in (x1, x2):
                    self.across[n] = x != x2
                if self.across[n] and self.down[n]:
                    mask[x] = self.reg(0x48) >> 8 * n
        return mask

    def line(self, y, sprites, mask):
        width, held, rows = cut(self.reg(0x4C), 8, 11) + 1, None, []
        for x, current in enumerate(sprites.tolist()):
            if x % width == 0 or not (held[4] and current[4]) or current[1] < held[1]:
                held = current
            rows.append(held)
        sprite, priority, mode, alpha, _ = np.array(rows).T
        sprite = np.where(self.display(12), sprite, -1)

        pixels = np.array([*(self.background(n, y) for n in range(4)), sprite, 0 * X])
        depths = [X * 0 + 5 * (self.reg(8 + 2 * n) & 3) + 1 + n for n in range(4)]
        depths = np.array([*depths, 5 * priority, X * 0 + 50])
        depths[:5][(pixels[:5] < 0) | (mask >> np.arange(5)[:, None] & 1 == 0)] = 99
        front, behind = np.argsort(depths, axis=0)[:2]
        a, b = (
            2 * (self.colors[pixels[layer, X]][:, None] >> [0, 5, 10] & 31)
            for layer in (front, behind)
        )

        control, effect = self.reg(0x50), cut(self.reg(0x50), 6, 7)
        first = (control >> front & mask >> 5 & 1) == 1
        second = (control >> 8 + behind & 1 == 1) & (front != BACKDROP)
        own = (front == OBJ) & (mode % 2 == 1) & second
        bitmap = own & (mode == 3)
        eva = np.where(bitmap, alpha + 1, min(cut(self.reg(0x52), 0, 4), 16))[:, None]
        evb = np.where(bitmap, 15 - alpha, min(cut(self.reg(0x52), 8, 12), 16))[:, None]
        evy = min(cut(self.reg(0x54), 0, 4), 16)
        rules = own | first & second & (effect == 1), first & (effect == 2), first & (effect == 3)
        results = (
            np.minimum(63, (a * eva + b * evb + 8) >> 4),
            a + (((63 - a) * evy + 8) >> 4),
            a - ((a * evy + 7) >> 4),
        )
        return np.select([rule[:, None] for rule in rules], results, a)

    def brightness(self, line):
        if self.display(16, 17) == 0:
            return 0 * line + 63
        c, f = 0 * line + 63 if self.display(7) else line, min(cut(self.reg(0x6C), 0, 4), 16)
        return [c, c + (((63 - c) * f) >> 4), c - ((c * f + 15) >> 4), c][self.reg(0x6C) >> 14]
