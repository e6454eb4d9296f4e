"""From the objects of format 0, which skfilm 0.1 pickled, to today's."""

import importlib
import inspect
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import sklearn
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

import skfilm
from skfilm._fitted import steps_of
from skfilm._fitting import weight_parameter
from skfilm.compose._rating_scale import RatingScale
from skfilm.datasets._prices import load_us_prices
from skfilm.systems._branches import MAKERS, TIME, dated_credits, dated_makers
from skfilm.table._known_names import KnownNames
from skfilm.table._names import name_key
from skfilm.table._present import Present
from skfilm.table._schema import LIST_COLUMNS
from skfilm.table._words import as_texts

State = dict[str, Any]


class _Discarded:
    """Part of a model that is refitted, so that nothing in it is needed."""


class _OldPresent:
    """Becomes a `Present` as it is read."""

    def __setstate__(self, state: State) -> None:
        self.__class__ = Present  # type: ignore[assignment]
        vars(self).update(vars(Present(*state["columns"])))


# What has taken the place of each name that is not public under its old one.
_SUCCESSORS: dict[str, Any] = {
    "Shares": "skfilm:NameWeights",
    "Steps": "skfilm:QuantileIndicators",
    "MeanRatingRegressor": "skfilm:FilmRegressor",
    "FeaturesAndSynopsis": "skfilm:FilmFeatures",
    "Tokenizer": "skfilm.table._words:Tokenizer",
    "_Weights": "skfilm.learners._genre_blender:_Weights",
    "_Network": "skfilm.image._keras_encoder:KerasEncoder",
    "Present": _OldPresent,
    "SparseInside": Pipeline,
    "HashedWords": FunctionTransformer,
    "dated_credits": dated_credits,
    "dated_makers": dated_makers,
    "_budgeted_credits": Present(
        *MAKERS, *TIME, "sequel", "budget", needs=[MAKERS, TIME, "budget"]
    ),
    "_linked_columns": Present(
        *LIST_COLUMNS,
        "budget",
        "collection",
        "sequel",
        needs=[(*LIST_COLUMNS, "budget")],
    ),
    **dict.fromkeys(
        ["NormalScores", "PriceLevels", "PublicOpinion", "Spread", "_Departure"],
        _Discarded,
    ),
}
# New parameters whose defaults would change what an old estimator does.
_OLD_SETTINGS: dict[str, State] = {
    "FilmColumns": {"match_names": False},
    "ImageEmbedder": {"precision": "float32"},
    "SentenceEncoder": {"precision": "float32"},
    "Word2VecMean": {"refine": False, "stop_words": False, "learning_rate": 0.025},
}


# Their parameters haven't changed, so a file that holds only these shows no age.
ALWAYS_MIGRATED = ("GraphNode2Vec",)


def find_today(module: str, name: str) -> Any:
    """Return the class or selector that a pickle's name now stands for."""
    try:
        found = getattr(importlib.import_module(module), name, None)
    except ModuleNotFoundError as error:
        if not str(error.name).startswith("skfilm"):
            raise  # An optional library is missing.
        found = None
    if getattr(found, "__module__", None) == module:
        return found
    successor = _SUCCESSORS.get(name, f"skfilm:{name}")
    if not isinstance(successor, str):
        return successor
    module, name = successor.split(":")
    return getattr(importlib.import_module(module), name)


def migrate(estimator: Any, old_name: str, state: State) -> None:
    """Give an empty estimator of today's class the equivalent of its old state."""
    parameters = inspect.signature(type(estimator)).parameters
    defaults = {name: parameter.default for name, parameter in parameters.items()}
    state = defaults | _OLD_SETTINGS.get(old_name, {}) | state
    if type(estimator).__module__.startswith("sklearn."):
        state.setdefault("_sklearn_version", sklearn.__version__)
    estimator.__setstate__(state)
    if convert := _CONVERSIONS.get(old_name):
        convert(estimator)


# Steps, which predict as they did.


def _film_columns(gate: Any) -> None:
    if spellings := vars(gate).pop("spellings_", None):
        gate.known_names_ = {
            column: KnownNames.from_spellings(column, names.values())
            for column, names in spellings.items()
        }
    elif hasattr(gate, "columns_"):
        gate.known_names_ = {}


def _hashed_words(step: Any) -> None:
    settings = inspect.signature(HashingVectorizer).parameters
    hasher = HashingVectorizer(**{name: vars(step).pop(name) for name in settings})
    step.set_params(
        func=_count_words, kw_args={"hasher": hasher}, feature_names_out=_bucket_names
    )


def _count_words(X: Any, hasher: HashingVectorizer) -> Any:
    return hasher.transform(as_texts(X))


def _bucket_names(step: Any, input_features: Any) -> list[str]:
    return [f"hash{n}" for n in range(step.kw_args["hasher"].n_features)]


def _features_and_synopsis(features: Any) -> None:
    """Make the synopsis, which was put after the branches, a branch."""
    features.transformers = [
        *features.transformers,
        ("synopsis", "passthrough", ["synopsis"]),
    ]
    if not hasattr(features, "transformers_"):
        return
    identity = FunctionTransformer(feature_names_out="one-to-one", check_inverse=False)
    identity.fit(pd.DataFrame({"synopsis": [""]}))
    branch = "synopsis", identity, ["synopsis"]
    features.transformers_.insert(len(features.transformers) - 1, branch)
    features._columns.append(["synopsis"])
    position = list(features.feature_names_in_).index("synopsis")
    features._transformer_to_input_indices["synopsis"] = [position]
    # With no other branch, scikit-learn had set neither of these.
    features.sparse_output_, features._fit_name = False, None
    spans = vars(features).setdefault("output_indices_", {})
    width = max((span.stop for span in spans.values()), default=0)
    spans["synopsis"] = slice(width, width + 1)


def _select_by_class(step: Any) -> None:
    if hasattr(step, "kept_"):
        step.n_features_in_ = step._n_variables + step._passes_synopsis
        kept = [*vars(step).pop("kept_"), step._n_variables]
        step.support_ = np.isin(np.arange(step.n_features_in_), kept)


def _past_effects(step: Any) -> None:
    if hasattr(step, "shares_"):
        step.names_ = vars(step).pop("shares_")


def _genre_scores(step: Any) -> None:
    if hasattr(step, "coef_"):
        step.n_features_in_ = len(step.coef_)


def _genre_blender(blender: Any) -> None:
    """State the blocks that were inferred: two scores a genre, from each branch."""
    if hasattr(blender, "weights_"):
        blender.n_features_in_ = blender.scaler_.n_features_in_
        width = 2 * len(blender.classes_)
        n_columns = blender.n_features_in_ // width * width
        blender.blocks_ = list(np.arange(n_columns).reshape(-1, width))


def _graph(step: Any) -> None:
    """Key the names again, now that marks count in scripts such as kana."""
    if "_trust" not in vars(step):  # Unfitted, or today's.
        return
    step._name_weights, index = vars(step).pop("_trust"), step._index
    keys = [name_key(name) for name in step.names_["name"]]
    index.starts = {
        keys[row]: index.starts[key]
        for key, row in index.rows.get("collection", {}).items()
        if key in index.starts
    }
    index.rows = {
        column: {keys[row]: row for row in rows.values()}
        for column, rows in index.rows.items()
    }


def _sentence_encoder(encoder: Any) -> None:
    from skfilm.pretrained._architectures import bert
    from skfilm.pretrained._network import Network
    from skfilm.text._sentence_model import SentenceModel, SentenceSettings

    # In place, as the encoders of one file share their model.
    if hasattr(encoder, "model_") and "weights" in (old := vars(encoder.model_)):
        weights = {
            name: w.astype("float32", copy=False) for name, w in old["weights"].items()
        }
        new = SentenceModel(
            Network(bert(old["config"], weights), "float32"),
            old["tokenizer_json"],
            SentenceSettings(
                old["max_tokens"], old["first_token_only"], old["unit_length"]
            ),
        )
        old.clear()
        old.update(vars(new))


# Models that hold their training films, and are refitted.


def _table_model(model: Any) -> None:
    old = _keep_only_parameters(model)
    if isinstance(model.features, skfilm.FilmFeatures):
        _read_text_by_position(model.learner)
    model.features = _as_film_features(clone(model.features), memory=old["memory"])
    for name, step, _ in getattr(model.features, "transformers", []):
        if _is_hashed(step):
            model.features.set_params(
                **{name: skfilm.TextTopics(step[-1].n_components)}
            )
    if old["undecided_share"] == 0:
        model.undecided = False
    if weight_parameter(model.learner) is None:  # It was never given the weights.
        model.half_life = None
    if isinstance(model, skfilm.RevenueRegressor):
        model.prices = load_us_prices()
    if isinstance(model, skfilm.FilmRegressor) and isinstance(
        model.learner, skfilm.TreeKernelRegressor
    ):
        model.learner.huber_delta = None  # Ratings were scaled to stay below it.
    if "films_" in old:
        y = old["classes_"][old["outcomes_"]] if "classes_" in old else old["outcomes_"]
        _refit(model, model, old["features_"], old["films_"], y)


def _personal(pipeline: Any) -> None:
    gate, model = pipeline.steps[0][1], pipeline.steps[-1][1]
    new = skfilm.make_personal_regressor(model.crowd)
    settings = {name: getattr(gate, name) for name in ("stage", "include", "exclude")}
    new["columns"].set_params(**settings)
    settings = model.get_params(deep=False)
    del settings["crowd"]
    if "features" in settings:
        settings["features"] = _as_film_features(clone(model.features))
    new["model"].set_params(**settings)
    pipeline.steps = new.steps

    if hasattr(model, "rated_"):
        _refit(
            pipeline,
            new["model"],
            model.unrated_.features,
            model.own_films_,
            model.ratings_,
        )
    elif hasattr(model, "network_"):  # Fine-tuning hasn't changed, so it stands.
        new["columns"].fit(model.own_films_)
        scaler, scale = model.network_.target_scaler_, RatingScale(model.ratings_)
        offset = float((model._centre - scaler.mean_[0]) / scaler.scale_[0])
        kept = ("network_", "own_films_", "ratings_", "levels_")
        vars(new["model"]).update(
            {name: getattr(model, name) for name in kept}, scale_=scale, offset_=offset
        )


def _refit(
    whole: Any, model: Any, fitted_features: Any, films: pd.DataFrame, y: Any
) -> None:
    """Refit with the pretrained weights that the file holds, not those on disk."""
    message = (
        f"This {type(model).__name__} was saved by skfilm 0.1, whose method has "
        f"changed. It has been refitted, with its old settings, on the {len(films):,} "
        "films that it holds, so its predictions differ. skfilm.save keeps the result."
    )
    if "poster" in films:
        is_gone = films["poster"].map(
            lambda p: bool(p) and not Path(p).expanduser().is_file()
        )
        films = films.assign(poster=films["poster"].mask(is_gone, ""))
        if is_gone.any():
            message += (
                f" {is_gone.sum():,} of their posters are gone, and counted as blank: "
                "put them back, and load it again."
            )
    branches = list(getattr(model.features, "transformers", []))
    fitted = getattr(fitted_features, "named_transformers_", {})
    frozen = [
        (name, FrozenEstimator(fitted[name]) if _is_pretrained(step) else step, columns)
        for name, step, columns in branches
    ]
    if branches:
        model.features.transformers = frozen
    with warnings.catch_warnings(action="ignore", category=skfilm.NameWarning):
        whole.fit(films, y)
    if branches:
        model.features.transformers = branches
    warnings.warn(message, stacklevel=2)


# Whole systems, whose steps must agree with each other.


def _pipeline(pipeline: Any) -> None:
    steps = pipeline.named_steps
    gate, features, last = (
        pipeline.steps[0][1],
        steps.get("features"),
        pipeline.steps[-1][1],
    )
    if isinstance(gate, skfilm.ViewerColumns) and hasattr(last, "crowd"):
        _personal(pipeline)
    elif isinstance(gate, skfilm.FilmColumns) and hasattr(last, "films_"):
        gate.match_names = True
        for column in gate.known_names_.keys() & last.films_.keys():
            gate.known_names_[column] = KnownNames(last.films_[column], {}, True)
    elif isinstance(getattr(last, "estimator", None), skfilm.GenreBlender):
        _name_genre_blocks(features, last)
    elif isinstance(features, skfilm.FilmFeatures):
        _read_text_by_position(last)


def _read_text_by_position(network: Any) -> None:
    """Give a network an array that ends in the synopsis, where it had a frame."""
    if hasattr(network, "text_column"):
        network.text_column = None
    if hasattr(network, "text_column_"):
        network.text_column_ = network.n_features_in_ - 1
        vars(network).pop("feature_names_in_", None)


def _name_genre_blocks(features: Any, model: Any) -> None:
    _as_film_features(features, as_frame=True, drop_repeats=True)
    model.drop_repeats = True
    model.estimator.blocks = [
        name
        for name, step, _ in features.transformers
        if isinstance(steps_of(step)[-1], skfilm.GenreScores)
    ]
    if hasattr(model, "estimator_"):
        nothing = np.empty((0, model.estimator_.n_features_in_))
        names = features._framed(nothing, pd.DataFrame()).columns
        model.estimator_.feature_names_in_ = names.to_numpy(dtype=object)


def _as_film_features(features: Any, **settings: Any) -> Any:
    if isinstance(features, ColumnTransformer):
        features.__class__ = skfilm.FilmFeatures
        added = {"drop_repeats": False, "as_frame": False, "memory": None}
        vars(features).update(added | settings, _fit_name=None)
    return features


def _keep_only_parameters(estimator: Any) -> State:
    """Make an estimator unfitted, and return the state that it had."""
    old, parameters = dict(vars(estimator)), estimator.get_params(deep=False)
    vars(estimator).clear()
    vars(estimator).update(parameters)
    return old


def _is_hashed(step: Any) -> bool:
    return getattr(steps_of(step)[0], "feature_names_out", None) is _bucket_names


def _is_pretrained(branch: Any) -> bool:
    return any(
        type(step).__name__ in ("SentenceEncoder", "ImageEmbedder")
        or getattr(step, "vectors", None) is not None
        for step in steps_of(branch)
    )


_CONVERSIONS: dict[str, Callable[[Any], Any]] = {
    "FeaturesAndSynopsis": _features_and_synopsis,
    "FilmColumns": _film_columns,
    "GenreBlender": _genre_blender,
    "GenreScores": _genre_scores,
    "GraphNode2Vec": _graph,
    "HashedWords": _hashed_words,
    "MeanRatingRegressor": _table_model,
    "PastEffects": _past_effects,
    "Pipeline": _pipeline,
    "RevenueClassifier": _table_model,
    "RevenueRegressor": _table_model,
    "SelectByClass": _select_by_class,
    "SentenceEncoder": _sentence_encoder,
    "TreeKernelRegressor": _keep_only_parameters,
}
