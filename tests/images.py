"""Images to upload."""

from io import BytesIO

from PIL import Image, ImageDraw


def screenshot(size=(320, 80)):
    image = Image.new("RGB", size, "#1b2029")
    ImageDraw.Draw(image).text((8, 8), "RuntimeError: CUDA out of memory", fill="#ff9a91")
    return image


def saved(image=None, format="PNG", **options):
    output = BytesIO()
    (image or screenshot()).save(output, format, **options)
    return output.getvalue()
