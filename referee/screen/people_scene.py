"""The people: their picture, with names, crowns and rings that keep off every face and hand."""

import itertools
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from pygame import Rect

from referee.language import shown_name
from referee.screen import icons, theme
from referee.screen.canvas import Canvas, Point
from referee.screen.framing import wanted_part
from referee.video.arrays import Image
from referee.video.geometry import Box
from referee.views import Marker, Places

# In face widths. The detector's box leaves out the forehead and the ears.
_FACE = Box(-0.6, -0.72, 1.2, 1.32)
_HAIR = 1.05  # each way from the middle
_CROWN = 0.43  # of the head's width with its hair
_NAME = 2.6, 4.6  # units: the least and the most
_NAME_WIDTH = 17, 50  # the same


@dataclass(frozen=True)
class People:
    places: Places
    colours: Mapping[str, int]  # of those who get a name
    markers: Sequence[Marker] = ()
    crowned: Collection[str] = ()
    whole: bool = False  # whether someone may be wanted anywhere in the picture
    doubted: Collection[str] = ()  # whose hands are at fault


def face_box(head: Box) -> Box:
    return _FACE.placed(head.centre, head.width)


def draw_people(
    canvas: Canvas, rect: Rect, image: Image | None, people: People, now: float
) -> None:
    if image is None or min(rect.size) < 2:
        return
    places, hands = people.places, [marker.hand.box for marker in people.markers]
    picture, aspect = Box.of(image), rect.width / rect.height
    wanted = wanted_part(picture, list(places.heads.values()) or places.faces, hands)
    if people.whole:
        wanted = Box(0, wanted.y, picture.width, wanted.height)
    if places.layout != "auto" or not (places.heads or people.whole):
        wanted = picture
    part = canvas.framing.part(picture, wanted, aspect)
    x, y, width = canvas.glides.to(("part", picture), now, part.x, part.y, part.width, slow=2.5)
    if canvas.keyed:  # the streaming program lays the whole picture under the whole window
        canvas.picture(image, canvas.rect)
        canvas.area = canvas.area.clip(rect)
    else:
        canvas.picture(image, rect, Box(x, y, width, width / aspect))
    faces = [canvas.place_box(face_box(f)) for f in (*places.faces, *places.heads.values())]
    kept_clear = [*faces, *map(canvas.place_box, (*hands, *places.hands))]
    with canvas.within(rect):
        for name, seat in places.seats.items() if places.layout == "grid" else ():
            colour = theme.player_colour(people.colours[name]) if name in people.colours else None
            canvas.outline(canvas.place_box(seat), colour or theme.DIM, 0.3, 1)
        rings = [_ring(canvas, marker, people) for marker in people.markers]
        _names(canvas, people, [*kept_clear, *filter(None, rings)], now)
        canvas.uncover(kept_clear)


def _ring(canvas: Canvas, marker: Marker, people: People) -> Rect | None:
    """Gives the place of its tick, if it has one."""
    place, number = canvas.place_box(marker.hand.box), people.colours.get(marker.name)
    colour = theme.WHITE if number is None else theme.player_colour(number)
    radius = math.hypot(*place.size) / 2 + 1
    if marker.name in people.doubted:
        canvas.ring(place.center, radius, 1, theme.BAD)
    else:
        canvas.ring(place.center, radius, marker.progress, theme.GOLD, colour)
    if marker.done:
        return canvas.tick((place.centerx + radius + canvas.px(2), place.centery), 6)
    return None


def _names(canvas: Canvas, people: People, taken: list[Rect], now: float) -> None:
    places = people.places
    hands = {marker.name: canvas.place_box(marker.hand.box) for marker in people.markers}
    crowd = max(len(people.colours), len(places.faces), 2)
    room = min(canvas.area.width / crowd * 0.98, _between_heads(canvas, places, now))
    size = min(max(room / canvas.unit / 6.5, _NAME[0]), _NAME[1])
    for name, number in people.colours.items():
        words, crown = shown_name(name), None
        tag = canvas.tag_rect(words, (0, 0), size, room, number)
        if name in places.heads:
            head = places.heads[name]
            x, y, width = canvas.glides.to(("head", name), now, *head.centre, head.width)
            hair = canvas.place_box(Box(x, y, 0, 0).grown(_HAIR * width))
            if name in people.crowned:
                crown = _crown(canvas, hair, tag.height, taken, now)
            spots = _round(hair.union(crown or hair), tag)
        elif name in places.seats:
            spots = _inside(canvas.place_box(places.seats[name]).clip(canvas.area), *tag.size)
        else:
            spots = (
                _round(hands[name].inflate(tag.height, tag.height), tag) if name in hands else []
            )
        placed = free_tag(canvas, words, spots, (size, room, number), taken)
        if placed and name in people.crowned and not crown:
            _small_crown(canvas, placed)


def _between_heads(canvas: Canvas, places: Places, now: float) -> float:
    """The pixels for a name. A wider one would be pushed down, to where the fists pump."""
    across = sorted(canvas.place(*head.centre)[0] for head in places.heads.values())
    least, most = map(canvas.px, _NAME_WIDTH)
    gap = min((right - left for left, right in itertools.pairwise(across)), default=math.inf)
    (room,) = canvas.glides.to("name room", now, min(max(0.94 * gap, least), most), slow=2.5)
    return room


def free_tag(
    canvas: Canvas,
    words: str,
    spots: Sequence[Point],
    style: tuple[float, float, int],
    taken: list[Rect],
) -> Rect | None:
    """At the first spot that is not taken. Where the words fit nowhere, the shape alone may.

    `style` is the tag's size, room and player.
    """
    for label, spot in itertools.product((words, ""), spots):
        tag = canvas.tag_rect(label, spot, *style).clamp(canvas.area)
        if tag.collidelist(taken) < 0:
            taken.append(canvas.tag(label, tag.center, *style))
            return taken[-1]
    return None


def _crown(canvas: Canvas, hair: Rect, above: int, taken: list[Rect], now: float) -> Rect | None:
    """On the head, if that leaves so many pixels `above` it for the name."""
    image = icons.crown(max(round(_CROWN * hair.width / 4) * 4, 8))
    rect = image.get_rect(center=(hair.centerx, hair.top - _CROWN * hair.width / 6))
    rect.inflate_ip(0, -rect.height // 4)
    if rect.collidelist(taken) >= 0 or rect.top - above < canvas.area.top:
        return None
    canvas.sprite(image, rect.center, angle=5 * math.sin(3 * now))
    taken.append(rect)
    return rect


def _small_crown(canvas: Canvas, tag: Rect) -> None:
    """On the name's own shape. Beside the name, it could be taken for a neighbour's."""
    image = icons.crown(round(0.8 * tag.height))
    rect = image.get_rect(center=(tag.left + 0.55 * tag.height, tag.top - 0.1 * tag.height))
    canvas.sprite(image, rect.clamp(canvas.area).center, angle=10)


def _round(rect: Rect, tag: Rect) -> list[Point]:
    """Where a name may go, the best first. Beside a head, it could be taken for a neighbour's."""
    above = rect.top - tag.height / 2 - 1
    heights = above, above - tag.height - 2, rect.bottom + tag.height / 2
    return [*((rect.centerx, y) for y in heights), *beside(rect, tag)]


def beside(rect: Rect, tag: Rect) -> list[Point]:
    apart = (rect.width + tag.width) / 2 + 1
    return [(rect.centerx + side * apart, rect.centery) for side in (1, -1)]


def _inside(seat: Rect, width: float, height: int) -> list[Point]:
    rows = seat.bottom - height * 0.7, seat.top + height * 0.7
    shift = max(seat.width - width - height, 0) / 2
    return [(seat.centerx + side * shift, y) for side in (0, -1, 1) for y in rows]
