from ._box_office import class_percentage_error as class_percentage_error
from ._box_office import log_error as log_error
from ._box_office import log_error_scorer as log_error_scorer
from ._box_office import make_class_scorer as make_class_scorer
from ._box_office import one_away_accuracy as one_away_accuracy
from ._box_office import one_away_scorer as one_away_scorer
from ._box_office import picked_return as picked_return
from ._genres import label_accuracy as label_accuracy
