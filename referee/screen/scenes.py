"""Draws the views that have no controls of their own, on a window or off screen."""

import numpy as np
import pygame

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
            canvas.picture(frame.image if frame else None, canvas.rect)
            canvas.heading("Starting")


def rendered(view: View | None, frame: Frame, size: tuple[int, int]) -> Image:
    """The view as a picture. It needs no display."""
    surface = pygame.Surface(size, depth=32)
    draw(Canvas(surface), view, frame, frame.time, size[1])
    pixels = np.frombuffer(pygame.image.tobytes(surface, "RGB"), np.uint8)
    return np.ascontiguousarray(pixels.reshape(size[1], size[0], 3)[..., ::-1])
