"""The winning throw in a frame, as a picture and as the frames of a slow clip.

It is drawn with Pillow alone, so that it can be made beside the window's own drawing.
"""

from collections.abc import Collection, Iterator
from datetime import date

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw

from referee.language import _
from referee.rules.game import Game
from referee.screen import theme
from referee.screen.framing import wanted_part
from referee.screen.lettering import line_of
from referee.screen.theme import Brand
from referee.screen.wording import call_words, won_words
from referee.video.arrays import Image
from referee.video.geometry import Box
from referee.views import Evidence, ShownRound

PICTURE_WIDTH, CLIP_WIDTH, CLIP_FPS = 1600, 960, 25
_SLOWDOWN, _LAST_FRAME = 4, 1.2  # times; and seconds for which the clip stands at its end
_TALLEST, _MARGIN, _CAPTION = 0.62, 0.03, 0.17  # of the width
_ROUND_A_STRANGER, _BLOTS = 0.7, 5  # face widths that are hidden round one; and blots across that


class Framed:
    def __init__(
        self, game: Game, shown: ShownRound, evidence: Evidence, brand: Brand, width: int
    ) -> None:
        self._evidence, places = evidence, evidence.places
        whole, heads = Box.of(evidence.still.image), list(places.heads.values())
        part = wanted_part(whole, heads, (hand.box for hand in evidence.hands.values()))
        self._part = part if places.heads.keys() >= evidence.hands.keys() else whole
        self._strangers = [face for face in places.faces if face not in heads]
        margin, caption = round(_MARGIN * width), round(_CAPTION * width)
        scale = min((width - 2 * margin) / self._part.width, _TALLEST * width / self._part.height)
        across, down = (
            max(round(side * scale), 2) for side in (self._part.width, self._part.height)
        )
        self._photo = np.s_[
            margin : margin + down, (width - across) // 2 : (width - across) // 2 + across
        ]
        sheet = Pillow.new("RGB", (width, (margin + down + caption) // 2 * 2), theme.NIGHT)
        edge, left = margin // 4, (width - across) // 2
        border = left - edge, margin - edge, left + across + edge, margin + down + edge
        ImageDraw.Draw(sheet).rounded_rectangle(border, edge, theme.GOLD)
        how = call_words(game, shown)[0] if shown.story.clash else _(game.title)
        lines = (
            (won_words(shown.played.standing), 0.4, theme.GOLD, 0.36),
            (how, 0.17, theme.WHITE, 0.68),
            (f"{brand.title}  {date.today()}".strip(), 0.11, theme.GREY, 0.88),
        )
        for words, size, colour, y in lines:
            line = line_of(words, round(size * caption), colour, width - 2 * caption)
            top = round(margin + down + y * caption - line.height / 2)
            sheet.paste(line, ((width - line.width) // 2, top), line)
        if brand.logo is not None:
            logo = Pillow.fromarray(brand.logo)
            logo.thumbnail((caption - margin, caption - 2 * margin))
            sheet.paste(logo, (margin, margin + down + (caption - logo.height) // 2), logo)
        self._sheet = np.array(sheet)[..., ::-1]

    def picture(self) -> Image:
        return self._with(self._evidence.still.image)

    def clip(self) -> Iterator[tuple[float, Image]]:
        """Each frame at its time. Between two of the camera's, one fades into the next."""
        footage, still = self._evidence.footage or [self._evidence.still], self._evidence.still
        footage = [frame for frame in footage if frame.time <= still.time] or [still]
        start, earlier, image = footage[0].time, 0.0, self._with(footage[0].image)
        for frame in footage[1:]:
            later, following = (frame.time - start) * _SLOWDOWN, self._with(frame.image)
            for time in np.arange(earlier, later, 1 / CLIP_FPS):
                share = (time - earlier) / (later - earlier)
                yield float(time), cv2.addWeighted(image, 1 - share, following, share, 0)
            earlier, image = later, following
        yield earlier + _LAST_FRAME, image

    def _with(self, image: Image) -> Image:
        sheet, part = self._sheet.copy(), _cut(_hidden(image, self._strangers), self._part)
        sheet[self._photo] = cv2.resize(
            part, sheet[self._photo].shape[1::-1], None, 0, 0, cv2.INTER_CUBIC
        )
        return sheet


def _cut(image: Image, box: Box) -> Image:
    box = box.clipped(Box.of(image))
    return image[int(box.y) : int(box.y + box.height), int(box.x) : int(box.x + box.width)]


def _hidden(image: Image, faces: Collection[Box]) -> Image:
    """Nobody has asked the onlookers, so their faces are blurred."""
    image = image.copy()
    for face in faces:
        part = _cut(image, face.grown(_ROUND_A_STRANGER * face.width))
        if part.size:
            blots = cv2.resize(part, (_BLOTS, _BLOTS), interpolation=cv2.INTER_AREA)
            part[:] = cv2.resize(blots, part.shape[1::-1], interpolation=cv2.INTER_CUBIC)
    return image
