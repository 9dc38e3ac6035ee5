import contextlib
import json
import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dsengine as ds
from dsengine.input import InputFrame
from dsengine.input.replay import Replay

VERSION_1 = Path(__file__).parent / "data" / "walk-v1.replay"


class Walk(ds.Scene):
    def __init__(self, speed=2):
        self.speed, self.x, self.events = speed, 0, []

    def start(self):
        self.capture(self.events.append)

    def update(self, pad):
        self.x += self.speed * pad.dx
        if pad.pressed("jump"):
            self.events.append(pad.touch)

    def focus_lost(self):
        self.events.append("away")

    def state_hash(self):
        return self.x


def replay(scene, path=VERSION_1, *, title="Walk", controls=None, **options):
    options = ds.RunOptions(headless=True, replay=path, draw_every=0, **options)
    controls = controls or ds.Controls({"jump": "space"})
    return ds.run(scene, title=title, controls=controls, options=options).console


def test_a_version_1_file_plays():
    console = replay(Walk)
    assert (console.seed, console.frame_count, console.scene.x) == (7, 35, 40)
    assert console.scene.events == [(10, 20), "k", "away"]


def test_recording_a_replay_as_it_plays_gives_the_same_file(tmp_path):
    replay(Walk, record=tmp_path / "again")
    assert json.loads((tmp_path / "again").read_text()) == json.loads(VERSION_1.read_text())


def test_frames_stops_a_replay_early_but_cannot_lengthen_it():
    assert replay(Walk, frames=10).scene.x == 20
    assert replay(Walk, frames=100).frame_count == 35


def test_a_changed_game_says_where_it_diverged():
    with pytest.raises(ds.BadFileError, match="diverged between frames 0 and 30"):
        replay(Walk(speed=3))


def test_a_difference_after_the_last_regular_check_is_found():
    class SlowerLeft(Walk):
        def update(self, pad):
            self.x += {1: 2, 0: 0, -1: -1}[pad.dx]

    with pytest.raises(ds.BadFileError, match="diverged between frames 30 and 35"):
        replay(SlowerLeft)


def test_quitting_before_the_replay_ends_is_a_divergence():
    class Quitter(Walk):
        def start(self):
            self.after(3, self.quit)

    with pytest.raises(ds.BadFileError, match="diverged between frames 0 and 3"):
        replay(Quitter)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"title": "Run"}, "is a replay of 'Walk', not 'Run'"),
        ({"controls": ds.Controls()}, "has other actions"),
        ({"seed": 8}, "has its own seed, 7"),
        ({"record": VERSION_1}, "is named by two options"),
    ],
)
def test_a_replay_that_does_not_fit_is_refused(change, message):
    with pytest.raises(ds.BadFileError, match=message):
        replay(Walk, **change)


def test_a_replay_does_not_change_the_saved_bindings():
    class Rebinder(Walk):
        def start(self):
            self.capture(lambda source: self.console.controls.rebind("jump", source))

    played, later = ds.Controls({"jump": "space"}), ds.Controls({"jump": "space"})
    played.keep("walk")
    replay(Rebinder, controls=played)
    later.keep("walk")
    assert (played.sources("jump"), later.sources("jump")) == (("k",), ("space",))


@pytest.mark.parametrize("failing_frame", [7, 30])
def test_a_run_that_fails_leaves_a_replay_that_fails_alike(tmp_path, failing_frame):
    class Faulty(Walk):
        def start(self):
            self.after(failing_frame, lambda: 1 / 0)

    with pytest.raises(ZeroDivisionError):
        replay(Faulty, record=tmp_path / "crash")
    assert Replay.load(tmp_path / "crash").frames == failing_frame
    with pytest.raises(ZeroDivisionError):
        replay(Faulty, tmp_path / "crash")


inputs = st.builds(
    InputFrame,
    st.tuples(st.sampled_from([0, 1, 1 << 70]), st.integers(0, 2)),
    st.none() | st.tuples(st.integers(0, 255), st.integers(0, 191)),
    st.sampled_from([None, "k", "joy:3"]),
    st.booleans(),
)


@given(frames=st.lists(inputs, max_size=29))
def test_any_input_survives_the_file(tmp_path_factory, frames):
    recording, path = Replay("é", -1, {}, [], 2), tmp_path_factory.getbasetemp() / "any.replay"
    for frame in frames:
        recording.append(frame)
    recording.save(path)
    assert list(Replay.load(path).inputs()) == frames


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version":1', '"version":2', "from a newer dsengine"),
        ("dsengine replay", "other", "is not a replay"),
        ("[25,", "[25000000000000,", "is damaged"),
        ("[10,20]", "[10,192]", "is damaged"),
        ("[16]", "[16,0]", "is damaged"),
        ('"k"', '"nope"', "is damaged"),
        ("}\n", "", "is damaged"),
    ],
)
def test_a_bad_file_is_named(tmp_path, old, new, message):
    path = tmp_path / "bad.replay"
    path.write_text(VERSION_1.read_text().replace(old, new))
    with pytest.raises(ds.BadFileError, match=f"bad.replay: .*{message}"):
        Replay.load(path)


def test_a_file_saved_again_by_an_editor_reads_the_same(tmp_path):
    text = json.dumps(json.loads(VERSION_1.read_text()), indent=2)
    (tmp_path / "edited").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert Replay.load(tmp_path / "edited") == Replay.load(VERSION_1)


def test_a_file_with_any_value_replaced_plays_or_is_refused(tmp_path):
    def places(value):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            if isinstance(value[key], dict | list):
                yield from places(value[key])

    rng, played = random.Random(1), []
    for _ in range(300):
        document = json.loads(VERSION_1.read_text())
        holder, key = rng.choice(list(places(document)))
        holder[key] = rng.choice(
            [None, True, -1, 0, 3, 1.5, 10**30, "", "ab", [], [[]], {}, {"": 1}]
        )
        (tmp_path / "fuzzed").write_text(json.dumps(document))
        with contextlib.suppress(ds.BadFileError):
            played.append(replay(Walk, tmp_path / "fuzzed").frame_count)
    assert 0 < len(played) < 150
