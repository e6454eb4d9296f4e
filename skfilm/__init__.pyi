from . import datasets as datasets
from . import inspection as inspection
from . import metrics as metrics
from . import model_selection as model_selection
from . import plotting as plotting
from .graph._embed import embed_graph as embed_graph
from .graph._node2vec import GraphNode2Vec as GraphNode2Vec
from .image._embedder import ImageEmbedder as ImageEmbedder
from .image._fine_tuner import ImageFineTuner as ImageFineTuner
from .neural._autoencoder import Autoencoder as Autoencoder
from .neural._dense import KerasDenseClassifier as KerasDenseClassifier
from .neural._dense import KerasDenseRegressor as KerasDenseRegressor
from .neural._recurrent import KerasRNNClassifier as KerasRNNClassifier
from .neural._recurrent import KerasRNNRegressor as KerasRNNRegressor
from .systems._emotion import make_emotion_classifier as make_emotion_classifier
from .systems.box_office._recipes import (
    make_box_office_classifier as make_box_office_classifier,
)
from .systems.box_office._recipes import (
    make_box_office_regressor as make_box_office_regressor,
)
from .systems.genres._recipes import make_genre_classifier as make_genre_classifier
from .systems.genres._threshold import (
    MultiLabelThresholdClassifier as MultiLabelThresholdClassifier,
)
from .systems.ratings._crowd import make_rating_regressor as make_rating_regressor
from .systems.ratings._personal import (
    make_personal_regressor as make_personal_regressor,
)
from .tabular._calendar import ReleaseCalendar as ReleaseCalendar
from .tabular._columns import FilmColumns as FilmColumns
from .tabular._discretizer import RevenueDiscretizer as RevenueDiscretizer
from .tabular._labels import MultiLabelBinarizer as MultiLabelBinarizer
from .tabular._svd import SVD as SVD
from .tabular._track_record import TrackRecord as TrackRecord
from .text._cleaner import TextCleaner as TextCleaner
from .text._sentence import SentenceEncoder as SentenceEncoder
from .text._word2vec import Word2VecMean as Word2VecMean
