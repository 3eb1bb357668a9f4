from math import comb

import pytest

from skirmishlang.analysis.statistics import chance_of_split, paired_interval, wilson_interval


@pytest.mark.parametrize(("count", "total"), [(0, 20), (1, 29), (81, 263), (20, 20)])
def test_each_end_of_a_wilson_interval_is_where_the_count_becomes_surprising(count, total):
    low, high = wilson_interval(count, total)
    assert 0 <= low <= count / total <= high <= 1
    for share in {low, high} - {0, 1}:
        spread = (total * share * (1 - share)) ** 0.5
        assert abs(count - total * share) / spread == pytest.approx(1.959964)


@pytest.mark.parametrize(("one", "other"), [(0, 0), (0, 6), (5, 5), (3, 11), (700, 610)])
def test_the_chance_of_a_split_is_that_of_plain_counting(one, other):
    total = one + other
    ways = sum(comb(total, n) for n in range(total + 1) if abs(2 * n - total) >= abs(one - other))
    assert chance_of_split(one, other) == pytest.approx(ways / 2**total)


def test_a_paired_interval_covers_the_true_change_about_19_times_in_20():
    pairs, up, down = 60, 0.2, 0.1
    covered = sum(
        comb(pairs, gained)
        * comb(pairs - gained, lost)
        * up**gained
        * down**lost
        * (1 - up - down) ** (pairs - gained - lost)
        for gained in range(pairs + 1)
        for lost in range(pairs - gained + 1)
        if (ends := paired_interval(gained, lost, pairs))[0] <= up - down <= ends[1]
    )
    assert covered == pytest.approx(0.95, abs=0.01)
