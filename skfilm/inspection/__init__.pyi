from ._chance import chance_above as chance_above
from ._check_films import check_films as check_films
from ._comparables import comparables as comparables
from ._explain import explain as explain
from ._names import unknown_names as unknown_names
from ._recommend import recommend as recommend
from ._simulate import simulate as simulate
from ._what_if import what_if as what_if
