from ._bundled import load_films as load_films
from ._cleaning import drop_untaggable as drop_untaggable
from ._generated import make_films as make_films
from ._images import read_images as read_images
from ._read_films import read_films as read_films
from ._read_ratings import read_ratings as read_ratings
from ._reading._job import ReadWarning as ReadWarning
