"""Opens photos the right way up and as 8-bit colour, however they were saved."""

import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image as Pillow
from PIL import ImageOps
from pillow_heif import register_heif_opener

from referee import limits
from referee.errors import InputError
from referee.video.arrays import Image
from referee.video.frames import Frame, shrunk

_SUFFIXES = {
    ".jpg",
    ".jpeg",
    ".jfif",
    ".png",
    ".bmp",
    ".webp",
    ".tif",
    ".tiff",
    ".gif",
    ".avif",
    ".heic",
    ".heif",
}
_FORMATS = ("JPEG", "PNG", "BMP", "WEBP", "TIFF", "GIF", "AVIF", "HEIF", "PPM")
_WORKING_PIXELS = 2560 * 1920
_LOGO_PIXELS = 1200, 400
_BACKDROP = 128  # mid grey behind a cut-out, against which light and dark skin both show


def pictures_in(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path.suffix.lower() in _SUFFIXES and path.is_file() and not hidden:
            yield path


def as_colour(pixels: Image) -> Image:
    """Grey, 16-bit, floating-point or transparent pixels as three 8-bit channels."""
    try:
        pixels = np.asarray(pixels)
    except ValueError:
        raise InputError("That is no picture. Give an array of height x width x 3.") from None
    if pixels.ndim == 2:
        pixels = pixels[..., None]
    if (
        pixels.ndim != 3
        or not 1 <= pixels.shape[2] <= 4
        or not pixels.size
        or pixels.dtype.kind not in "buif"
    ):
        raise InputError(
            f"An array of shape {pixels.shape} is no picture. Give height x width x 3."
        )
    if pixels.dtype != np.uint8:
        values = np.nan_to_num(pixels.astype(np.float32))
        full = next((top for top in (1, 255, 4095) if values.max() <= top), 65535)
        pixels = np.clip(values * (255 / full) + 0.5, 0, 255).astype(np.uint8)
    if pixels.shape[2] in (2, 4):
        alpha = pixels[..., -1:] / np.float32(255)
        pixels = (pixels[..., :-1] * alpha + _BACKDROP * (1 - alpha) + 0.5).astype(np.uint8)
    return np.ascontiguousarray(pixels if pixels.shape[2] == 3 else pixels.repeat(3, axis=2))


def load_logo(path: Path) -> Image:
    """Red, green, blue and opacity, at a size for a screen's corner."""
    opaque = Pillow.fromarray(load_picture(path)[0][..., ::-1])
    with Pillow.open(path) as file:
        logo = (ImageOps.exif_transpose(file) if file.has_transparency_data else opaque).convert(
            "RGBA"
        )
    logo.thumbnail(_LOGO_PIXELS)
    return np.array(logo)


def load_picture(path: Path) -> tuple[Image, float]:
    """The picture, shrunk if it is huge, and how many of the file's pixels one of its own spans."""
    if not path.exists():
        raise InputError(f"{path} does not exist. Check the name.")
    if path.stat().st_size == 0:
        raise InputError(f"{path} is empty. Save or copy it again.")
    megapixels, megabytes = limits.PICTURE_PIXELS // 10**6, limits.PICTURE_BYTES // 2**20
    too_large = f"{path} is too large: the limit is {megapixels} megapixels and {megabytes} MB."
    if path.stat().st_size > limits.PICTURE_BYTES:
        raise InputError(too_large)
    try:
        with warnings.catch_warnings(action="ignore"):
            Pillow.init()
            register_heif_opener()
            with Pillow.open(path, formats=[f for f in _FORMATS if f in Pillow.OPEN]) as file:
                if file.width * file.height > limits.PICTURE_PIXELS:
                    raise Pillow.DecompressionBombError
                longest = max(file.size)
                pixels = _decoded(file)
    except Pillow.DecompressionBombError:
        raise InputError(too_large) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
        raise InputError(f"{path} is not a readable picture. Save it as JPEG or PNG.") from None
    picture = np.ascontiguousarray(as_colour(shrunk(pixels, _WORKING_PIXELS))[..., ::-1])
    return picture, longest / max(picture.shape[:2])


def _decoded(file: Pillow.Image) -> Image:
    file.draft(None, (1920, 1920))
    upright = ImageOps.exif_transpose(file)
    if upright.mode.startswith(("I", "F")):
        return np.asarray(upright, np.float32)
    return np.asarray(upright.convert("RGBA" if upright.has_transparency_data else "RGB"))


def whole(picture: Image, scale: float) -> Frame:
    """A loaded picture, which knows its file's size."""
    return Frame(
        0.0, picture, None, (round(picture.shape[1] * scale), round(picture.shape[0] * scale))
    )
