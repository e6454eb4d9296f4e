"""The scikit-learn checks that an estimator is expected to fail, and why."""

_REPEATED_ROWS = (
    "A repeated row falls in other mini-batches than a weighted one, and float32 sums "
    "differ by more than the check's 1e-7."
)
_KERAS = {
    "check_estimator_tags_renamed": "scikeras's own class still defines _more_tags.",
    "check_sample_weight_equivalence_on_dense_data": _REPEATED_ROWS,
    "check_sample_weight_equivalence_on_sparse_data": _REPEATED_ROWS,
}

# {estimator's class name: {check's name: reason}}
EXPECTED_FAILURES = {
    "Autoencoder": _KERAS,
    "KerasDenseClassifier": _KERAS,
    "KerasDenseRegressor": _KERAS,
}
