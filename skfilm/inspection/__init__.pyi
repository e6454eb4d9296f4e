from ._chance import chance_above as chance_above
from ._comparables import comparables as comparables
from ._names import unknown_names as unknown_names
from ._recommend import recommend as recommend
