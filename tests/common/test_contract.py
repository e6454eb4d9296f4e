"""What every estimator and system promises, whatever its input."""

import copy
import inspect
import io
import pickle
import random
from contextlib import suppress

import joblib
import numpy as np
import pandas as pd
import polars as pl
import pytest
import sklearn
from scipy import sparse
from sklearn.base import BaseEstimator, clone
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

import skfilm
from skfilm.table._schema import LIST_COLUMNS
from tests.common.cases import all_cases
from tests.common.outputs import assert_same, output, take


@pytest.fixture(
    scope="module",
    params=[
        pytest.param(
            case,
            id=case.name,
            marks=[pytest.mark.xdist_group(case.name), *[pytest.mark.slow] * case.slow],
        )
        for case in all_cases()
    ],
)
def case(request):
    return request.param


@pytest.fixture(scope="module")
def data(case, tmp_path_factory):
    return case.data(tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="module")
def fitted(case, data):
    return case.make().fit(*data)


@pytest.fixture(scope="module")
def expected(fitted, data):
    return output(fitted, data[0])


def test_every_public_estimator_and_system_has_a_case():
    public = {
        name
        for name in skfilm.__all__
        if name.startswith("make_")
        or (name[0].isupper() and issubclass(getattr(skfilm, name), BaseEstimator))
    }
    assert public == {case.public_name for case in all_cases()}


def test_parameters_after_the_first_are_keyword_only(case):
    signature = inspect.signature(getattr(skfilm, case.public_name))
    later = list(signature.parameters.values())[1:]
    assert [p.name for p in later if p.kind != p.KEYWORD_ONLY] == []


def test_unfitted_use_is_an_error(case, data):
    estimator = case.make()
    if sklearn.utils.get_tags(estimator).requires_fit:
        with pytest.raises(NotFittedError):
            output(estimator, data[0])
    else:
        assert len(output(estimator, data[0])) == len(data[0])


def test_a_clone_refits_alike_silently_and_changes_nothing(
    case, data, fitted, expected, capfd
):
    X, y = copy.deepcopy(data)
    if isinstance(X, pd.DataFrame | pd.Series):
        X.index = ["same label"] * len(X)
    states = random.getstate(), np.random.get_state(), np.geterr()  # noqa: NPY002
    before = repr(states), pickle.dumps(copy.deepcopy((X, y)))
    capfd.readouterr()

    assert_same(output(clone(fitted).fit(X, y), X), expected, case.tolerance)

    assert capfd.readouterr() == ("", "")
    states = random.getstate(), np.random.get_state(), np.geterr()  # noqa: NPY002
    assert repr(states) == before[0]
    np.testing.assert_equal(_cells((X, y)), _cells(pickle.loads(before[1])))


def _cells(data):
    return [str(np.asarray(part, dtype=object).tolist()) for part in data]


def test_saving_keeps_the_results(case, data, fitted, expected, tmp_path):
    skfilm.save(fitted, tmp_path / "model")
    restored = skfilm.load(tmp_path / "model")
    assert_same(output(restored, data[0]), expected, case.tolerance)


def test_every_estimator_inside_is_public(fitted):
    private = set()

    class Inspector(pickle.Pickler):
        def reducer_override(self, value):
            kind = type(value)
            is_ours = kind.__module__.startswith("skfilm.")
            if (
                is_ours
                and isinstance(value, BaseEstimator)
                and kind.__name__ not in skfilm.__all__
            ):
                private.add(kind)
            return NotImplemented

    Inspector(io.BytesIO()).dump(fitted)
    assert private == set()


def test_a_row_does_not_depend_on_its_batch(case, data, fitted, expected):
    X = data[0]
    for rows in ([len(expected) - 1], [7, 2, 2, 5]):
        assert_same(output(fitted, take(X, rows)), expected[rows], case.tolerance)


def test_tables_work_in_any_form(case, data, fitted, expected):
    X = data[0]
    if isinstance(X, pd.Series):
        assert_same(output(fitted, X.to_frame()), expected, case.tolerance)
        X = X.to_frame()
    if not isinstance(X, pd.DataFrame):
        pytest.skip("takes no table")
    joined = X.assign(**{c: X[c].str.join("|") for c in LIST_COLUMNS if c in X})
    text = [c for c in joined if joined[c].dtype in ("str", object)]
    for dtype in (object, "string[python]", "category"):
        retyped = joined.astype(dict.fromkeys(text, dtype))
        assert_same(output(fitted, retyped), expected, case.tolerance)


def test_unseen_names_and_words_get_a_finite_result(data, fitted, expected):
    X = data[0].to_frame() if isinstance(data[0], pd.Series) else data[0]
    named = [c for c in (*LIST_COLUMNS, "synopsis") if c in getattr(X, "columns", [])]
    if not named or expected.dtype.kind != "f":
        pytest.skip("turns no names into numbers")
    for cell in ("Zyzzyva", None):
        result = output(fitted, X.iloc[:3].assign(**dict.fromkeys(named, cell)))
        assert result.shape == expected[:3].shape
        assert np.isfinite(result).all()


def test_set_output_names_the_columns(data, fitted, expected):
    if hasattr(fitted, "predict") or expected.ndim == 1:
        pytest.skip("returns no matrix")
    if sparse.issparse(fitted.transform(data[0])):
        pytest.skip("a frame can't hold a sparse matrix")
    framed = copy.deepcopy(fitted).set_output(transform="pandas").transform(data[0])
    assert list(framed.columns) == list(fitted.get_feature_names_out())
    assert framed.shape == expected.shape
    if isinstance(data[0], pd.DataFrame | pd.Series):
        assert framed.index.equals(data[0].index)


def test_works_in_a_cached_pipeline_with_routing(case, data, expected, tmp_path):
    estimator = case.make()
    steps = [("step", estimator)]
    if not hasattr(estimator, "predict"):
        # A pipeline caches every step but its last.
        steps.append(("last", FunctionTransformer().fit(None)))
    elif isinstance(estimator, Pipeline):
        steps = estimator.steps
    with sklearn.config_context(enable_metadata_routing=True):
        pipeline = Pipeline(steps, memory=joblib.Memory(tmp_path, verbose=0))
        result = output(pipeline.fit(*data), data[0])
    assert_same(result, expected, case.tolerance)


@pytest.mark.parametrize("container", ["pandas", "polars"])
def test_a_model_predicts_alike_under_set_output(case, data, expected, container):
    model = case.make()
    if not hasattr(model, "predict"):
        pytest.skip("is no model")
    if container == "polars":
        if not isinstance(model, Pipeline):
            pytest.skip("has no steps")
        model.set_output(transform=container)
    # One fit tries the method, and the other the global setting.
    with sklearn.config_context(
        transform_output="pandas" if container == "pandas" else "default"
    ):
        assert_same(output(model.fit(*data), data[0]), expected, case.tolerance)


def test_polars_tables_work(case, data, expected):
    X, y = data
    if not isinstance(X, pd.DataFrame | pd.Series):
        pytest.skip("takes no table")
    X = pl.from_pandas(X)
    y = pl.from_pandas(y) if isinstance(y, pd.Series) else y
    result = output(case.make().fit(X, y), X)
    assert_same(result, expected, case.tolerance)


class Interrupting:
    """Input at which the user presses Ctrl-C, however it is read."""

    def interrupt(self, *arguments, **options):
        raise KeyboardInterrupt

    __len__ = __iter__ = __array__ = __getitem__ = interrupt


@pytest.mark.parametrize("part", ["X", "y"])
def test_an_interrupted_refit_leaves_no_mixed_model(case, data, fitted, expected, part):
    X, y = data
    model, half = copy.deepcopy(fitted), list(range(len(expected) // 2))
    arguments = (Interrupting(), y) if part == "X" else (take(X, half), Interrupting())
    try:
        model.fit(*arguments)
    except (KeyboardInterrupt, TypeError, ValueError):
        pass
    else:
        pytest.skip(f"reads no {part} in fit")
    with suppress(NotFittedError):
        assert_same(output(model, X), expected, case.tolerance)


def test_a_system_learns_nothing_from_the_target_of_a_weightless_row(case, data):
    X, y = data
    if not case.name.startswith("make_") or y is None:
        pytest.skip("is no system with a target")
    y = np.asarray(y)
    weights = (np.arange(len(y)) % 7 > 0).astype(float)
    changed = y.copy()
    changed[weights == 0] = np.roll(y, 1, axis=0)[weights == 0]
    with sklearn.config_context(enable_metadata_routing=True):
        first, second = (
            output(case.make().fit(X, target, sample_weight=weights), X)
            for target in (y, changed)
        )
    assert_same(first, second, case.tolerance)
