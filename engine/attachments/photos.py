"""Opens a photo, and reads its print and its barcodes."""

import io

import pillow_heif
import zxingcpp
from PIL import Image, ImageOps

from engine.attachments.model import MAX_PHOTO_BYTES, MAX_PHOTO_PIXELS, Content, too_large
from engine.documents.limits import Unreadable

pillow_heif.register_heif_opener()

_FORMATS = ("JPEG", "PNG", "HEIF", "WEBP", "GIF", "BMP", "AVIF", "TIFF")
_LONGEST_SIDE = 2_000
_TOO_MANY_PIXELS = f"it has more than {MAX_PHOTO_PIXELS // 10**6} million pixels"
_LONGEST_BARCODE = 300


def is_photo(data: bytes) -> bool:
    """By its bytes, since phones misname their files. Raises Unreadable for one past a limit. It decodes nothing."""
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as picture:
            pixels = picture.width * picture.height
    except Image.DecompressionBombError:
        raise Unreadable(_TOO_MANY_PIXELS) from None
    except (OSError, ValueError, EOFError):
        return False
    if pixels > MAX_PHOTO_PIXELS or len(data) > MAX_PHOTO_BYTES:
        raise Unreadable(_TOO_MANY_PIXELS if pixels > MAX_PHOTO_PIXELS else too_large(MAX_PHOTO_BYTES))
    return True


def read_photo(name: str, data: bytes) -> Content:
    # OpenCV and the models take a second and much memory.
    from engine.documents.readers.ocr.labels import read_print

    picture = _opened(data)
    return Content(name, is_photo=True, printed=read_print(picture), barcodes=_barcodes(picture.convert("L")))


def _barcodes(grey: Image.Image) -> tuple[str, ...]:
    """zxing looks along rows and columns only, so slanting bars are turned for it."""
    turned = (grey.rotate(angle, Image.Resampling.BILINEAR, expand=True) for angle in range(0, 90, 15))
    found = next(filter(None, map(zxingcpp.read_barcodes, turned)), [])
    return tuple(dict.fromkeys(code.text for code in found if len(code.text) <= _LONGEST_BARCODE))


def as_jpeg(data: bytes) -> bytes:
    """Upright, at a size that any viewer takes, and without its metadata, such as where it was taken."""
    _opened(data).save(jpeg := io.BytesIO(), "JPEG", quality=85)
    return jpeg.getvalue()


def _opened(data: bytes) -> Image.Image:
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as source:
            # A JPEG is decoded at a fraction of its size, which is much quicker.
            scale = _LONGEST_SIDE / max(source.size)
            source.draft("RGB", (max(int(source.width * scale), 1), max(int(source.height * scale), 1)))
            picture = ImageOps.exif_transpose(source)
    except (OSError, ValueError, EOFError, SyntaxError, RuntimeError) as error:
        raise Unreadable("the picture is damaged") from error
    if picture.mode.startswith("I"):
        picture = picture.convert("I").point(lambda value: value / 256)
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    picture = picture.convert("RGB")
    picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    picture.info.clear()
    return picture
