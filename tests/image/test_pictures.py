import struct
import zlib

import numpy as np
import pandas as pd
import pytest
from PIL import ExifTags, Image

from skfilm.datasets import make_pictures
from skfilm.image._pictures import as_pictures, as_pictures_or_blanks, load_picture

PICTURE = make_pictures(1, size=48)[0][0].crop((0, 0, 48, 32))
PIXELS = np.asarray(PICTURE)
GREYS = np.arange(256, dtype=np.uint8).reshape(16, 16)


def difference(first, second):
    return np.abs(np.asarray(first, float) - np.asarray(second, float)).mean()


@pytest.mark.parametrize(
    ("orientation", "stored"),
    {
        1: PIXELS,
        2: PIXELS[:, ::-1],
        3: PIXELS[::-1, ::-1],
        4: PIXELS[::-1],
        5: PIXELS.swapaxes(0, 1),
        6: np.rot90(PIXELS),
        7: PIXELS[::-1, ::-1].swapaxes(0, 1),
        8: np.rot90(PIXELS, -1),
    }.items(),
)
def test_every_orientation_is_made_upright(orientation, stored, tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    path = tmp_path / "turned.jpg"
    Image.fromarray(stored).save(path, exif=exif, quality=100, subsampling=0)
    assert difference(load_picture(path), PICTURE) < 1
    with Image.open(path) as opened:
        assert difference(load_picture(opened), PICTURE) < 1
        assert opened.getexif()[ExifTags.Base.Orientation] == orientation


@pytest.mark.parametrize(
    ("mode", "file_format"),
    [
        ("RGB", "PNG"),
        ("RGBA", "PNG"),
        ("CMYK", "JPEG"),
        ("RGB", "WEBP"),
        ("RGB", "GIF"),
    ],
)
def test_the_content_decides_the_format(mode, file_format, tmp_path):
    path = tmp_path / "named.jpg"
    PICTURE.convert(mode).save(path, file_format, quality=100, lossless=True)
    assert difference(load_picture(path), PICTURE) < 2


@pytest.mark.parametrize("name", ["deep.png", "deep.tif"])
def test_sixteen_bit_grey_is_scaled(name, tmp_path):
    Image.fromarray(GREYS.astype(np.uint16) * 257).save(tmp_path / name)
    np.testing.assert_array_equal(load_picture(tmp_path / name), np.dstack([GREYS] * 3))


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
def test_what_is_transparent_turns_white(mode, tmp_path):
    options = {"transparency": 0} if mode == "P" else {}
    Image.new(mode, (4, 4)).save(tmp_path / "clear.png", **options)
    assert np.all(np.asarray(load_picture(tmp_path / "clear.png")) == 255)


@pytest.mark.parametrize(
    "pixels",
    [PIXELS, PIXELS / 255, PIXELS * 1.0, PIXELS.astype(int), PIXELS * np.uint16(257)],
)
def test_arrays_of_any_usual_scale_agree(pixels):
    np.testing.assert_array_equal(load_picture(pixels), PIXELS)


@pytest.mark.parametrize(
    ("pixels", "message"),
    [
        (PIXELS / 127.5 - 1, "values run from -"),
        (PIXELS * np.nan, "values run from nan"),
        (PIXELS.transpose(2, 0, 1), r"shape \(3, 32, 48\)"),
        (PIXELS[:0], "is not a picture"),
    ],
)
def test_other_arrays_are_refused(pixels, message):
    with pytest.raises(ValueError, match=message):
        load_picture(pixels)


@pytest.mark.parametrize("name", ["cut.jpg", "cut.png", "cut.webp"])
@pytest.mark.parametrize("share", [0, 0.1, 0.8])
def test_a_cut_off_file_is_named(name, share, tmp_path):
    path = tmp_path / name
    PICTURE.save(path)
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(ValueError, match=name):
        load_picture(path, size=8)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"absent\.jpg"):
        load_picture(tmp_path / "absent.jpg")


def test_postscript_is_not_opened(tmp_path):
    PICTURE.save(tmp_path / "program.jpg", "EPS")
    with pytest.raises(ValueError, match="cannot identify"):
        load_picture(tmp_path / "program.jpg")


# Under Pillow's warning, under its error, and past both.
@pytest.mark.parametrize("side", [9_000, 10_000, 60_000])
def test_a_huge_picture_is_refused_by_its_header(side, tmp_path):
    path = tmp_path / "huge.png"
    PICTURE.save(path)
    content = bytearray(path.read_bytes())
    content[16:24] = struct.pack(">II", side, side)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    path.write_bytes(content)
    with pytest.raises(ValueError, match=r"huge\.png: .* 80,000,000 pixels at most"):
        load_picture(path)


@pytest.mark.parametrize(
    "X",
    [
        [PIXELS, GREYS],
        np.stack([PIXELS] * 2),
        np.stack([GREYS] * 2),
        [PICTURE, "b.jpg"],
        np.array([["a.jpg"], ["b.jpg"]]),
        pd.DataFrame({"poster": ["a.jpg", "b.jpg"]}),
    ],
)
def test_pictures_come_in_many_containers(X):
    assert len(as_pictures(X)) == 2


@pytest.mark.parametrize("X", ["a.jpg", PICTURE, PIXELS])
def test_a_lone_picture_is_not_a_sequence(X):
    with pytest.raises(ValueError, match="Wrap it in a list"):
        as_pictures(X)


def test_blanks():
    cells = [PICTURE, "", " ", None, np.nan, pd.NA]
    assert as_pictures_or_blanks(cells) == [PICTURE, *[None] * 5]
    with pytest.raises(ValueError, match="5 of 6 rows have no picture"):
        as_pictures(cells)
    with pytest.raises(TypeError, match="Row 1 holds 7"):
        as_pictures([PICTURE, 7])


@pytest.mark.data
def test_real_samples(data_dir):
    folder = data_dir / "pictures"
    upright, *turned = map(load_picture, sorted(folder.glob("exif/*.jpg")))
    assert [difference(upright, other) < 5 for other in turned] == [True] * 7
    samples = [*folder.glob("png/*.png"), *folder.glob("other/*.*")]
    assert {load_picture(path).mode for path in samples} == {"RGB"}
    assert 100 < np.mean(load_picture(folder / "png/basn0g16.png")) < 180
