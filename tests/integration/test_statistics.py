import numpy as np
import pytest

from facemetry.stats.agreement import alpha_of_ratings

pytestmark = pytest.mark.integration


def test_alpha_is_that_of_the_krippendorff_package():
    import krippendorff

    random = np.random.default_rng(0)
    many = (
        (random.integers(1, 5, (60, 1)) + random.integers(-1, 2, (60, 4))).clip(1, 4).astype(float)
    )
    many[random.random(many.shape) < 0.3] = np.nan
    few = np.array([[1, 1, 2], [2, 2, 2], [4, 3, np.nan], [4, 4, 4], [3, 1, 3]])
    for ratings in (many, few):
        theirs = krippendorff.alpha(ratings.T, level_of_measurement="ordinal")
        assert alpha_of_ratings(ratings, np.arange(len(ratings)))[0] == pytest.approx(theirs)
