from . import datasets as datasets
from . import inspection as inspection
from . import metrics as metrics
from . import model_selection as model_selection
from . import plotting as plotting
from ._version import __version__ as __version__
from .compose._budgets import BudgetWarning as BudgetWarning
from .compose._features import FilmFeatures as FilmFeatures
from .compose._film_regressor import FilmRegressor as FilmRegressor
from .compose._fine_tuned import FineTunedRegressor as FineTunedRegressor
from .compose._recommender import FilmRecommender as FilmRecommender
from .compose._revenue_classifier import RevenueClassifier as RevenueClassifier
from .compose._revenue_regressor import RevenueRegressor as RevenueRegressor
from .compose._select_by_class import SelectByClass as SelectByClass
from .compose._taste import TasteRegressor as TasteRegressor
from .compose._zero_shot_genres import (
    ZeroShotGenreClassifier as ZeroShotGenreClassifier,
)
from .graph._embed import embed_graph as embed_graph
from .graph._node2vec import GraphNode2Vec as GraphNode2Vec
from .image._embedder import ImageEmbedder as ImageEmbedder
from .image._fine_tuner import ImageFineTuner as ImageFineTuner
from .learners._ease import LowRankEASE as LowRankEASE
from .learners._few_shot import FewShotClassifier as FewShotClassifier
from .learners._genre_blender import GenreBlender as GenreBlender
from .learners._genre_scores import GenreScores as GenreScores
from .learners._kernel_ridge import KernelRidgeClassifier as KernelRidgeClassifier
from .learners._neighbour_votes import NeighbourVotes as NeighbourVotes
from .learners._threshold import (
    MultiLabelThresholdClassifier as MultiLabelThresholdClassifier,
)
from .learners._tree_kernel import TreeKernelRegressor as TreeKernelRegressor
from .neural._autoencoder import Autoencoder as Autoencoder
from .neural._dense import KerasDenseClassifier as KerasDenseClassifier
from .neural._dense import KerasDenseRegressor as KerasDenseRegressor
from .neural._recurrent import KerasRNNClassifier as KerasRNNClassifier
from .neural._recurrent import KerasRNNRegressor as KerasRNNRegressor
from .saving._files import load as load
from .saving._files import save as save
from .systems._box_office import (
    make_box_office_classifier as make_box_office_classifier,
)
from .systems._box_office import make_box_office_regressor as make_box_office_regressor
from .systems._emotion import load_emotion_classifier as load_emotion_classifier
from .systems._emotion import make_emotion_classifier as make_emotion_classifier
from .systems._genres import make_genre_classifier as make_genre_classifier
from .systems._genres_zero_shot import load_genre_classifier as load_genre_classifier
from .systems._personal import make_personal_regressor as make_personal_regressor
from .systems._ratings import make_rating_regressor as make_rating_regressor
from .systems._recommender import make_recommender as make_recommender
from .table._columns import FilmColumns as FilmColumns
from .table._name_warning import NameWarning as NameWarning
from .table._present import Present as Present
from .table._rating_columns import RatingColumns as RatingColumns
from .table._viewer_columns import ViewerColumns as ViewerColumns
from .tabular._calendar import ReleaseCalendar as ReleaseCalendar
from .tabular._discretizer import RevenueDiscretizer as RevenueDiscretizer
from .tabular._hashed_names import HashedNames as HashedNames
from .tabular._labels import MultiLabelBinarizer as MultiLabelBinarizer
from .tabular._name_weights import NameWeights as NameWeights
from .tabular._normal_scores import NormalScores as NormalScores
from .tabular._numbers import FilmNumbers as FilmNumbers
from .tabular._own_columns import OwnColumns as OwnColumns
from .tabular._past_effects import PastEffects as PastEffects
from .tabular._quantile_indicators import QuantileIndicators as QuantileIndicators
from .tabular._svd import SVD as SVD
from .tabular._track_record import TrackRecord as TrackRecord
from .text._cleaner import TextCleaner as TextCleaner
from .text._sentence import SentenceEncoder as SentenceEncoder
from .text._terms import TermWeights as TermWeights
from .text._topics import TextTopics as TextTopics
from .text._word2vec import Word2VecMean as Word2VecMean
