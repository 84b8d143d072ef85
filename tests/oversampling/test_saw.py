import moabridge as mb
from tests.oversampling.rows import chunks_of, made_by_chunk, stream_of

ROWS = chunks_of([(9,), (1,)], [(8,), (3,)], [], [(10,)])


def copies(**options):
    made = made_by_chunk(mb.SAW(20, placement="after", **options), stream_of(ROWS))
    return [rows[:, 0].tolist() for rows in made]


def test_the_nearer_half_of_the_earlier_real_rows_is_repeated():
    assert copies() == [[], [9], [], [9, 8]]


def test_rows_past_the_age_limit_are_forgotten():
    assert copies(max_age=2) == [[], [9], [], [8]]
    assert copies(max_age=1) == [[], [9], [], []]


def test_nearest_sets_the_share():
    assert copies(nearest=1)[-1] == [9, 8, 3, 1]
