import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer

from skfilm import MultiLabelBinarizer


def test_any_form_of_cell_in_a_column_transformer():
    cells = [
        "Drama|War",
        ["War"],
        '[{"id": 1, "name": "Drama"}]',
        np.nan,
        "['War']",
        np.array(["Drama"]),
    ]
    films = pd.DataFrame({"genres": cells})
    for selector in ("genres", ["genres"]):
        step = ColumnTransformer(
            [("labels", MultiLabelBinarizer(), selector)],
            verbose_feature_names_out=False,
        )
        assert step.fit_transform(films).T.tolist() == [
            [1, 0, 1, 0, 0, 1],
            [1, 1, 0, 0, 1, 0],
        ]
        assert step.get_feature_names_out().tolist() == ["genres_Drama", "genres_War"]


def test_unseen_labels_are_ignored():
    assert MultiLabelBinarizer().fit(["A|B"]).transform(["B|C"]).tolist() == [[0, 1]]


def test_limits_apply_to_each_column():
    films = pd.DataFrame({"genres": ["A|B|C", "A|B", "B"], "cast": ["X", "X|Y", "Z"]})
    assert MultiLabelBinarizer(2).fit(films).classes_.tolist() == ["A", "B", "X"]
    assert MultiLabelBinarizer(0.9).fit(films).classes_.tolist() == ["B"]
    assert MultiLabelBinarizer(max_labels=1).fit(films).classes_.tolist() == ["B", "X"]


def test_commas_split_only_when_asked():
    assert MultiLabelBinarizer().fit(["A, B"]).classes_.tolist() == ["A, B"]
    assert MultiLabelBinarizer(separator=",").fit(["A, B"]).classes_.tolist() == [
        "A",
        "B",
    ]


def test_sparse_round_trip():
    step = MultiLabelBinarizer(sparse_output=True)
    indicators = step.fit_transform([["B", "A"], [], ["C"]])
    assert indicators.format == "csr"
    assert step.inverse_transform(indicators) == [["A", "B"], [], ["C"]]
