"""The scikit-learn checks that an estimator is expected to fail, and why."""

# {estimator's class name: {check's name: reason}}
EXPECTED_FAILURES = {}
