"""Reducing art that has too many colours: variance splits, then k-means, on a 15-bit histogram."""

import heapq
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from dsengine.convert.banks import BANK_COLORS, BANK_COUNT, Codes, bank_entries, from_units, units
from dsengine.convert.colors import CODE_COUNT, FIXED, Art, distinct
from dsengine.convert.images import CLEAR, Bytes, Words, to_rgb, to_words
from dsengine.palette import PALETTE_SIZE, Palette

Floats = NDArray[np.float64]
_FREE_ROUNDS, _SNAPPED_ROUNDS = 8, 4


def reduce_colors(
    arts: Sequence[Art], palette: Palette, *, size: int = PALETTE_SIZE, dither: bool = False
) -> list[Art]:
    """Recolour pictures to fit in the first `size` entries, making use of the colours there."""
    ordinary = (palette.used & ~palette.reserved)[:size]
    room = int((~palette.used[:size]).sum())
    if not room and not ordinary.any():
        return list(arts)
    samples = [(art.codes, art.picture.rgba()) for art in arts]
    colors, lookup = _choose(samples, room, palette.colors[:size][ordinary])
    return [
        art._replace(codes=_dithered(art, colors) if dither else lookup.take(art.codes))
        for art in arts
    ]


def reduce_to_banks(
    arts: Sequence[Art], palette: Palette, *, dither: bool = False
) -> tuple[list[Art], list[Codes]]:
    """Recolour 4-bit pictures so that like units share an empty bank; return its colours too."""
    empty = sum(not palette.used[bank_entries(bank)].any() for bank in range(BANK_COUNT))
    if not empty:
        return list(arts), []
    codes = [units(art) for art in arts]
    rgbs = [_unit_rgb(art) for art in arts]
    counts = np.concatenate([(rows < FIXED).sum(axis=1) for rows in codes])
    sums = [
        (rgb * (it < FIXED)[..., None]).sum(axis=1) for it, rgb in zip(codes, rgbs, strict=True)
    ]
    weights = np.maximum(counts, 1).astype(np.float64)
    means = np.concatenate(sums) / weights[:, None]
    nearest = _nearest(means, _split(means, weights, empty))
    groups = np.split(nearest, np.cumsum([len(rows) for rows in codes]))
    results = [rows.copy() for rows in codes]
    banks = []
    for group in sorted(set(nearest.tolist())):
        members = [(n, groups[n] == group) for n in range(len(arts)) if group in groups[n]]
        samples = [(codes[n][chosen], rgbs[n][chosen]) for n, chosen in members]
        colors, lookup = _choose(samples, BANK_COLORS, np.zeros(0, np.uint16))
        banks.append(frozenset(colors.tolist()))
        for n, chosen in members:
            if dither and len(colors):
                # Hide the other banks' units, or their errors would spill into these.
                own = from_units(arts[n], np.where(chosen[:, None], codes[n], CLEAR))
                spread = arts[n]._replace(codes=_dithered(arts[n]._replace(codes=own), colors))
                results[n][chosen] = units(spread)[chosen]
            else:
                results[n][chosen] = lookup.take(codes[n][chosen])
    pairs = zip(arts, results, strict=True)
    return [art._replace(codes=from_units(art, rows)) for art, rows in pairs], banks


def losses(before: Sequence[Art], after: Sequence[Art]) -> list[str]:
    """Say what each picture that changed has lost."""
    notes = []
    for old, new in zip(before, after, strict=True):
        if changed := np.count_nonzero(old.codes != new.codes):
            old_count, new_count = (int((distinct(it.codes) < FIXED).sum()) for it in (old, new))
            notes.append(
                f"{old.picture.path}: quantised from {old_count} colours to {new_count}, so "
                f"colours were lost: {changed / old.codes.size:.0%} of its pixels changed "
                f"(PSNR {_psnr(new):.1f} dB)."
            )
    return notes


def _psnr(art: Art) -> float:
    visible = art.codes < FIXED
    shown = np.zeros((CODE_COUNT, 4), np.uint8)
    shown[:, :3] = to_rgb(np.arange(CODE_COUNT))
    error = np.subtract(shown.take(art.codes, axis=0), art.picture.rgba(), dtype=np.int16)
    error[..., 3] = 0
    error[~visible] = 0
    total = max(int(np.einsum("ijk,ijk->", error, error, dtype=np.int64)), 1)
    return 10 * math.log10(255**2 * 3 * np.count_nonzero(visible) / total)


def _unit_rgb(art: Art) -> Bytes:
    rgba = art.picture.rgba()
    planes = [art._replace(codes=rgba[..., channel].astype(np.uint16)) for channel in range(3)]
    return np.stack([units(plane) for plane in planes], axis=-1).astype(np.uint8)


def _choose(samples: Sequence[tuple[Words, Bytes]], room: int, given: Words) -> tuple[Words, Words]:
    """Choose up to `room` colours to go with those given; return them all, and each code's."""
    totals = np.zeros((4, CODE_COUNT))
    for codes, rgb in samples:
        flat = codes.ravel().astype(np.intp)
        for channel in range(3):
            totals[channel] += np.bincount(flat, rgb[..., channel].ravel(), CODE_COUNT)
        totals[3] += np.bincount(flat, minlength=CODE_COUNT)
    present = np.flatnonzero(totals[3, :FIXED])
    lookup = np.arange(CODE_COUNT, dtype=np.uint16)
    if len(set(present.tolist()) - set(given.tolist())) <= room:
        return present.astype(np.uint16), lookup
    weights = totals[3, present]
    points = (totals[:3, present] / weights).T  # The true mean of each 15-bit colour's pixels.
    fixed = to_rgb(given).astype(np.float64)
    centers = np.concatenate([fixed, _split(points, weights, room)]) if room else fixed
    for round_number in range(_FREE_ROUNDS + _SNAPPED_ROUNDS):
        centers = _means(points, weights, centers, len(fixed))
        if round_number >= _FREE_ROUNDS:
            centers = _snapped(centers)
    colors = to_words(centers.astype(np.uint8))
    lookup[present] = colors[_nearest(points, centers)]
    return colors, lookup


def _split(points: Floats, weights: Floats, count: int) -> Floats:
    """Return the means of up to `count` clusters, always cutting the one with the most error."""

    def cluster(members: NDArray[np.intp]) -> tuple[float, int, int, Floats, NDArray[np.intp]]:
        own, mass = points[members], weights[members, None]
        mean = (own * mass).sum(axis=0) / mass.sum()
        spread = ((own - mean) ** 2 * mass).sum(axis=0)
        return -float(spread.sum()), int(members[0]), int(spread.argmax()), mean, members

    heap = [cluster(np.arange(len(points)))]
    while len(heap) < count and heap[0][0] < -1e-3:
        _, _, axis, mean, members = heapq.heappop(heap)
        low = points[members, axis] <= mean[axis]
        heapq.heappush(heap, cluster(members[low]))
        heapq.heappush(heap, cluster(members[~low]))
    return np.array([mean for _, _, _, mean, _ in heap])


def _nearest(points: Floats, centers: Floats) -> NDArray[np.intp]:
    # In whole quarter levels every sum is exact in float32, so all machines choose alike.
    left = np.ones((len(points), 4), np.float32)
    left[:, :3] = np.rint(points * 4)
    scaled = np.rint(centers * 4)
    right = np.vstack([-2 * scaled.T, (scaled**2).sum(axis=1)]).astype(np.float32)
    # Small blocks stay in the cache, and below the size at which BLAS wakes its threads.
    blocks = [(left[at : at + 256] @ right).argmin(axis=1) for at in range(0, len(left), 256)]
    return np.concatenate(blocks)


def _means(points: Floats, weights: Floats, centers: Floats, fixed: int) -> Floats:
    """Do one round of k-means, holding the first `fixed` centres still."""
    nearest = _nearest(points, centers)
    mass = np.bincount(nearest, weights, len(centers))
    sums = np.stack([np.bincount(nearest, weights * axis, len(centers)) for axis in points.T], 1)
    moved = np.where(mass[:, None] > 0, sums / np.maximum(mass, 1)[:, None], centers)
    moved[:fixed] = centers[:fixed]
    idle = fixed + np.flatnonzero(mass[fixed:] == 0)[: len(points)]
    errors = weights * ((points - centers[nearest]) ** 2).sum(axis=1)
    if len(idle):  # A centre that nothing chose goes where the error is worst.
        moved[idle] = points[np.argsort(-errors, kind="stable")[: len(idle)]]
    return moved


def _snapped(centers: Floats) -> Floats:
    levels = to_rgb(np.arange(32))[:, 0].astype(np.float64)
    snapped: Floats = levels[np.abs(centers[..., None] - levels).argmin(axis=-1)]
    return snapped


def _dithered(art: Art, colors: Words) -> Words:
    """Floyd-Steinberg dithering, which leaves transparent and cycling pixels alone."""
    rgb = art.picture.rgba()[..., :3].copy()
    settled = art.codes >= FIXED
    rgb[settled] = to_rgb(colors[:1])  # A colour with no error, so none spreads from them.
    target = Image.new("P", (1, 1))
    target.putpalette(to_rgb(colors).tobytes())
    chosen = Image.fromarray(rgb).quantize(palette=target, dither=Image.Dither.FLOYDSTEINBERG)
    return np.where(settled, art.codes, colors.take(np.asarray(chosen), mode="clip"))
