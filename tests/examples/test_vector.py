import pytest


@pytest.fixture
def console(play):
    return play("vector", "Siege")


@pytest.fixture
def scout(console, example):
    """Stop the timer, and add a scout 60 pixels out on some bearing."""
    vector = example("vector")
    console.scene.spawner.cancel()
    return lambda bearing: console.scene.enemies.add(
        vector.Enemy(vector.KINDS[0], vector.PICTURES["scout"], bearing, distance=60)
    )


def test_picture(console, golden):
    for _ in range(9):
        console.scene.spawn()
        console.step(frames=14, keys="right")
    console.step(frames=45)
    golden(console.frame(), "vector")


def test_enemies_spawn_on_a_timer(console):
    console.step(frames=160)
    assert len(console.scene.enemies) == 3


@pytest.mark.parametrize(
    ("bearing", "score", "lives"), [(270, 10, 3), (-53, 10, 3), (-51, 0, 2), (90, 0, 2)]
)
def test_the_shield_stops_only_what_it_covers(console, scout, bearing, score, lives):
    scout(bearing)
    console.step(frames=100)
    scene = console.scene
    assert (scene.score, scene.lives, len(scene.enemies)) == (score, lives, 0)


def test_a_late_shield_is_no_use(console, scout):
    scout(0)
    console.step(frames=45)
    console.step(frames=22, keys="right")
    console.step(frames=30)
    assert console.scene.lives == 2


def test_pictures_follow_their_chain(console, scout):
    enemy, sizes = scout(0), []
    for _ in range(3):
        sizes.append(enemy.picture.size)
        console.step(frames=12)
    assert sizes == [6, 5, 6]


def test_an_overrun_base_ends_the_siege_until_enter(console):
    console.step(frames=1200)
    assert (console.scene.lives, len(console.scene.enemies)) == (0, 0)
    console.tap(keys="enter")
    assert console.scene.lives == 3
