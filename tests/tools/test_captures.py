import numpy as np
import pytest
from PIL import Image, ImageSequence

from dsengine.tools.captures import RecentFrames, capture_stems, save_gif


def frame_of(fives):
    """As the hardware shows 5-bit channels: doubled to 6 bits, and those widened to 8."""
    sixes = np.broadcast_to(fives, (384, 256, 3)).astype(np.uint8) * 2
    frame = np.full((384, 256, 4), 255, np.uint8)
    frame[..., :3] = sixes << 2 | sixes >> 4
    return frame


def speckled(colors, seed=0):
    rng = np.random.default_rng(seed)
    return frame_of(rng.integers(32, size=(colors, 3))[rng.integers(colors, size=(384, 256))])


def gif_of(recent, path):
    save_gif(path, recent.take())
    with Image.open(path) as gif:
        return [
            (np.asarray(it.convert("RGB")), it.info["duration"])
            for it in ImageSequence.Iterator(gif)
        ]


def test_frames_of_up_to_256_colours_come_out_exactly(tmp_path):
    frames, recent = [speckled(256, seed) for seed in range(3)], RecentFrames()
    frames += [frames[-1], np.vstack([frames[-1][:100], frames[0][100:103], frames[-1][103:]])]
    for index, frame in enumerate(frames):
        recent.offer(frame, 3 * index)
    for frame, (shown, milliseconds) in zip(
        frames, gif_of(recent, tmp_path / "a.gif"), strict=True
    ):
        assert np.array_equal(shown, frame[..., :3])
        assert milliseconds == 50


def test_frames_of_more_colours_come_out_close(tmp_path):
    frame, recent = speckled(400), RecentFrames()
    recent.offer(frame, 0)
    [(shown, _)] = gif_of(recent, tmp_path / "a.gif")
    assert np.abs(shown.astype(int) - frame[..., :3]).mean() < 5


@pytest.mark.parametrize("drawn_every", [1, 2, 5])
def test_the_gif_keeps_the_games_time_however_often_it_was_drawn(tmp_path, drawn_every):
    recent = RecentFrames()
    for count in range(100, 161, drawn_every):
        recent.offer(frame_of(count % 32), count)
    assert sum(milliseconds for _, milliseconds in gif_of(recent, tmp_path / "a.gif")) == 1050


def test_only_the_last_eight_seconds_are_kept(tmp_path):
    recent = RecentFrames()
    for count in range(0, 600, 3):
        recent.offer(frame_of((count // 30, 0, 0)), count)
    reds = [shown[-1, -1, 0] >> 3 for shown, _ in gif_of(recent, tmp_path / "a.gif")]
    assert reds == [red for red in range(4, 20) for _ in range(10)]


@pytest.mark.parametrize(("title", "start"), [("../My: Game!", "my-game-2"), ("???", "game-2")])
def test_a_title_cannot_lead_out_of_the_folder(tmp_path, title, start):
    stem = next(capture_stems(tmp_path, title))
    assert stem.parent == tmp_path
    assert stem.name.startswith(start)
