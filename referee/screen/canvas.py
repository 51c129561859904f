"""The drawing kit that every scene uses. Sizes are in units: hundredths of the shorter side."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

import cv2
import pygame
from pygame import Rect, Surface, Vector2

from referee.rules.figures import Sign
from referee.screen import icons, theme
from referee.screen.easing import Glides
from referee.screen.framing import Framing
from referee.screen.lettering import lettered, width_of, wrapped
from referee.screen.theme import Brand, Colour
from referee.video.arrays import Image
from referee.video.geometry import Box, Crop
from referee.views import HandView

Point = tuple[float, float]
_BONES = ((0, 1, 2, 3, 4), (5, 6, 7, 8), (9, 10, 11, 12), (13, 14, 15, 16), (17, 18, 19, 20))
_PALM = (0, 5, 9, 13, 17, 0)
_EDGE = 0.4  # units round a picture
_CORNERS = ("topleft", "topright", "bottomleft", "bottomright")


@lru_cache(maxsize=4)
def _veil(size: tuple[int, int], colour: Colour, alpha: int) -> Surface:
    veil = Surface(size, pygame.SRCALPHA)
    veil.fill((*colour, alpha))
    return veil


class Canvas:
    def __init__(self, surface: Surface, brand: Brand | None = None) -> None:
        self.surface, self.rect, self.brand = surface, surface.get_rect(), brand or Brand()
        self.unit = min(self.rect.size) / 100
        self.portrait = self.rect.height > self.rect.width
        self.glides, self.framing = Glides(), Framing()
        # Where the picture is, how enlarged, and where its own corner would be.
        self.area, self._scale, self._origin = self.rect, 1.0, (0.0, 0.0)
        self._shown: tuple[Image, object, Surface] | None = None
        self.targets: list[tuple[Rect, Callable[[], object]]] = []
        self.pointer = -1, -1
        self.keyed = False  # whether the backdrop is a chroma key, and the picture is left out

    def px(self, units: float) -> int:
        return max(1, round(units * self.unit))

    def backdrop(self) -> None:
        if self.keyed:
            self._fill(self.rect, theme.CHROMA_KEY)
        else:
            self.surface.blit(icons.sunburst(self.rect.size), (0, 0))

    @contextmanager
    def within(self, rect: Rect) -> Iterator[None]:
        self.surface.set_clip(rect)
        try:
            yield
        finally:
            self.surface.set_clip(None)

    def picture(self, image: Image, rect: Rect, part: Box | None = None) -> None:
        """The picture, or a part of it, as large as fits."""
        whole = Box.of(image)
        part = part or whole
        scale = self._scale = max(min(rect.width / part.width, rect.height / part.height), 1e-3)
        self._origin = rect.centerx - part.centre[0] * scale, rect.centery - part.centre[1] * scale
        shown = part.clipped(whole)
        x, y = min(round(shown.x), image.shape[1] - 1), min(round(shown.y), image.shape[0] - 1)
        cut = Rect(x, y, max(round(shown.width), 1), max(round(shown.height), 1))
        self.area = self.place_box(Box(*cut)).clamp(rect)
        self.area.size = max(self.area.width, 1), max(self.area.height, 1)
        if self.keyed:
            return
        if not self._shown or self._shown[0] is not image or self._shown[1] != (cut, self.area):
            pixels = cv2.resize(image[cut.top : cut.bottom, cut.left : cut.right], self.area.size)
            pixels = cv2.cvtColor(pixels, cv2.COLOR_BGR2BGRA)
            surface = pygame.image.frombuffer(pixels.data, self.area.size, "BGRA")
            surface.set_alpha(None)
            self._shown = image, (cut, self.area), surface
        edge = self.px(_EDGE)
        self.surface.blit(self._shown[2], self.area)
        self._corners(self.area, icons.disc(self.px(1.2), theme.CHOSEN, hole=True))
        self.outline(self.area.inflate(2 * edge, 2 * edge), theme.CHOSEN, _EDGE, _EDGE * 2)

    def uncover(self, rects: Iterable[Rect]) -> None:
        """Show the picture again in these places, whatever has been drawn over it."""
        for rect in (rect.clip(self.area) for rect in rects):
            if self.keyed:
                self._fill(rect.clip(self.surface.get_clip()), theme.CHROMA_KEY)
            elif self._shown:
                self.surface.blit(self._shown[2], rect, rect.move(-self.area.x, -self.area.y))

    def close_up(self, image: Image, box: Box, rect: Rect) -> None:
        """A square of the picture, enlarged. What lies beyond the picture's edge is black."""
        crop = Crop(*box.centre, box.width).cut(image, max(rect.width, 1), cv2.BORDER_CONSTANT)
        self.surface.blit(pygame.image.frombuffer(crop.tobytes(), crop.shape[1::-1], "BGR"), rect)

    def logo(self, rect: Rect) -> None:
        if self.brand.logo is not None and min(rect.size) > 1:
            self.sprite(icons.fitted(self.brand, rect.size), rect.center)

    def place(self, x: float, y: float) -> Point:
        """Where a pixel of the picture is on the screen."""
        return self._origin[0] + x * self._scale, self._origin[1] + y * self._scale

    def place_box(self, box: Box) -> Rect:
        size = round(box.width * self._scale), round(box.height * self._scale)
        return Rect([round(each) for each in self.place(box.x, box.y)], size)

    def panel(self, rect: Rect, colour: Colour, round_: float = 0) -> None:
        radius = min(self.px(round_) if round_ else 0, min(rect.size) // 2)
        for part in (rect.inflate(-2 * radius, 0), rect.inflate(0, -2 * radius)):
            self._fill(part.clip(self.surface.get_clip()), colour)
        if radius > 0:
            self._corners(rect, icons.disc(radius, colour))

    def veil(self, alpha: int) -> None:
        self.surface.blit(_veil(self.rect.size, theme.NIGHT, alpha), (0, 0))

    def outline(self, rect: Rect, colour: Colour, width: float = 0.5, round_: float = 1.5) -> None:
        pygame.draw.rect(self.surface, colour, rect, self.px(width), self.px(round_))

    def line(self, start: Point, end: Point, colour: Colour, width: float = 0.4) -> None:
        pygame.draw.line(self.surface, colour, start, end, self.px(width))

    def disc(self, centre: Point, radius: float, colour: Colour) -> None:
        self.sprite(icons.disc(self.px(radius), colour), centre)

    def sprite(
        self,
        image: Surface,
        centre: Point | Vector2,
        scale: float = 1,
        angle: float = 0,
        opacity: float = 1,
    ) -> Rect:
        if abs(scale - 1) > 0.004 or angle:
            image = pygame.transform.rotozoom(image, angle, max(scale, 0.01))
        if opacity < 1:
            image = image.copy()
            image.set_alpha(round(255 * opacity))
        return self.surface.blit(image, image.get_rect(center=(centre[0], centre[1])))

    def text(
        self,
        words: str,
        at: Point,
        size: float,
        colour: Colour = theme.WHITE,
        room: float | None = None,
        anchor: str = "center",
    ) -> Rect:
        """`room` is the most pixels that it may be wide."""
        image = lettered(words, self.px(size), colour, int(room or self.rect.width - self.px(6)))
        rect = image.get_rect(**{anchor: at})
        if self.keyed and self._is_key_at(rect.center):
            self.panel(rect.inflate(self.px(1.5), 0), theme.NIGHT, 1)
        return self.surface.blit(image, rect)

    def paragraph(self, words: str, rect: Rect, size: float, colour: Colour = theme.WHITE) -> None:
        """Centred lines, as large as `size` and the rectangle allow."""
        while True:
            lines = wrapped(words, self.px(size), rect.width)
            narrow = all(width_of(line, self.px(size)) <= rect.width for line in lines)
            if (narrow and len(lines) * self.px(size * 1.15) <= rect.height) or size < 2.2:
                break
            size *= 0.92
        for n, line in enumerate(lines):
            y = rect.centery + (n - (len(lines) - 1) / 2) * self.px(size * 1.15)
            self.text(line, (rect.centerx, y), size, colour, rect.width)

    def plate(self, words: str, rect: Rect, player: int, colour: Colour | None = None) -> None:
        """A name on the player's colour, after their shape."""
        height = rect.height / self.unit
        self.panel(rect, colour or theme.player_colour(player), min(height * 0.35, 2))
        side, size = round(rect.height * 0.68), height * 0.66
        room = rect.width - side - rect.height * 0.55
        width = min(width_of(words, self.px(size)), room) + rect.height * 0.12 if words else 0
        left = rect.centerx - (width + side) / 2
        self.sprite(icons.badge(player, side, theme.NIGHT), (left + side / 2, rect.centery))
        if words:
            at = left + side + rect.height * 0.12, rect.centery
            self.text(words, at, size, theme.NIGHT, max(room, 8), "midleft")

    def tag_rect(self, words: str, at: Point, size: float, room: float, player: int | None) -> Rect:
        height = self.px(size * 1.5)
        width = width_of(words, self.px(size)) + height * (0.6 + 0.7 * (player is not None)) + 3
        rect = Rect(0, 0, min(width, max(room, 2 * height)) if words else height, height)
        rect.center = round(at[0]), round(at[1])
        return rect.clamp(self.rect)

    def tag(
        self,
        words: str,
        at: Point,
        size: float,
        room: float,
        player: int | None = None,
        colour: Colour = theme.WHITE,
    ) -> Rect:
        """A label that stays readable over any picture."""
        rect = self.tag_rect(words, at, size, room, player)
        if player is None:
            self.panel(rect, theme.NIGHT, size * 0.5)
            self.text(words, rect.center, size, colour, rect.width - rect.height * 0.4)
        else:
            self.plate(words, rect, player)
        return rect

    def icon(self, sign: Sign, centre: Point, size: float) -> None:
        self.sprite(icons.icon(sign, self.px(size)), centre)

    def badge(self, player: int, centre: Point, size: float) -> None:
        self.sprite(icons.badge(player, self.px(size), theme.player_colour(player)), centre)

    def tick(self, centre: Point, size: float) -> Rect:
        return self.sprite(icons.tick(self.px(size)), centre)

    def ring(
        self,
        centre: Point,
        radius: float,
        progress: float,
        colour: Colour,
        rest: Colour | None = None,
    ) -> None:
        """A hold's progress, clockwise from the top. `radius` is in pixels, to its inner edge."""
        if rest:
            pygame.draw.circle(self.surface, rest, centre, radius + self.px(0.7), self.px(0.7))
        angles, width = [min(progress, 1) * math.tau * n / 48 for n in range(49)], self.px(1.5)
        edges = [(a, radius + width) for a in angles] + [(a, radius) for a in reversed(angles)]
        if progress > 0.01:
            corners = [(centre[0] + r * math.sin(a), centre[1] - r * math.cos(a)) for a, r in edges]
            pygame.draw.polygon(self.surface, colour, corners)

    def bar(self, rect: Rect, share: float, colour: Colour, rest: Colour = theme.PANEL) -> None:
        self.panel(rect, rest, 0.6)
        self.panel(
            Rect(rect.topleft, (rect.width * min(max(share, 0), 1), rect.height)), colour, 0.6
        )

    def skeleton(self, hand: HandView, colour: Colour) -> Rect:
        """Draws it, and gives the hand's place on the screen."""
        points = [self.place(x, y) for x, y in hand.points]
        width = max(2, round(hand.palm * self._scale / 22))
        for chain in (*_BONES, _PALM):
            pygame.draw.lines(self.surface, colour, False, [points[n] for n in chain], width)
        for tip in (4, 8, 12, 16, 20):
            pygame.draw.circle(self.surface, theme.WHITE, points[tip], width)
        return self.place_box(hand.box)

    def heading(
        self,
        title: str,
        line: str = "",
        colour: Colour = theme.WHITE,
        lead: float = 0,
        grown: float = 1,
    ) -> Rect:
        """The one thing to read. Gives the room for a picture before it, `lead` heights wide."""
        self.back_top_band()
        words = self.top_band().inflate(-self.px(4), -self.px(2.5))
        words.y -= self.px(0.4)
        picture = Rect(0, 0, self.px(15) * lead, self.px(15))
        size = 9.6 if line else 11.5
        if lead and self.portrait:
            picture.midtop = words.midtop
            words = Rect(words.left, picture.bottom, words.width, words.bottom - picture.bottom)
        elif lead:
            wanted = max(width_of(title, self.px(size)), width_of(line, self.px(5))) + self.px(4)
            words.width = round(min(wanted, words.width - picture.width))
            words.left = (self.rect.width - words.width + picture.width) // 2
            picture.midright = words.midleft
        upper = Rect(words.topleft, (words.width, words.height * (0.63 if line else 1)))
        self.paragraph(title, upper.inflate(0, self.px(1.5)), size * grown, colour)
        if line:
            self.paragraph(line, Rect(upper.bottomleft, (words.width, words.height * 0.39)), 5)
        return picture

    def top_band(self) -> Rect:
        return Rect(0, 0, self.rect.width, self.px(35 if self.portrait else 19))

    def back_top_band(self) -> None:
        """Over a chroma key, words need a ground of their own."""
        if self.keyed:
            self.panel(self.top_band(), theme.NIGHT)

    def target(self, rect: Rect, action: Callable[[], object]) -> bool:
        """Make a part of the screen take clicks. True if the pointer is on it."""
        self.targets.append((rect, action))
        return rect.collidepoint(self.pointer)

    def follow_mouse(self, event: pygame.event.Event) -> None:
        """A click goes to whatever was drawn last under the pointer."""
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
            self.pointer = event.pos
        clicked = event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT
        for rect, action in reversed(self.targets) if clicked else ():
            if rect.collidepoint(self.pointer):
                action()
                return

    def button(
        self, words: str, rect: Rect, action: Callable[[], object], colour: Colour = theme.PANEL
    ) -> None:
        self.panel(rect, colour, 1.5)
        if self.target(rect, action):
            self.outline(rect, theme.WHITE, 0.4)
        ink = theme.NIGHT if colour == theme.GOLD else theme.WHITE
        self.paragraph(words, rect.inflate(-self.px(2), -self.px(1)), 4.4, ink)

    def cells(self, rect: Rect, count: int, columns: int, gap: float = 1) -> Sequence[Rect]:
        """Equal cells in reading order, with a short last row centred."""
        rows = math.ceil(count / columns)
        width, height = rect.width / columns, rect.height / rows
        cells = []
        for row, column in (divmod(n, columns) for n in range(count)):
            indent = max(0, (row + 1) * columns - count) / 2
            cell = Rect(rect.x + (column + indent) * width, rect.y + row * height, width, height)
            cells.append(cell.inflate(-self.px(gap), -self.px(gap)))
        return cells

    def _is_key_at(self, point: tuple[int, int]) -> bool:
        key = pygame.Color(theme.CHROMA_KEY)
        return self.rect.collidepoint(point) and self.surface.get_at(point) == key

    def _fill(self, rect: Rect, colour: Colour) -> None:
        """Ten times as fast as the surface's own `fill`."""
        pixels = pygame.surfarray.pixels2d(self.surface)
        pixels[rect.left : rect.right, rect.top : rect.bottom] = (
            self.surface.map_rgb(colour) % 2**32
        )

    def _corners(self, rect: Rect, disc: Surface) -> None:
        """Each quarter of the disc, in its corner."""
        half = disc.get_width() // 2
        for corner in _CORNERS:
            source, target = Rect(0, 0, half, half), Rect(0, 0, half, half)
            setattr(source, corner, getattr(disc.get_rect(), corner))
            setattr(target, corner, getattr(rect, corner))
            self.surface.blit(disc, target, source)
