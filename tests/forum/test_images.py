import random
import struct
import zlib
from io import BytesIO

import pytest
from django.core.exceptions import ValidationError
from PIL import ExifTags, Image, ImageChops, ImageCms, ImageOps, ImageSequence, PngImagePlugin

from forum import images
from forum.images import reencode
from tests.images import saved, screenshot

SECRET = b"a-hidden-remark"


def reopened(content):
    return Image.open(BytesIO(reencode(content).content))


def animation(format, count=3, size=(20, 10), **options):
    frames = [Image.new("RGB", size, (number % 2 * 255, 0, 255)) for number in range(count)]
    return saved(frames[0], format, save_all=True, append_images=frames[1:], **options)


def png_claiming(width, height):
    content = saved()
    header = b"IHDR" + struct.pack(">II", width, height) + content[24:29]
    return content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]


@pytest.mark.parametrize("format", ["PNG", "WEBP", "GIF"])
def test_a_screenshot_keeps_every_pixel(format):
    content = saved(format=format, lossless=True)

    assert reopened(content).tobytes() == Image.open(BytesIO(content)).convert("RGB").tobytes()


def test_coloured_text_in_a_jpeg_is_not_blurred():
    content = saved(format="JPEG", quality=95, subsampling=0)

    difference = ImageChops.difference(reopened(content), Image.open(BytesIO(content)))

    assert max(highest for _, highest in difference.getextrema()) < 50


@pytest.mark.parametrize("format", images.FORMATS)
@pytest.mark.parametrize("frames", [1, 2])
def test_metadata_and_what_is_appended_go(format, frames):
    exif = Image.Exif()
    exif[ExifTags.Base.Artist] = SECRET.decode()
    text = PngImagePlugin.PngInfo()
    text.add_text("Comment", SECRET.decode())
    metadata = {
        "exif": exif.tobytes(),
        "pnginfo": text,
        "comment": SECRET,
        "xmp": SECRET,
        "icc_profile": SECRET,
    }
    content = animation(format.replace("JPEG", "MPO"), count=frames, **metadata)
    assert SECRET in content

    result = reencode(content + SECRET).content

    assert SECRET not in result
    assert not {"exif", "icc_profile", "xmp", "comment"} & set(Image.open(BytesIO(result)).info)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
def test_a_photo_taken_sideways_is_turned_upright(format):
    image = Image.new("RGB", (64, 32), "white")
    image.paste("black", (0, 0, 32, 32))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6

    upright = reopened(saved(image, format, exif=exif)).convert("L")

    assert upright.size == (32, 64)
    assert upright.getpixel((16, 8)) < 10 < 245 < upright.getpixel((16, 56))


@pytest.mark.parametrize("orientation", range(10))
def test_every_orientation_is_honoured_as_pillow_would(orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    content = saved(exif=exif)

    assert reopened(content).tobytes() == ImageOps.exif_transpose(Image.open(BytesIO(content))).tobytes()


def test_a_good_photo_with_faulty_exif_is_taken():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.Base.XResolution] = 72
    number_as_make = exif.tobytes().replace(b"\x01\x1a", b"\x01\x0f")

    assert reopened(saved(format="JPEG", exif=number_as_make)).size == (80, 320)
    assert reopened(saved(format="WEBP", exif=b"unreadable")).size == (320, 80)


def test_transparency_stays_and_what_it_covered_goes():
    image = Image.new("RGBA", (2, 1), (10, 20, 30, 128))
    image.putpixel((1, 0), (200, 100, 50, 0))

    assert list(reopened(saved(image)).tobytes()) == [10, 20, 30, 128, 0, 0, 0, 0]


@pytest.mark.parametrize(
    ("mode", "colour", "options", "expected"),
    [
        ("1", 1, {}, (255, 255, 255)),
        ("L", 90, {"format": "JPEG"}, (90, 90, 90)),
        ("LA", (90, 128), {}, (90, 90, 90, 128)),
        ("I;16", 128 * 257, {}, (128, 128, 128)),
        ("P", 0, {"transparency": 0}, (0, 0, 0, 0)),
        ("P", 0, {"format": "GIF", "transparency": 0}, (0, 0, 0, 0)),
        ("RGB", (1, 2, 3), {"transparency": (1, 2, 3)}, (0, 0, 0, 0)),
        ("CMYK", (0, 255, 255, 0), {"format": "JPEG"}, (255, 0, 0)),
        (
            "RGBA",
            (9, 99, 199, 128),
            {"icc_profile": ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()},
            (9, 99, 199, 128),
        ),
    ],
)
def test_every_mode_keeps_its_colour(mode, colour, options, expected):
    result = reopened(saved(Image.new(mode, (8, 8), colour), **options))

    assert result.getpixel((4, 4)) == pytest.approx(expected, abs=1)


@pytest.mark.parametrize("format", ["GIF", "PNG", "WEBP"])
def test_an_animation_keeps_its_frames_and_their_timing(format):
    result = reopened(animation(format, duration=[100, 200, 300], lossless=True))

    frames = [(frame.getpixel((0, 0))[0], frame.info["duration"]) for frame in ImageSequence.Iterator(result)]
    assert frames == [(0, 100), (255, 200), (0, 300)]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"", "not a PNG"),
        (lambda: b'<svg xmlns="http://www.w3.org/2000/svg"/>', "not a PNG"),
        (lambda: saved(format="TIFF"), "not a PNG"),
        (lambda: saved()[:-200], "damaged"),
        (lambda: saved(format="JPEG") + images.JPEG_SCAN * 1000, "damaged"),
        (lambda: saved() + bytes(images.MOST_BYTES), "at most 10 MB"),
        (lambda: png_claiming(6_000, 6_000), "25 megapixels"),
        (lambda: png_claiming(12_000, 12_000), "25 megapixels"),
        (lambda: png_claiming(100_000, 100_000), "25 megapixels"),
        (lambda: png_claiming(20_000, 1), "16,000 pixels a side"),
        (lambda: animation("GIF", count=images.MOST_FRAMES + 1), "300 frames"),
    ],
)
@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_what_is_no_image_or_too_large_is_refused_with_the_reason(make, message):
    with pytest.raises(ValidationError, match=message):
        reencode(make())


def test_the_frames_of_an_animation_share_one_budget_of_pixels(monkeypatch):
    monkeypatch.setattr(images, "MOST_ANIMATED_PIXELS", 20 * 10 * 3)

    assert reopened(animation("GIF", count=3)).n_frames == 3
    with pytest.raises(ValidationError, match="in all"):
        reencode(animation("GIF", count=4))


def test_a_photo_that_would_outgrow_the_limit_as_a_png_is_kept_lossy(monkeypatch):
    noise = Image.frombytes("RGB", (200, 200), random.Random(1).randbytes(200 * 200 * 3))
    monkeypatch.setattr(images, "MOST_BYTES", 50_000)

    result = reencode(saved(noise, "WEBP", quality=50))

    assert result.extension == "webp"
    assert len(result.content) <= 50_000


@pytest.mark.parametrize("format", images.FORMATS)
@pytest.mark.filterwarnings("ignore")
def test_a_file_with_random_damage_is_mended_or_refused(format):
    chance = random.Random(format)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 3
    exif[ExifTags.Base.XResolution] = 72
    frames = {} if format == "JPEG" else {"save_all": True, "append_images": [screenshot((24, 16)).rotate(9)]}
    whole = saved(screenshot((24, 16)), format, exif=exif, **frames)
    outcomes = set()
    for _ in range(100):
        content = bytearray(whole)
        content[chance.randrange(len(content))] = chance.randrange(256)
        try:
            reopened(bytes(content)).load()
            outcomes.add("mended")
        except ValidationError:
            outcomes.add("refused")

    assert outcomes == {"mended", "refused"}
