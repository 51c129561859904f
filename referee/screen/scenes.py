"""Draws the views that have no controls of their own, on a window or off screen."""

import numpy as np
import pygame

from referee.language import _
from referee.screen.canvas import Canvas
from referee.screen.hand_scenes import draw_guide, draw_mirror
from referee.screen.kiosk_scene import draw_kiosk
from referee.screen.match_scene import draw_match
from referee.video.arrays import Image
from referee.video.frames import Frame
from referee.views import GuideView, KioskView, MatchView, MirrorView, View


def draw(canvas: Canvas, view: View | None, frame: Frame | None, now: float, bottom: int) -> None:
    """Below `bottom` are the host's buttons."""
    match view:
        case MatchView():
            draw_match(canvas, view, frame, now, bottom)
        case KioskView():
            draw_kiosk(canvas, view, frame, now)
        case MirrorView():
            draw_mirror(canvas, view, frame, bottom)
        case GuideView():
            draw_guide(canvas, view, frame, bottom)
        case _:
            canvas.backdrop()
            canvas.text(_("Starting"), canvas.rect.center, 10)


def off_screen(size: tuple[int, int]) -> Canvas:
    return Canvas(pygame.Surface(size, depth=32))


def rendered(view: View | None, frame: Frame, canvas: Canvas) -> Image:
    """The view as a picture. Things glide from where they last were on this canvas."""
    width, height = canvas.rect.size
    draw(canvas, view, frame, frame.time, height)
    pixels = np.frombuffer(pygame.image.tobytes(canvas.surface, "RGB"), np.uint8)
    return np.ascontiguousarray(pixels.reshape(height, width, 3)[..., ::-1])
