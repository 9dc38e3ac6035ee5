import json

import pytest

from lanternwake.saves import BestScores, Entry, Settings


def write(kind, text):
    path = kind().store.path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def test_version_1_files_open():
    write(BestScores, '{"version": 1, "data": [["ABC", 900, 2], ["X.9", 4100, 3]]}')
    write(Settings, '{"version": 1, "data": {"volume": 3, "music": 0, "mute": 1, "flashes": 0}}')
    assert BestScores().entries == [("X.9", 4100, 3), ("ABC", 900, 2)]
    assert Settings().values == {"volume": 3, "music": 0, "mute": 1, "flashes": 0}


def test_the_best_eight_are_kept_and_a_tie_goes_to_the_earlier():
    scores = BestScores()
    for score in (5, 1, 9, 3, 7, 2, 8, 4, 6):
        scores.add(Entry("OLD", score, 1))
    scores.add(Entry("NEW", 9, 1))
    assert [entry.score for entry in scores.entries] == [9, 9, 8, 7, 6, 5, 4, 3]
    assert scores.entries[0].initials == "OLD"
    assert (scores.qualifies(3), scores.qualifies(4)) == (False, True)


def test_two_running_copies_lose_no_score():
    one, other = BestScores(), BestScores()
    one.add(Entry("ONE", 100, 1))
    other.add(Entry("TWO", 200, 1))
    assert [entry.initials for entry in BestScores().entries] == ["TWO", "ONE"]


@pytest.mark.parametrize(
    ("kind", "data"),
    [
        *((BestScores, rows) for rows in ({}, [1], [["AB", 1, 1]], [["ABC", "1", 1]], ["ABC"])),
        *((BestScores, [["ABC", score, 1]]) for score in (-1, 1.5, True, 10**40)),
        *((Settings, values) for values in ([], {"volume": 11}, {"flashes": None}, {"mute": "1"})),
    ],
)
def test_a_damaged_file_is_set_aside_and_the_player_is_told(kind, data):
    text = json.dumps({"version": 1, "data": data})
    path = write(kind, text)
    assert "damaged" in kind().store.notice
    assert path.with_suffix(".damaged-1.json").read_text() == text
