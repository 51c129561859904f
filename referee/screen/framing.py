"""Which part of the camera's picture is shown, so that the people are large and whole."""

from collections.abc import Iterable, Sequence

from referee.video.geometry import Box

_ROUND_A_FACE = Box(-2.2, -2.1, 4.4, 5.2)  # face widths: a crown and a name, and the chest
_SLACK = 0.03  # of the picture's height, that people may sway without the framing following
_TOO_LOOSE = 1.3  # times the width that is needed


def wanted_part(picture: Box, heads: Sequence[Box], hands: Iterable[Box]) -> Box:
    if not heads:
        return picture
    boxes = [_ROUND_A_FACE.placed(head.centre, head.width) for head in heads]
    boxes += [hand.grown(0.3 * hand.height) for hand in hands]
    left, top = min(box.x for box in boxes), min(box.y for box in boxes)
    right, bottom = max(b.x + b.width for b in boxes), max(b.y + b.height for b in boxes)
    return Box(left, top, right - left, bottom - top).clipped(picture)


class Framing:
    """It moves only when someone would be cut off, or much room has come free."""

    def __init__(self) -> None:
        self._held: tuple[Box, float, Box] | None = None

    def part(self, picture: Box, wanted: Box, aspect: float) -> Box:
        """Of this shape. Where the people do not fit otherwise, it is larger than the picture."""
        new = _framed(picture, wanted.grown(_SLACK * picture.height).clipped(picture), aspect)
        if self._held and self._held[:2] == (picture, aspect):
            old = self._held[2]
            inside = wanted.clipped(old.grown(1))
            holds = inside.width * inside.height >= 0.999 * wanted.width * wanted.height
            if holds and old.width < _TOO_LOOSE * new.width:
                return old
        self._held = picture, aspect, new
        return new


def _framed(picture: Box, wanted: Box, aspect: float) -> Box:
    width = max(wanted.width, wanted.height * aspect, min(picture.width, picture.height * aspect))
    height = width / aspect

    def start(centre: float, length: float, whole: float) -> float:
        spare = whole - length
        return spare / 2 if spare < 0 else min(max(centre - length / 2, 0), spare)

    x, y = wanted.centre
    return Box(start(x, width, picture.width), start(y, height, picture.height), width, height)
