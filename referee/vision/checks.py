"""Whether a picture is good enough to referee, and what to do if it is not."""

import statistics
from collections.abc import Sequence

from referee.diagnostics import Finding
from referee.language import _
from referee.video.arrays import Image

SMALLEST_PALM = 26  # pixels, a hand of about 50: below this, rethrows grow common
HAND_IN_PALMS = 1.9
_NEAR = 0.1  # of the picture's shorter side, for a palm at about arm's length from the camera
_DIM, _GLARING = 50, 215  # mean grey levels
_BLOWN_OUT = 0.2  # the share of white pixels that means a window or a lamp behind the players
SLOWEST_RATE = 14  # frames a second: a hold must give three frames


def light(image: Image) -> Finding:
    grey = image[::8, ::8].mean(axis=2)
    level = round(grey.mean())
    if grey.mean() < _DIM:
        return Finding(
            _("Light"),
            _("dim, level {level} of 255", level=level),
            _("Add a lamp beside the screen."),
        )
    if grey.mean() > _GLARING or (grey > 248).mean() > _BLOWN_OUT:
        return Finding(
            _("Light"),
            _("glaring, level {level} of 255", level=level),
            _("Turn the camera away from windows and lamps."),
        )
    return Finding(_("Light"), _("good, level {level} of 255", level=level))


def frame_rate(rate: float) -> Finding:
    remedy = _("Add light, or use another USB port.") if rate < SLOWEST_RATE else ""
    return Finding(_("Frame rate"), _("{count} a second", count=round(rate)), remedy)


def is_far(palm: float, shorter_side: int) -> bool:
    """Whether coming closer would help: in a tiny picture, even a near hand has few pixels."""
    return palm < min(SMALLEST_PALM, _NEAR * shorter_side)


def hand_size(palms: Sequence[float]) -> Finding:
    if not palms:
        return Finding(_("Hand size"), _("no hand seen"), _("Hold up a hand."))
    palm = statistics.median(palms)
    remedy = _("Move closer, or use 1080p.") if palm < SMALLEST_PALM else ""
    return Finding(_("Hand size"), _("{count} pixels", count=round(palm * HAND_IN_PALMS)), remedy)
