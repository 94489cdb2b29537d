import numpy as np
import pytest
from sklearn.linear_model import Lasso, LogisticRegression, Ridge
from sklearn.utils.estimator_checks import estimator_checks_generator
from statsmodels.miscmodels.ordinal_model import OrderedModel

import facemetry
from facemetry.learning.blocks import FeatureBlock
from facemetry.learning.boosting import GentleBoost
from facemetry.learning.design import make_selector
from facemetry.learning.models import CLASSIFIERS, REGRESSORS, Fit, make_model, thesis_grid
from facemetry.learning.ordinal import OrdinalRegression
from facemetry.learning.oversampling import Oversampled, oversampled_rows
from facemetry.learning.scaling import Prefilter, UnitNorm
from facemetry.learning.stability import RandomizedLasso, RandomizedLogisticRegression

ESTIMATORS = [
    FeatureBlock(),
    Prefilter(),
    UnitNorm(),
    RandomizedLasso(n_resampling=5),
    RandomizedLogisticRegression(n_resampling=5),
    Oversampled(Ridge(0.01)),
    OrdinalRegression(),
    GentleBoost(10),
]


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda own: type(own).__name__)
@pytest.mark.filterwarnings("ignore:No features were selected")
def test_it_passes_the_checks_of_scikit_learn(estimator):
    # That one check needs SciPy's array API switched on, and we take NumPy arrays only.
    checks = [c for c in estimator_checks_generator(estimator) if "array_api" not in str(c[1])]
    for instance, check in checks:
        check(instance)
    assert len(checks) > 30


def problem(alike, rows=40, columns=300):
    random = np.random.default_rng(1)
    table = random.normal(size=(rows, columns))
    table += alike * random.normal(size=(rows, 5)) @ random.normal(size=(5, columns))
    table -= table.mean(0)
    table /= np.linalg.norm(table, axis=0)
    return table, 6 * table[:, :3].sum(1) + random.normal(0, 0.5, rows)


@pytest.mark.parametrize("alike", [0, 2])
@pytest.mark.parametrize("strength", [0.01, 0.001, 3, 20])
def test_selection_equals_a_loop_over_scikit_learn(alike, strength):
    table, y = problem(alike)
    if strength < 1:
        selector, peer = RandomizedLasso(strength), Lasso(strength, tol=1e-10, max_iter=10**6)
    else:
        selector, y = RandomizedLogisticRegression(strength), y > 0.3
        peer = LogisticRegression(
            C=strength, l1_ratio=1, solver="liblinear", tol=1e-9, max_iter=10**4
        ).set_params(intercept_scaling=1000, random_state=0)
    selector.set_params(n_resampling=10, random_state=0).fit(table, y)
    counts = sum(
        peer.fit(table[rows] * np.where(weak, 0.5, 1), y[rows]).coef_.ravel() != 0
        for rows, weak in zip(*next(selector.resamples(*table.shape)), strict=True)
    )
    assert np.abs(10 * selector.scores_ - counts).sum() <= 0.02 * counts.sum() + 0.01
    assert counts.sum() > 10


def test_selection_copes_with_copied_columns_and_a_near_perfect_fit():
    table, y = problem(0, columns=100)
    scores = RandomizedLasso(1e-6, random_state=0).fit(np.tile(table, 3), y).scores_
    assert scores.reshape(3, -1).sum(0)[:3].min() > 0.9
    assert scores.sum() <= 30  # The rows of one resample.


def test_l1_svc_keeps_what_matters():
    table, y = problem(0)
    assert make_selector("l1svc_0.1", 0, 0).fit(6 * table, y > 0).get_support()[:3].any()


def test_ordinal_regression_without_a_penalty_is_that_of_statsmodels():
    table, y = problem(0, rows=200, columns=3)
    grades = np.digitize(y, (-0.6, 0, 0.5)) + 1
    ours = OrdinalRegression(alpha=0).fit(14 * table, grades)
    theirs = OrderedModel(grades, 14 * table, distr="logit").fit(method="bfgs", disp=False)
    np.testing.assert_allclose(ours.predict_proba(14 * table), theirs.predict(), atol=1e-3)


def test_the_prefilter_learns_from_training_rows_alone():
    train = np.array([[1, 0.1, 7, np.nan], [3, 0.2, 7, np.nan], [np.nan, 0.3, 7, 1]])
    fitted = Prefilter(0.0475).fit(train)
    assert fitted.transform([[4, 0, 0, 0], [np.nan] * 4, [1e6, 0, 0, 0]]).tolist() == [
        [2],
        [0],
        [5],
    ]


def test_oversampling_keeps_every_row_and_evens_the_grades():
    y = np.array([4] * 9 + [3] * 3 + [1])
    rows = oversampled_rows(y, 0)
    assert (set(rows), np.bincount(y[rows]).tolist()) == (set(range(13)), [0, 9, 0, 9, 9])


@pytest.mark.parametrize(
    ("group", "dimension", "task", "count"),
    [
        # 36 of the 741 pairs lie on the contour, and so do 8 sided points and the chin.
        ("distance", "2D+3D", None, 705 * 7 * 2 * 7),
        ("triangle", "3D", "frown", 43 * 7),
        ("motion", "2D", None, (21 * 6 + 9 * 2) * 7),
        ("motion", "3D", None, 0),
        ("subtraction", "2D", None, 210),
        ("asymmetry", "3D", "frown", 705 + 43 + 1 + 3),
    ],
)
def test_blocks_of_the_thesis_features(group, dimension, task, count):

    block = FeatureBlock(group, dimension, task, facemetry.feature_labels()).fit(
        np.zeros((1, 78_584))
    )
    assert block.get_support().sum() == count


@pytest.mark.parametrize("model", [*CLASSIFIERS, *REGRESSORS, "ordinal"])
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_plain_predictors_give_the_scores_of_every_setting(model):
    table, y = problem(0, columns=4)
    table = (6 * table).astype(np.float32).astype(float)
    y = (y > 0).astype(int) if model in CLASSIFIERS else np.digitize(y, (-1, 0, 1)) + 1
    for fit in Fit.each(model, thesis_grid(model), table[:30], y[:30], 0):
        np.testing.assert_allclose(
            fit.predictor().scores(table[30:]), fit.scores(table[30:]), atol=1e-6
        )


def test_a_grown_forest_is_the_forest_of_its_size():
    table, y = problem(0, columns=4)
    y = (y > 0).astype(int)
    *_, grown = Fit.each("forest", settings := thesis_grid("forest")[:3], table[:30], y[:30], 5)
    fresh = make_model("forest", settings[-1], 5).fit(table[:30], y[:30])
    np.testing.assert_array_equal(grown.scores(table), fresh.predict_proba(table)[:, 1])


def test_gentle_boost_takes_the_published_steps():
    table, y = np.array([[0.0], [0], [0], [0], [1], [1]]), np.array([0, 0, 0, 1, 1, 1])
    # The first stump has the means of ±1. The second has them under the weights exp(-y F).
    second = (np.exp(0.5) - 3 * np.exp(-0.5)) / (np.exp(0.5) + 3 * np.exp(-0.5))
    found = GentleBoost(2).fit(table, y).decision_function([[0], [1]])
    assert found == pytest.approx([-0.5 + second, 2])
    assert GentleBoost(30).fit(table, y).predict_proba([[0]])[0, 1] == pytest.approx(0.25, abs=1e-3)
