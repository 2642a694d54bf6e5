"""Turns an uploaded file into an image that is safe to serve: its pixels, written out afresh."""

import struct
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from typing import Any

from django.core.exceptions import ValidationError
from PIL import ExifTags, Image, ImageCms, ImageSequence, UnidentifiedImageError

FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
MEDIA_TYPES = {"png": "image/png", "jpg": "image/jpeg", "webp": "image/webp", "gif": "image/gif"}
JPEG_FORMATS = ("JPEG", "MPO")  # a phone's photo, with its depth map as a second frame, opens as MPO

MEGABYTES = 10
MOST_BYTES = MEGABYTES * 2**20
MOST_PIXELS = 25_000_000
LONGEST_SIDE = 16_000  # about all that WebP holds
MOST_FRAMES = 300
MOST_ANIMATED_PIXELS = 50_000_000  # in all frames together
MOST_JPEG_SCANS = 500  # each is a pass over every pixel, and can take only a few bytes
JPEG_SCAN = b"\xff\xda"

TOO_MANY_PIXELS = (
    f"An image has at most {MOST_PIXELS // 10**6} megapixels, and {LONGEST_SIDE:,} pixels a side. Crop it."
)
DAMAGED = "This image is damaged or cut short. Save it again, and add the new file."
DECODING_ERRORS = (OSError, SyntaxError, ValueError, TypeError, EOFError, IndexError, struct.error)
TURNS = {  # by EXIF orientation
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


@dataclass(frozen=True)
class Encoded:
    content: bytes
    extension: str
    width: int
    height: int


def reencode(content: bytes) -> Encoded:
    """Nothing is scaled, and only what was lossy or would be too large is lossy, so text stays sharp."""
    if len(content) > MOST_BYTES:
        raise ValidationError(f"An image has at most {MEGABYTES} MB. Crop it to the part that matters.")
    try:
        with Image.open(BytesIO(content), formats=FORMATS) as image:
            is_jpeg = image.format in JPEG_FORMATS
            if is_jpeg and content.count(JPEG_SCAN) > MOST_JPEG_SCANS:
                raise ValidationError(DAMAGED)
            frames = [_pixels_of(image)] if is_jpeg else _frames_of(image)
    except UnidentifiedImageError:
        raise ValidationError("This is not a PNG, JPEG, WebP or GIF image.") from None
    except Image.DecompressionBombError:
        raise ValidationError(TOO_MANY_PIXELS) from None
    except DECODING_ERRORS:
        raise ValidationError(DAMAGED) from None

    if is_jpeg:
        encoded = _encode(frames, "jpg", format="JPEG", quality=90, subsampling="4:4:4")
    elif len(frames) == 1:
        encoded = _encode(frames, "png", format="PNG")
    else:
        encoded = _encode_webp(frames, lossless=True, quality=25)
    if len(encoded.content) > MOST_BYTES:
        encoded = _encode_webp(frames, quality=85)
    if len(encoded.content) > MOST_BYTES:
        raise ValidationError(f"This image would take over {MEGABYTES} MB to keep. Crop it, or shorten it.")
    return encoded


def _frames_of(image: Image.Image) -> list[Image.Image]:
    frames: list[Image.Image] = []
    for number, frame in enumerate(ImageSequence.Iterator(image), 1):
        if number > MOST_FRAMES or (
            number > 1 and number * frame.width * frame.height > MOST_ANIMATED_PIXELS
        ):
            raise ValidationError(
                f"An animation has at most {MOST_FRAMES} frames, and "
                f"{MOST_ANIMATED_PIXELS // 10**6} megapixels in all. Shorten it, or add one frame of it."
            )
        frames.append(_pixels_of(frame))
        if frames[-1].size != frames[0].size:
            raise ValidationError(DAMAGED)
    return frames


def _pixels_of(frame: Image.Image) -> Image.Image:
    """A new image in sRGB, the right way up, that knows nothing of its file but how long it is shown."""
    if frame.width * frame.height > MOST_PIXELS or max(frame.size) > LONGEST_SIDE:
        raise ValidationError(TOO_MANY_PIXELS)  # before any pixel is decoded
    image = _upright(frame)
    if image.mode == "I;16":
        image = image.point(lambda level: level / 257).convert("L")  # converting alone clips to white
    image = _in_srgb(image, frame.info.get("icc_profile"))
    if image.mode == "RGBA":
        # An eraser may only make pixels clear, and leave in them what they showed.
        clear = image.getchannel("A").point(lambda opacity: 0 if opacity else 255)
        image.paste((0, 0, 0, 0), mask=clear)
    image.info = {"duration": round(frame.info.get("duration", 0))}
    return image


def _upright(frame: Image.Image) -> Image.Image:
    """A copy. Pillow's `exif_transpose` also writes the EXIF back, and so fails on any odd tag in it."""
    image = frame.copy()
    with suppress(KeyError, *DECODING_ERRORS):
        return image.transpose(TURNS[frame.getexif()[ExifTags.Base.Orientation]])
    return image


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """A colour profile is metadata, and names the device, so it is applied and not kept."""
    mode = "RGBA" if image.has_transparency_data else "RGB"
    if image.mode not in (mode, "CMYK"):
        image = image.convert(mode)
    if profile:
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, BytesIO(profile), srgb, outputMode=mode) or image
    return image if image.mode == mode else image.convert(mode)


def _encode_webp(frames: list[Image.Image], **options: Any) -> Encoded:
    durations = [frame.info["duration"] for frame in frames]
    animation = {"save_all": True, "append_images": frames[1:], "duration": durations}
    return _encode(frames, "webp", format="WEBP", method=1, **animation, **options)


def _encode(frames: list[Image.Image], extension: str, **options: Any) -> Encoded:
    output = BytesIO()
    frames[0].save(output, **options)
    return Encoded(output.getvalue(), extension, *frames[0].size)
