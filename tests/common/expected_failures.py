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
_NOT_INDICATORS = (
    "The check's y holds classes, and this estimator takes only indicators."
)
_TWO_COLUMNS = (
    "The check expects two probabilities for one label; there is one a label."
)
_INDICATORS_ONLY = dict.fromkeys(
    [
        "check_estimators_dtypes",
        "check_classifier_data_not_an_array",
        "check_classifiers_one_label",
        "check_classifiers_one_label_sample_weights",
        "check_classifiers_classes",
        "check_classifiers_train",
        "check_classifiers_regression_target",
        "check_classifier_not_supporting_multiclass",
        "check_fit2d_1feature",
        "check_sample_weights_pandas_series",
        "check_sample_weights_not_an_array",
        "check_sample_weights_shape",
        "check_sample_weights_not_overwritten",
    ],
    _NOT_INDICATORS,
)

# {estimator's class name: {check's name: reason}}
EXPECTED_FAILURES = {
    "Autoencoder": _KERAS,
    "GenreBlender": {
        **_INDICATORS_ONLY,
        "check_sample_weight_equivalence_on_dense_data": _REPEATED_ROWS,
    },
    "GenreScores": dict.fromkeys(
        ["check_transformer_general", "check_transformer_data_not_an_array"],
        "As with TargetEncoder, fit_transform is out of fold, and transform is not.",
    ),
    "KerasDenseClassifier": _KERAS,
    "KerasDenseRegressor": _KERAS,
    "MultiLabelThresholdClassifier": {
        **_INDICATORS_ONLY,
        "check_complex_data": _NOT_INDICATORS,
        "check_estimator_sparse_array": _TWO_COLUMNS,
        "check_estimator_sparse_matrix": _TWO_COLUMNS,
        "check_classifier_multioutput": "The check assumes a cut-off of 0.5.",
    },
    "TreeKernelRegressor": {
        "check_sample_weight_equivalence_on_dense_data": (
            "LightGBM counts rows, not weights, in its leaves and bins."
        )
    },
}
