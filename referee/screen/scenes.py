"""Draws whichever view is on stage, on a window or off screen."""

from collections.abc import Mapping

import numpy as np
import pygame

from referee.kiosk.view import KioskView
from referee.match.calibration import GuideView
from referee.match.heats import BracketView
from referee.match.mirror import MirrorView
from referee.match.stage import MatchView
from referee.screen.bracket_scene import draw_bracket
from referee.screen.canvas import Canvas
from referee.screen.hand_scenes import draw_guide, draw_mirror
from referee.screen.kiosk_scene import draw_kiosk
from referee.screen.match_scene import draw_match
from referee.video.arrays import Image
from referee.video.frames import Frame


def draw(
    canvas: Canvas, view: object, frame: Frame | None, now: float, keys: Mapping[str, str]
) -> None:
    match view:
        case MatchView():
            draw_match(canvas, view, frame, now, keys)
        case KioskView():
            draw_kiosk(canvas, view, frame, now)
        case BracketView():
            draw_bracket(canvas, view)
        case MirrorView():
            draw_mirror(canvas, view, frame, keys)
        case GuideView():
            draw_guide(canvas, view, frame)
        case _:
            canvas.picture(frame.image if frame else None, canvas.rect)
            canvas.heading("Starting")


def rendered(view: object, frame: Frame, size: tuple[int, int]) -> Image:
    """The view as a picture. It needs no display."""
    surface = pygame.Surface(size, depth=32)
    draw(Canvas(surface), view, frame, frame.time, {})
    pixels = np.frombuffer(pygame.image.tobytes(surface, "RGB"), np.uint8)
    return np.ascontiguousarray(pixels.reshape(size[1], size[0], 3)[..., ::-1])
