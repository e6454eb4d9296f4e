from PIL import Image, ImageDraw
from skimage import data

from skfilm.datasets import has_face, has_text

ODD_SHAPES = [Image.new("RGB", size) for size in [(1, 1), (3000, 2), (2, 3000)]]


def test_faces():
    large = Image.fromarray(data.astronaut()).resize((1500, 1500))
    assert has_face([large, data.coffee(), *ODD_SHAPES]).tolist() == [
        True,
        *[False] * 4,
    ]


def test_text():
    plain = Image.fromarray(data.chelsea())
    captioned = plain.copy()
    ImageDraw.Draw(captioned).text((20, 20), "MONDAY AGAIN", "white", font_size=40)
    assert has_text([captioned, plain, *ODD_SHAPES]).tolist() == [True, *[False] * 4]
