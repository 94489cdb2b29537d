import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from facemetry.learning.folds import deal_folds, permuted_rows

VISITS = st.lists(st.integers(1, 3), min_size=10, max_size=40)


@given(VISITS, st.integers(2, 5))
def test_visits_stay_together_and_every_fold_gets_both_classes(visits, count):
    people = np.repeat(np.arange(len(visits)), visits)
    y = (people < 5).astype(float)
    folds = deal_folds(people, y, count, np.random.default_rng(0))
    assert len(set(zip(people, folds, strict=True))) == len(visits)
    assert len(set(zip(y, folds, strict=True))) == 2 * count


def test_repeats_differ_even_where_no_two_participants_tie():
    people = np.arange(20)
    first, second = (deal_folds(people, people / 7, 4, np.random.default_rng(n)) for n in (0, 1))
    assert len(set(zip(first, second, strict=True))) > 4


@given(VISITS)
def test_labels_are_swapped_between_whole_participants(visits):
    people = np.repeat(np.arange(len(visits)), visits)
    for y in (people % 2, np.arange(len(people))):
        givers = people[permuted_rows(people, y, np.random.default_rng(0))]
        assert len(set(zip(people, givers, strict=True))) == len(set(givers)) == len(visits)
