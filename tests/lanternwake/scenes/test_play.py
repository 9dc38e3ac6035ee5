import pytest

from lanternwake.saves import BestScores, Entry


def lose_the_game(console, *scores):
    game = console.scene.game
    for diver, score in zip(game.divers, scores, strict=True):
        diver.score, diver.hulls = score, 1
    while game.phase != "over":
        console.lose_hull()
    console.step(40)


@pytest.mark.parametrize(
    "keys", [("right", "space", "z"), ("pad:right", "pad:a", "pad:b"), ("d", "f", "g")]
)
def test_a_lone_diver_swims_chimes_and_darts_with_any_set_of_controls(arcade, keys):
    console = arcade(playing=True)
    console.step(3, keys=keys)
    reef = console.scene.game.reef
    assert (reef.wick.vx, len(reef.chimes)) == (5, 1)
    assert {"chime", "dart"} <= {voice.name for voice in console.audio.log}


def test_two_divers_have_their_own_controls(arcade):
    console = arcade()
    console.press("down", "enter")
    console.lose_hull()
    wick = console.scene.game.divers[1].reef.wick
    assert "Diver 2" in console.words()
    console.step(5, keys="right")
    assert wick.x == 0
    console.step(5, keys="d")
    assert wick.x > 0


@pytest.mark.parametrize("key", ["p", "escape", "pad:start"])
def test_pausing_stops_the_game_and_the_same_key_resumes_it(arcade, key):
    console = arcade(playing=True)
    console.press(key)
    state, picture = console.scene.state_hash(), console.frame()
    console.step(60)
    assert console.scene.state_hash() == state
    assert (console.frame() == picture).all()
    console.press(key)
    assert console.scene.state_hash() != state


def test_losing_focus_pauses(arcade):
    console = arcade(playing=True)
    console.devices.lose_focus()
    console.advance(console.devices.poll())
    assert "Paused" in console.words()


def test_a_game_is_not_thrown_away_without_a_question(arcade):
    console = arcade()
    console.press("enter", "pad:start", "pad:up", "pad:a")
    assert "End this game?" in console.words()
    console.press("pad:a")
    assert "Paused" in console.words()
    console.press("pad:up", "pad:a", "pad:down", "pad:a")
    assert console.showing == "Title"


@pytest.mark.parametrize("phase", ["forming", "diving", "wrecked", "won"])
def test_a_visit_to_the_settings_leaves_a_paused_game_as_it_was(arcade, phase):
    console = arcade(playing=True, autopilot=True, wave=3)
    game = console.scene.game
    game.reef.air = 1 if phase == "wrecked" else game.reef.air
    console.step_until(lambda: game.phase == phase)
    console.press("p")
    console.step(20)
    state = game.state_hash()
    console.press("down", "enter", "escape")
    console.step(20)
    assert (console.scene.state_hash(), "Paused" in console.words()) == (state, True)
    console.press("enter")
    console.step(300)
    assert game.state_hash() != state


def test_each_diver_signs_the_table_with_a_pad_and_it_is_saved_at_once(arcade):
    console = arcade(ranked=True, scores=BestScores())
    console.press("down", "enter")
    lose_the_game(console, 500, 700)
    console.press("pad:up", "pad:a", "pad:a", "pad:up", "pad:up", "pad:a")
    assert BestScores().entries == [("BAC", 500, 1)]
    console.press("pad:a")
    console.step(40)
    console.press("pad:a", "pad:a", "pad:a", "pad:a")
    assert BestScores().entries == [("AAA", 700, 1), ("BAC", 500, 1)]
    assert console.showing == "Title"


def test_closing_the_window_at_the_initials_keeps_the_score(arcade):
    console = arcade(ranked=True, scores=BestScores())
    console.press("enter")
    lose_the_game(console, 500)
    console.scene.leave()
    assert BestScores().best == 500


@pytest.mark.parametrize(("ranked", "score"), [(False, 5000), (True, 1000)])
def test_an_unranked_game_or_a_low_score_is_not_asked_for_initials(arcade, ranked, score):
    scores = BestScores("[]")
    for _ in range(8):
        scores.add(Entry("TOP", 1000, 1))
    console = arcade(ranked=ranked, scores=scores)
    console.press("enter")
    lose_the_game(console, score)
    assert console.showing == "Title"


def test_initials_can_be_entered_with_the_mouse(arcade):
    console = arcade(ranked=True, scores=BestScores())
    console.press("enter")
    lose_the_game(console, 500)
    for point in ((97, 78), (161, 126), (128, 170)):
        console.tap(touch=point)
    assert BestScores().entries == [("BA-", 500, 1)]


def test_a_diver_who_is_out_is_told_so_while_the_other_plays_on(arcade):
    console = arcade()
    console.press("down", "enter")
    game = console.scene.game
    game.diver.hulls = game.reef.air = 1
    console.step_until(lambda: game.phase == "wrecked")
    assert "Diver 1 is out" in console.words()


@pytest.mark.parametrize(("ranked", "best"), [(True, "700"), (False, "0")])
def test_only_a_ranked_game_raises_the_best_score_on_show(arcade, ranked, best):
    console = arcade(playing=True, ranked=ranked)
    console.scene.game.diver.score = 700
    console.step(4)
    assert console.words("top").split()[:4] == ["700", "WAVE", "1", best]


def test_f3_in_mid_game_opens_the_controls_and_comes_back_paused(arcade):
    console = arcade(playing=True)
    state = console.scene.state_hash()
    console.press("f3")
    assert console.showing == "ControlsPage"
    console.press("escape")
    console.step(20)
    assert (console.scene.state_hash(), "Paused" in console.words()) == (state, True)
