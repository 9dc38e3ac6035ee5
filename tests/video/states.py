"""Seeded random video states. Run as a module, it prints a digest of each one's frame."""

import sys
import zlib

import numpy as np

from dsengine.video import Engine

ARRAYS = ("regs", "palette", "oam", "bg_vram", "obj_vram", "bg_ext_palette", "obj_ext_palette")


def noise(seed):
    """Any bits at all. Every other state uses only extreme words, to reach the ends of memory."""
    random = np.random.default_rng(seed)
    engine = Engine(main=seed % 3 != 0)
    for name in ARRAYS:
        memory = getattr(engine, name).reshape(-1).view(np.uint16)
        if seed % 2:
            memory[:] = random.choice([0, 0x100, 0x7FFF, 0x8000, 0xFDFD, 0xFFFF], len(memory))
        else:
            memory[:] = random.integers(0, 1 << 16, len(memory), np.uint16)
    count = random.choice([0, 20, 600])
    rows = random.integers(-(1 << 31), 1 << 31, (count, 3))
    sane = random.random(count) < 0.9
    rows[sane, 0] = random.integers(-2, 200, sane.sum())
    rows[sane, 1] = random.choice([0x04000000, 0x05000000, 0x050003C0], sane.sum())
    rows[sane, 1] += random.integers(-4, 0x78, sane.sum())
    engine.hblank = rows[np.argsort(rows[:, 0], kind="stable")] if seed % 5 else rows
    return engine


def scene(seed):
    """A random state, nudged so that most of it can be seen."""
    random = np.random.default_rng(seed)
    engine = noise(2 * seed)
    regs, oam = engine.regs, engine.oam

    def sometimes(chance=0.5):
        return random.random() < chance

    for vram in (engine.bg_vram, engine.obj_vram):
        blocks = vram.reshape(-1, random.choice([1, 4, 64, 4096]))
        blocks[random.random(len(blocks)) < 0.6] = 0
    if sometimes(0.3):
        engine.palette.reshape(2, 256)[:, random.integers(1, 70) :] = 0
    elif seed % 2:  # A few scattered colours, which are looked up in tables on any processor.
        engine.palette.reshape(32, 16)[np.random.default_rng(seed).permutation(32)[6:]] = 0
    regs[0] = regs[0] & (0xFF7F if sometimes(0.4) else 0x1F7F) | (0x1000 if sometimes(0.8) else 0)
    regs[1] = regs[1] & (0xFFFF if sometimes() else 0x3FFF) | 1
    regs[4:8] &= 0xFFFF if sometimes(0.3) else 0xFFBF
    for matrix in (regs[16:24], regs[24:32]):
        matrix[:4] = (256, 0, 0, 256) if sometimes() else random.integers(-400, 400, 4)
        matrix[4:].view(np.int32)[:] = random.integers(-20000, 40000, 2)
    regs[34:36] &= random.choice(np.array([0xFFFF, 0x07FF, 0xFF07], np.uint16), 2)
    regs[54] *= sometimes(0.3)
    oam[::4] &= random.choice(np.array([0xFFFF, 0xEFFF, 0xE3FF, 0xE0FF], np.uint16))
    oam[3::4] = random.integers(-400, 400, 128)

    count = random.choice([0, 6, 60, 400])
    registers = 0x04000000 + 2 * random.choice(random.integers(0, 56, 12), count)
    colors = 0x05000000 + 2 * random.integers(0, 512, count)
    addresses = np.where(random.random(count) < 0.8, registers, colors)
    values = regs[(addresses & 0xFF) // 2 % 56] ^ 1 << random.integers(0, 16, count)
    engine.hblank = np.stack([np.sort(random.integers(0, 192, count)), addresses, values], 1)
    return engine


def digests(count):
    return [zlib.crc32(make(seed).render()) for seed in range(count) for make in (noise, scene)]


if __name__ == "__main__":
    print(*digests(int(sys.argv[1])))
