"""scikit-learn's own checks, on each estimator that takes a numeric matrix."""

import pytest
from sklearn.utils import get_tags
from sklearn.utils.estimator_checks import (
    check_get_params_invariance,
    check_no_attributes_set_in_init,
    check_parameters_default_constructible,
    check_set_params,
    parametrize_with_checks,
)

from tests.common.cases import all_cases
from tests.common.expected_failures import EXPECTED_FAILURES

ESTIMATORS = [
    case.make()
    for case in all_cases()
    if case.name == case.public_name and not case.name.startswith("make_")
]
NUMERIC = [each for each in ESTIMATORS if get_tags(each).input_tags.two_d_array]


@parametrize_with_checks(
    NUMERIC,
    expected_failed_checks=lambda each: EXPECTED_FAILURES.get(type(each).__name__, {}),
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


# The suite above skips even these for estimators that take tables, text or pictures.
@pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda each: type(each).__name__)
def test_parameters_follow_the_conventions(estimator):
    for check in (
        check_get_params_invariance,
        check_no_attributes_set_in_init,
        check_parameters_default_constructible,
        check_set_params,
    ):
        check(type(estimator).__name__, estimator)
