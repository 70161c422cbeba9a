"""One image file to upright grey pixels. Its content decides its format, not its suffix."""

import io
from typing import IO, Any, NamedTuple

import numpy as np
from PIL import ExifTags, Image, ImageOps, ImageSequence, UnidentifiedImageError

from euler_bench.data import limits
from euler_bench.data.readers.files import File
from euler_bench.data.readers.pixels import grey_levels, luma, to_unit
from euler_bench.errors import UserError

# Pillow's other formats include some that start outside programs.
_FORMATS = ("PNG", "JPEG", "PPM", "TIFF", "BMP", "GIF", "WEBP", "JPEG2000", "SUN")
_TIFF_MARKS = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_SEVERAL = "it holds several pictures; save each as its own file"
_TAGS = ExifTags.Base


class UnreadableError(Exception):
    pass


class Decoded(NamedTuple):
    pixels: np.ndarray
    white: int | None  # the stored value that became 1; float and 32-bit files state none, and stay unscaled
    is_negative: bool = False  # a TIFF's 0 may stand for white


def is_picture(file: File) -> bool:
    try:
        with file.open() as stream:
            return stream.read(4) in _TIFF_MARKS or bool(_opened(stream))
    except Exception:  # whatever it is, the caller names it as left out
        return False


def decode(file: File) -> Decoded:
    content = file.read()
    try:
        try:
            image = _opened(io.BytesIO(content))
        except UnidentifiedImageError:
            if not content.startswith(_TIFF_MARKS):
                raise ValueError(
                    "not an image in a known format" if content else "the file is empty"
                ) from None
            return _rare_tiff(file, content)
        with image:
            _seek_the_picture(image)
            _check_pixels(file, image.width * image.height)
            tags: Any = dict(getattr(image, "tag_v2", {}))
            largest = _netpbm_white(image)
            if tags.get(_TAGS.PlanarConfiguration) == 2 and tags[_TAGS.BitsPerSample][:3] == (16, 16, 16):
                return _rare_tiff(file, content)
            if (colours := _deep_colours(image, content, largest)) is not None:
                return Decoded(luma(colours / (largest or 65535)).astype(np.float32), largest or 65535)
            ImageOps.exif_transpose(image, in_place=True)
            decoded = _grey(image, tags)
            return decoded._replace(white=largest or decoded.white)
    except UserError:
        raise
    except Exception as error:  # the decoders raise many types on damaged files
        raise UnreadableError(error) from None


def upright_shape(file: File) -> tuple[int, ...]:
    """From the header alone, where that is possible."""
    try:
        with file.open() as stream, _opened(stream) as image:
            if image.format == "JPEG":
                return image.size if image.getexif().get(_TAGS.Orientation, 1) > 4 else image.size[::-1]
    except Exception:  # decoding names the cause
        pass
    return decode(file).pixels.shape


def _opened(stream: IO[bytes]) -> Image.Image:
    return Image.open(stream, formats=_FORMATS)


def _check_pixels(file: File, count: int) -> None:
    limits.check_limit(str(file), count, limits.MAX_IMAGE_PIXELS, "pixels", "Shrink it first.")


def _seek_the_picture(image: Any) -> None:
    """A TIFF may hold thumbnails beside it, and a camera's JPEG (MPO) a preview."""
    if image.format == "MPO" or not getattr(image, "is_animated", False):
        return
    frames = ImageSequence.Iterator(image) if image.format == "TIFF" else ()
    pages = [frame.tell() for frame in frames if not frame.tag_v2.get(_TAGS.NewSubfileType, 0) & 1]  # type: ignore[attr-defined]
    if len(pages) != 1:
        raise ValueError(_SEVERAL)
    image.seek(pages[0])


def _netpbm_white(image: Any) -> int | None:
    """A header's odd maximum, from which Pillow rescales. Loading forgets it."""
    if image.format != "PPM" or image.mode == "1":
        return None
    decoder, _, _, arguments = image.tile[0]
    return None if decoder == "raw" else arguments[-1]


def _deep_colours(image: Any, content: bytes, netpbm_white: int | None) -> np.ndarray | None:
    """Return the channels of a 16-bit colour image, of which Pillow keeps only the high bytes."""
    if not image.mode.startswith("RGB") or image.format not in ("PNG", "TIFF", "PPM"):
        return None
    decoder, _, offset, arguments = image.tile[0]
    if image.format == "PPM":
        shape, count = (image.height, image.width, 3), image.height * image.width * 3
        if (netpbm_white or 0) < 256:
            return None
        is_text = decoder == "ppm_plain"
        values = (
            np.array(content[offset:].split(), int)
            if is_text
            else np.frombuffer(content, ">u2", count, offset)
        )
        return values.reshape(shape)
    layout = arguments if image.format == "PNG" else arguments[0]
    if ";16" not in layout:
        return None
    # Read with the other byte order, it keeps the low ones. Grey with alpha is four bytes, as RGBA is.
    other = "RGBA" if layout == "LA;16B" else layout[:-1] + ("L" if layout.endswith("B") else "B")
    again: Any = _opened(io.BytesIO(content))
    again.seek(image.tell())
    again.tile = [
        tile._replace(args=other if image.format == "PNG" else (other, *tile.args[1:])) for tile in image.tile
    ]
    high, low = (np.asarray(ImageOps.exif_transpose(each), float) for each in (image, again))
    return 256 * high + (low[..., [1, 1, 1, 3]] if layout == "LA;16B" else low)


def _grey(image: Image.Image, tags: dict[int, Any]) -> Decoded:
    is_negative = tags.get(_TAGS.PhotometricInterpretation) == 0  # Pillow sees to it only up to 8 bits
    if image.mode.startswith("I;16") or (image.mode == "I" and image.format == "PPM"):
        white = 2 ** tags.get(_TAGS.BitsPerSample, (16,))[0] - 1
        return Decoded(to_unit(np.asarray(image), 0, white), white, is_negative)
    if image.mode in ("I", "F"):
        return _unscaled(np.asarray(image), is_negative)
    return Decoded(np.divide(grey_levels(image), 255, dtype=np.float32), 255)


def _rare_tiff(file: File, content: bytes) -> Decoded:
    """One with samples that Pillow has no mode for, such as float64."""
    import tifffile

    with tifffile.TiffFile(io.BytesIO(content)) as tiff:
        page, *others = (each.aspage() for each in tiff.pages if not each.aspage().is_reduced)
        if others:
            raise ValueError(_SEVERAL)
        _check_pixels(file, page.imagelength * page.imagewidth)
        values, is_negative = page.asarray(), page.photometric == tifffile.PHOTOMETRIC.MINISWHITE
        if page.photometric == tifffile.PHOTOMETRIC.RGB:
            values = luma(np.moveaxis(values, page.axes.index("S"), -1)[..., :3])
        if values.ndim != 2 or page.photometric > tifffile.PHOTOMETRIC.RGB:
            raise ValueError("it is neither grey nor RGB")
        if page.dtype == np.uint16:
            return Decoded(to_unit(values, 0, 65535), 65535, is_negative)
    return _unscaled(values, is_negative)


def _unscaled(values: np.ndarray, is_negative: bool) -> Decoded:
    pixels = np.asarray(values, np.float32)
    if not np.isfinite(pixels).all():
        raise ValueError("it holds NaN or infinity")
    return Decoded(pixels, None, is_negative)
