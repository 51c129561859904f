"""The drawing kit that every scene uses. Sizes are in units: hundredths of the shorter side."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache

import cv2
import pygame
from pygame import Rect

from referee.rules.figures import Figure
from referee.screen import icons, theme
from referee.screen.lettering import lettered, wrapped
from referee.screen.theme import Colour
from referee.video.arrays import Image
from referee.video.geometry import Box, Crop
from referee.views import HandView

Point = tuple[float, float]
_BONES = ((0, 1, 2, 3, 4), (5, 6, 7, 8), (9, 10, 11, 12), (13, 14, 15, 16), (17, 18, 19, 20))
_PALM = (0, 5, 9, 13, 17, 0)


@lru_cache(maxsize=40)
def _panel(size: tuple[int, int], colour: Colour, alpha: int, radius: int) -> pygame.Surface:
    panel = pygame.Surface(size, pygame.SRCALPHA)
    pygame.draw.rect(panel, (*colour, alpha), panel.get_rect(), border_radius=radius)
    return panel


class Canvas:
    def __init__(self, surface: pygame.Surface) -> None:
        self.surface, self.rect = surface, surface.get_rect()
        self.unit = min(self.rect.size) / 100
        self.portrait = self.rect.height > self.rect.width
        self.area, self._scale = self.rect, 1.0  # where the picture is, and how enlarged
        self._shown: tuple[Image, pygame.Surface] | None = None
        self._part: tuple[object, pygame.Surface] | None = None
        self.targets: list[tuple[Rect, Callable[[], object]]] = []
        self.pointer = -1, -1

    def px(self, units: float) -> int:
        return max(1, round(units * self.unit))

    def picture(
        self, image: Image | None, clear: Rect, whole: bool = False, fill: bool = True
    ) -> None:
        """The picture, all inside `clear` if it must be `whole`. `fill` wipes what is round it."""
        if image is None:
            self.surface.fill(theme.NIGHT)
            return
        height, width = image.shape[:2]
        room = clear if whole else self.rect
        self._scale = min(room.width / width, room.height / height)
        self.area = Rect(
            0, 0, max(1, round(width * self._scale)), max(1, round(height * self._scale))
        )
        self.area.center = clear.center
        self.area.clamp_ip(room)
        if (
            not self._shown
            or self._shown[0] is not image
            or self._shown[1].get_size() != self.area.size
        ):
            pixels = cv2.cvtColor(
                image if self._scale == 1 else cv2.resize(image, self.area.size), cv2.COLOR_BGR2BGRA
            )
            surface = pygame.image.frombuffer(pixels.data, self.area.size, "BGRA")
            surface.set_alpha(None)
            self._shown = image, surface
        if fill and self.area != self.rect:
            self.surface.fill(theme.NIGHT)
        self.surface.blit(self._shown[1], self.area)

    def close_up(self, image: Image, box: Box, rect: Rect) -> None:
        """A square of the picture, enlarged. What lies beyond the picture's edge is black."""
        crop = Crop(*box.centre, box.width).cut(image, max(rect.width, 1), cv2.BORDER_CONSTANT)
        self.surface.blit(pygame.image.frombuffer(crop.tobytes(), crop.shape[1::-1], "BGR"), rect)

    def cached(self, key: object, rect: Rect, draw: Callable[[], None]) -> None:
        """Draw a costly part once, and show that again for as long as `key` stays equal."""
        if self._part is None or self._part[0] != (key, rect):
            screen, self.surface = self.surface, pygame.Surface(self.rect.size, pygame.SRCALPHA)
            try:
                draw()
                self._part = (key, rect), self.surface.subsurface(rect.clip(self.rect)).copy()
            finally:
                self.surface = screen
        self.surface.blit(self._part[1], rect.clip(self.rect))

    def place(self, x: float, y: float) -> Point:
        """Where a pixel of the picture is on the screen."""
        return self.area.x + x * self._scale, self.area.y + y * self._scale

    def place_box(self, box: Box) -> Rect:
        return Rect(self.place(box.x, box.y), (box.width * self._scale, box.height * self._scale))

    def panel(
        self, rect: Rect, colour: Colour = theme.NIGHT, alpha: int = 215, round_: float = 0
    ) -> None:
        radius = self.px(round_) if round_ else 0
        if alpha == 255:
            pygame.draw.rect(self.surface, colour, rect, border_radius=radius)
        elif rect.width > 0 and rect.height > 0:
            self.surface.blit(_panel(rect.size, colour, alpha, radius), rect)

    def outline(self, rect: Rect, colour: Colour, width: float = 0.5, round_: float = 1.5) -> None:
        pygame.draw.rect(self.surface, colour, rect, self.px(width), self.px(round_))

    def line(self, start: Point, end: Point, colour: Colour, width: float = 0.4) -> None:
        pygame.draw.line(self.surface, colour, start, end, self.px(width))

    def disc(self, centre: Point, radius: float, colour: Colour, width: float = 0) -> None:
        pygame.draw.circle(
            self.surface, colour, centre, self.px(radius), self.px(width) if width else 0
        )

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
        return self.surface.blit(image, image.get_rect(**{anchor: at}))

    def paragraph(self, words: str, rect: Rect, size: float, colour: Colour = theme.WHITE) -> None:
        """Centred lines, as large as `size` and the rectangle allow."""
        while True:
            lines = wrapped(words, self.px(size), rect.width)
            if len(lines) * self.px(size * 1.2) <= rect.height or size < 2:
                break
            size *= 0.88
        for n, line in enumerate(lines):
            y = rect.centery + (n - (len(lines) - 1) / 2) * self.px(size * 1.2)
            self.text(line, (rect.centerx, y), size, colour, rect.width)

    def tag(
        self,
        words: str,
        at: Point,
        size: float,
        room: float,
        player: int | None = None,
        colour: Colour = theme.WHITE,
    ) -> Rect:
        """A label that stays readable over any picture, with the player's badge."""
        lead = self.px(size * 1.15) if player is not None else 0
        image = lettered(words, self.px(size), colour, max(int(room) - lead - self.px(1.6), 20))
        rect = Rect(0, 0, image.get_width() + lead + self.px(1.6), self.px(size * 1.5))
        rect.center = round(at[0]), round(at[1])
        rect.clamp_ip(self.rect)
        self.panel(rect, alpha=255, round_=size * 0.4)
        if player is not None:
            self.badge(player, (rect.x + self.px(0.6) + lead / 2, rect.centery), size * 0.95)
        self.surface.blit(image, image.get_rect(midright=(rect.right - self.px(0.8), rect.centery)))
        return rect

    def icon(self, figure: Figure, centre: Point, size: float) -> None:
        image = icons.icon(figure, self.px(size))
        self.surface.blit(image, image.get_rect(center=centre))

    def badge(self, player: int, centre: Point, size: float) -> None:
        image = icons.badge(player, self.px(size))
        self.surface.blit(image, image.get_rect(center=centre))

    def tick(self, centre: Point, size: float) -> None:
        self.disc(centre, size / 2, theme.GOOD)
        corners = ((-0.25, 0.02), (-0.07, 0.2), (0.26, -0.18))
        path = [(centre[0] + x * self.px(size), centre[1] + y * self.px(size)) for x, y in corners]
        pygame.draw.lines(self.surface, theme.NIGHT, False, path, self.px(size / 7))

    def ring(self, centre: Point, radius: float, progress: float, colour: Colour) -> None:
        """A hold's progress, clockwise from the top. `radius` is in pixels."""
        width = self.px(1.4)
        pygame.draw.circle(self.surface, theme.PANEL, centre, radius + width, width)
        angles = [min(progress, 1) * math.tau * n / 40 for n in range(41)]
        edges = [(a, radius + width) for a in angles] + [(a, radius) for a in reversed(angles)]
        if progress > 0.01:
            corners = [(centre[0] + r * math.sin(a), centre[1] - r * math.cos(a)) for a, r in edges]
            pygame.draw.polygon(self.surface, colour, corners)

    def bar(self, rect: Rect, share: float, colour: Colour) -> None:
        self.panel(rect, theme.PANEL, 255)
        self.panel(
            Rect(rect.topleft, (rect.width * min(max(share, 0), 1), rect.height)), colour, 255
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

    def heading(self, title: str, line: str = "", colour: Colour = theme.WHITE) -> Rect:
        """The band at the top, which holds the one thing to read."""
        band = self.top_band()
        self.panel(band)
        if line:
            self.text(title, (band.centerx, band.height * 0.34), 9, colour)
            below = Rect(
                self.px(3), band.height * 0.62, band.width - self.px(6), band.height * 0.36
            )
            self.paragraph(line, below, 5)
        else:
            self.paragraph(title, band.inflate(-self.px(6), -self.px(2)), 10.5, colour)
        return band

    def top_band(self) -> Rect:
        return Rect(0, 0, self.rect.width, self.px(30 if self.portrait else 20))

    def target(self, rect: Rect, action: Callable[[], object]) -> bool:
        """Make a part of the screen take clicks. True if the pointer is on it."""
        self.targets.append((rect, action))
        return rect.collidepoint(self.pointer)

    def click(self) -> None:
        """On whatever was drawn last under the pointer."""
        for rect, action in reversed(self.targets):
            if rect.collidepoint(self.pointer):
                action()
                return

    def button(
        self, words: str, rect: Rect, action: Callable[[], object], colour: Colour = theme.PANEL
    ) -> None:
        self.panel(rect, colour, 255, 1.5)
        if self.target(rect, action):
            self.outline(rect, theme.WHITE, 0.4)
        ink = theme.NIGHT if colour == theme.GOLD else theme.WHITE
        self.text(words, rect.center, 4.4, ink, rect.width - self.px(2))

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
