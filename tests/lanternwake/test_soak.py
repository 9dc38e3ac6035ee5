"""The whole game under the autopilot and random keys. LANTERNWAKE_SOAK sets the frames."""

import gc
import os
import weakref

import dsengine as ds
from lanternwake.rules import Autopilot

FRAMES = int(os.environ.get("LANTERNWAKE_SOAK", 20_000))
SPELL = 2000
LONGEST_WAVE = 4 * 60 * 60
KEYS = ("left", "right", "up", "down", "space", "z", "x", "w", "a", "s", "d", "f", "g", "h")
MENU_KEYS = ("enter", "escape", "p", "f3", "pad:a", "pad:b")


def buttons(helm):
    wanted = {
        "swim_left": helm.dx < 0,
        "swim_right": helm.dx > 0,
        "swim_up": helm.dy < 0,
        "swim_down": helm.dy > 0,
        "chime": helm.chime,
        "dart": helm.dart,
        "flare": helm.flare,
    }
    return [action for action, held in wanted.items() if held]


def test_a_long_mixed_session_raises_nothing_leaks_nothing_and_never_sticks(arcade):
    console, pilot, random = arcade(ranked=True), Autopilot(), ds.Random(5)
    reefs, keys, waves_won = weakref.WeakSet(), [], set()
    for frame in range(FRAMES):
        scene = console.scene
        playing = console.showing == "Play" and not scene.paused
        if frame % SPELL == 0:
            console.cabinet.wave = random.randint(1, min(1 + frame // SPELL, 25))
        if playing and frame % SPELL < 0.85 * SPELL:
            game = scene.game
            console.step(hold={game.diver.number: buttons(pilot.steer(game.reef))})
            assert game.reef.frames < LONGEST_WAVE
            reefs.add(game.reef)
            if game.phase == "won":
                waves_won.add(game.reef.wave.number)
        else:
            if frame % 6 == 0:
                keys = [random.choice(KEYS) for _ in range(random.randint(0, 2))]
                keys += [random.choice(MENU_KEYS)] * random.chance(0.02 if playing else 0.4)
            console.step(keys=keys)
            console.finished = False  # Quit was chosen, but there is more to do.
        if frame % 25 == 0:
            console.render()
            for stats in (console.top.stats, console.bottom.stats):
                assert stats.dropped == 0
                assert stats.sprites < 400
    gc.collect()
    assert len(reefs) <= 4  # Two divers in this game, and two in the one before.
    assert waves_won
