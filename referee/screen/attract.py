"""The kiosk's first screen. While nobody is there, rendered players show how it is played."""

import math
import random
from functools import lru_cache

from pygame import Rect

from referee.language import _, shown_name
from referee.rules.figures import THREE, Figure
from referee.screen import icons, theme
from referee.screen.canvas import Canvas
from referee.screen.people_scene import People, draw_people
from referee.synthetic.scene import Plan, Scene
from referee.video.arrays import Image
from referee.video.frames import Frame
from referee.views import KioskView

_ROUND, _STROKES = 4.6, (1.0, 1.55, 2.1, 2.65)  # seconds
# Pixels of the scene.
_HEIGHT, _WAIST, _PALM, _EACH = 660, 520, 52, 330
_TOPS, _SEED = ((190, 110, 50), (70, 150, 60), (130, 60, 150), (50, 110, 200)), 7


@lru_cache(maxsize=2)
def _scene(width: int) -> Scene:
    scene = Scene(min(width // _EACH, len(_TOPS)), (width, _HEIGHT), _SEED, _PALM)
    for actor, top in zip(scene.actors, _TOPS, strict=False):
        actor.shirt = top
    return scene


def rehearsal(now: float, aspect: float) -> Image:
    """As many players as suit a picture of this shape."""
    number, seconds = divmod(now, _ROUND)
    rng, scene = (
        random.Random(number),
        _scene(round(min(max(aspect, 1.3), 3.2) * 10) * _WAIST // 10),
    )
    for actor in scene.actors:
        actor.plans = [Plan(_STROKES, rng.choice(THREE), depth=1.3)]
    return scene.picture(seconds)[:_WAIST]


def draw_attract(canvas: Canvas, view: KioskView, frame: Frame | None, now: float) -> None:
    rect, brand = canvas.rect, canvas.brand
    game = _("Rock Paper Scissors")
    lead = brand.logo.shape[1] / brand.logo.shape[0] if brand.logo is not None else 0
    logo = canvas.heading(brand.title or game, game * bool(brand.title), theme.GOLD, min(lead, 3))
    canvas.logo(logo)
    top, foot = canvas.top_band().bottom, Rect(0, 0, rect.width, canvas.px(22))
    foot.bottom = rect.bottom
    picture = Rect(0, top, rect.width, foot.top - top).inflate(-canvas.px(2), 0)
    if view.leaders:
        board = picture.copy()
        if canvas.portrait:
            board.height = canvas.px(12 + 8 * len(view.leaders))
            board.bottom, picture.height = (
                picture.bottom,
                picture.height - board.height - canvas.px(2),
            )
        else:
            board.width = min(canvas.px(52), picture.width // 3)
            board.right, picture.width = picture.right, picture.width - board.width - canvas.px(2)
        _leaders(canvas, view, board)
    if frame and (view.markers or view.places.faces):
        draw_people(
            canvas, picture, frame.image, People(view.places, {}, view.markers, whole=True), now
        )
    else:
        canvas.picture(rehearsal(now, picture.width / max(picture.height, 1)), picture)
    _invitation(canvas, view, foot, now)


def _invitation(canvas: Canvas, view: KioskView, foot: Rect, now: float) -> None:
    y, side = foot.top + canvas.px(9), canvas.px(13)
    room = foot.width - side - canvas.px(8)
    words = canvas.text(view.title, (foot.centerx + side * 0.6, y), 9, room=room)
    wave = 16 * math.sin(5 * now) * max(math.sin(1.2 * now), 0)
    canvas.sprite(icons.icon(Figure.PAPER, side), (words.left - side * 0.7, y), angle=wave)
    canvas.text(" ".join(view.lines), (foot.centerx, foot.bottom - canvas.px(3)), 3.2, theme.GREY)


def _leaders(canvas: Canvas, view: KioskView, board: Rect) -> None:
    canvas.panel(board, theme.PANEL, 2)
    room = board.width - canvas.px(4)
    canvas.text(_("Tonight's best"), (board.centerx, board.top + canvas.px(6)), 6, theme.GOLD, room)
    step = min(canvas.px(9.5), (board.height - canvas.px(12)) / len(view.leaders))
    for n, (name, wins) in enumerate(view.leaders):
        y, left = board.top + canvas.px(11) + step * (n + 0.5), board.left + canvas.px(9)
        if wins == view.leaders[0][1]:
            canvas.sprite(icons.crown(canvas.px(5.5)), (left - canvas.px(4.2), y))
        canvas.text(
            shown_name(name), (left, y), 5, room=board.width - canvas.px(18), anchor="midleft"
        )
        canvas.text(
            str(wins), (board.right - canvas.px(2.5), y), 5.6, theme.GOLD, anchor="midright"
        )
