"""Rendered players who stand in a row, pump and throw, with exact truth."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from referee.rules.figures import Figure, Sign
from referee.synthetic.poses import model_pose, random_build
from referee.synthetic.render import SKINS, Finish, Sprite, render
from referee.synthetic.skeleton import joints, orientation
from referee.tracking.layouts import Layout
from referee.video.arrays import Image
from referee.video.frames import Frame
from referee.video.geometry import Box, Point

_SHIRTS = ((150, 90, 40), (70, 120, 50), (110, 50, 100), (60, 60, 65), (140, 130, 50))
_HAIR = ((25, 30, 40), (30, 55, 90), (20, 20, 22), (70, 130, 170))
_OPENING = 0.12  # seconds that fingers take to open
_HOLD = 1.3  # seconds
_POSE_STEPS = 3


@dataclass(frozen=True)
class Plan:
    """One player's part in one round."""

    beats: Sequence[float]  # the bottoms of the strokes; the last is the throw
    figure: Figure
    opens: float = 0.0  # seconds after the throw at which the figure is formed
    pumps: bool = True
    slant: float = 7.0  # degrees from straight up, away from the body, in which the fist rises
    depth: float = 2.0  # palms that it rises
    pause: float = 0.0  # of each stroke, that it rests at the bottom first

    def lift(self, time: float) -> float:
        """How far up its stroke the hand is, from 0 to 1."""
        beats = self.beats
        if not self.pumps or len(beats) < 2:
            return 0.0
        for start, end in itertools.pairwise([2 * beats[0] - beats[1], *beats]):
            if start <= time < end:
                share = max((time - start) / (end - start) - self.pause, 0) / (1 - self.pause)
                return math.sin(math.pi * share**1.25)
        since = time - beats[-1]
        return 0.16 * math.sin(math.pi * since / 0.35) if 0 <= since < 0.35 else 0.0

    def formed(self, time: float) -> float:
        """How far the fist has become the figure, from 0 to 1."""
        opened = (time - self.beats[-1] - self.opens) / _OPENING + 1
        closed = (self.beats[-1] + max(self.opens, 0) + _HOLD - time) / (2 * _OPENING) + 1
        return min(max(min(opened, closed), 0.0), 1.0)


class Actor:
    """Change its fields while the scene runs, and the next frame shows it."""

    def __init__(
        self, place: Point, unit: float, palm: float, side: int, seed: Sequence[int]
    ) -> None:
        """`unit` is the body's scale in pixels, a little over half the face's width."""
        rng = np.random.default_rng(seed)
        (self.x, self.y), self.unit, self.palm, self.side = place, unit, palm, side
        self.plans: list[Plan] = []
        self.present, self.masked, self.turned = True, False, False
        self.reach = 0.0  # pixels by which the throwing hand is held out to the right
        self.second: Figure | None = None  # what the other hand holds up, wide of the body
        self.showing: Sign | None = Figure.ROCK  # between throws; None lowers the hand
        self.skin = SKINS[rng.integers(len(SKINS))]
        self.shirt, self.hair = (kinds[rng.integers(len(kinds))] for kinds in (_SHIRTS, _HAIR))
        self._build, self._sway = random_build(rng), rng.uniform(0, math.tau)
        self._view = rng.uniform([-18, -5, 12], [18, 18, 35])
        self._sprites: dict[tuple[Sign | None, int], Sprite] = {}

    def sprite(self, figure: Sign | None, step: int = _POSE_STEPS) -> Sprite:
        """The hand `step` thirds of the way from a fist to a figure; hanging idle for None."""
        if step == 0 or figure is Figure.ROCK:
            figure, step = Figure.ROCK, 0
        if (figure, step) not in self._sprites:
            share, (roll, pitch, turn) = step / _POSE_STEPS, self._view
            pose = model_pose(Figure.ROCK).towards(model_pose(figure or Figure.PAPER), share)
            view = orientation(roll / 2 - 70 * share, 0, turn - 30 * share)
            if figure is not Figure.LIZARD:
                view = orientation(roll, pitch, turn) if figure else orientation(150, 0, 180)
            if self.side < 0:
                view = np.diag([-1, 1, 1]) @ view
            hand, finish = joints(pose, self._build), Finish(self.skin, creases=0.45, ambient=0.58)
            sprite = render(hand, view, self.palm, self._build, finish, (0, -0.55, 0))
            self._sprites[figure, step] = sprite
        return self._sprites[figure, step]

    def draw_body(self, canvas: Image, idle_hand: bool) -> None:
        unit = self.unit

        def at(x: float, y: float) -> tuple[int, int]:
            return round(self.x + x * unit), round(self.y + y * unit)

        def limb(
            a: tuple[int, int], b: tuple[int, int], width: float, colour: Sequence[float]
        ) -> None:
            cv2.line(canvas, a, b, colour, max(1, round(width * unit)), cv2.LINE_AA)

        for leg in (-0.7, 0.7):
            limb(at(leg, 4), at(leg * 1.1, 11.5), 1.35, (72, 52, 44))
        limb(at(0, -3.4), at(0, -2), 0.9, [0.85 * c for c in self.skin])
        for flank in (-0.65, 0, 0.65):
            limb(at(flank * 1.2, -1.3), at(flank, 3), 1.7, self.shirt)
        limb(at(0, -4.5), at(0, -4.2), 2.05, self.hair)
        limb(at(0, -4.0), at(0, -3.7), 1.75, self.skin)
        for eye in (-0.35, 0.35):
            limb(at(eye, -4.0), at(eye, -3.98), 0.16, (30, 25, 25))
        mouth = max(1, round(0.36 * unit)), max(1, round(0.22 * unit))
        cv2.ellipse(canvas, at(0, -3.5), mouth, 0, 20, 160, (50, 50, 110), 2, cv2.LINE_AA)
        if self.turned:
            limb(at(0, -4.5), at(0, -3.7), 2.05, self.hair)
        if self.masked:
            limb(at(0, -4.6), at(0, -3.3), 2.3, self.shirt)
        if self.second:
            elbow, (x, y) = at(3 * self.side, 0.6), at(3.5 * self.side, -2)
            self._sleeve_through(canvas, at(1.6 * self.side, -1.4), elbow, (x, y + self.palm))
            self.sprite(self.second).paste(canvas, x, y)
            return
        limb(at(1.6 * self.side, -1.4), at(1.95 * self.side, 3.2), 0.85, self._sleeve)
        if idle_hand:
            x, y = at(1.95 * self.side, 3.2)
            self.sprite(None).paste(canvas, x, y + 1.2 * self.palm)

    def draw_arm(self, canvas: Image, time: float) -> None:
        unit = self.unit
        plan = next((p for p in reversed(self.plans) if p.beats[0] - 1.5 < time), None)
        thrown = plan is not None and time < plan.beats[-1] + max(plan.opens, 0) + _HOLD + 0.3
        shoulder = self.x - 1.55 * self.side * unit, self.y - 1.4 * unit
        elbow = shoulder[0] - 0.45 * self.side * unit + 0.7 * self.reach, self.y + 2.3 * unit
        if plan and thrown:
            sprite = self.sprite(plan.figure, round(plan.formed(time) * _POSE_STEPS))
        elif self.showing:
            sprite = self.sprite(self.showing)
        else:
            self._sleeve_through(canvas, shoulder, elbow)
            return
        lift = plan.depth * self.palm * plan.lift(time) if plan else 0.0
        slant = math.radians(plan.slant) if plan else 0.0
        x = self.x - 0.35 * self.side * unit + 0.03 * self.palm * math.sin(1.3 * time + self._sway)
        x += self.reach - lift * self.side * math.sin(slant)
        y = self.y + 0.7 * unit - lift * math.cos(slant)
        cuff = sprite.points[0] + 0.55 * (sprite.points[0] - sprite.points[9])
        wrist = x + cuff[0] - len(sprite.alpha) / 2, y + cuff[1] - len(sprite.alpha) / 2
        self._sleeve_through(canvas, shoulder, elbow, wrist)
        sprite.paste(canvas, x, y)

    @property
    def _sleeve(self) -> list[float]:
        return [0.75 * channel for channel in self.shirt]

    def _sleeve_through(self, canvas: Image, *points: Point) -> None:
        path = np.array(points).round().astype(np.int32)
        cv2.polylines(canvas, [path], False, self._sleeve, round(0.85 * self.unit) + 1, cv2.LINE_AA)


class Scene:
    def __init__(
        self,
        players: int,
        size: tuple[int, int] = (1280, 720),
        seed: int = 0,
        palm: float | None = None,
        idle_hands: bool = False,
        layout: Layout | None = None,
    ) -> None:
        """`palm` is wrist to knuckle in pixels, a little over half a hand; by default it fits."""
        self.size, self._idle_hands = size, idle_hands
        layout = layout or Layout()
        seats = layout.boxes(players, Box(0, 0, *size))
        squeeze = 0.5 if layout.kind == "circle" else 1
        unit = palm or squeeze * min(seats[0].width / 5.0, seats[0].height / 15)
        palm = palm or max(min(1.3 * unit, size[1] / 12), min(unit * 1.7, 30))
        self.actors = [
            Actor(seat.centre, unit, palm, 1 if 2 * seat.centre[0] < size[0] else -1, [seed, n])
            for n, seat in enumerate(seats)
        ]
        self._backdrop: tuple[object, Image] | None = None

    def add_onlooker(self, x: float, size: float = 1.0, seed: int = 0) -> Actor:
        """One more, as tall as the others, who stands further back if their `size` is below 1."""
        first = self.actors[0]
        place = x, first.y - 7 * first.unit * (1 - size)
        seeds = [seed, len(self.actors), 1]
        self.actors.append(Actor(place, first.unit * size, first.palm * size, 1, seeds))
        return self.actors[-1]

    def prepare(self, figures: Sequence[Figure]) -> None:
        """Draw the hands ahead, for a scene that must keep real time."""
        for actor, figure, step in itertools.product(self.actors, figures, range(_POSE_STEPS + 1)):
            actor.sprite(figure, step)

    def picture(self, time: float) -> Image:
        present = sorted((a for a in self.actors if a.present), key=lambda actor: actor.unit)
        row = [actor for actor in present if actor.unit <= self.actors[0].unit]
        cast = [(a, a.x, a.second, a.masked, a.turned) for a in row]
        if self._backdrop is None or self._backdrop[0] != cast:
            self._backdrop = cast, _room(*self.size)
            for actor in row:
                actor.draw_body(self._backdrop[1], self._idle_hands)
        canvas = self._backdrop[1].copy()
        for actor in present:
            if actor not in row:  # in front of it, so they hide its hands too
                actor.draw_body(canvas, self._idle_hands)
            actor.draw_arm(canvas, time)
        return canvas

    def frames(self, seconds: float = math.inf, fps: float = 30) -> Iterator[Frame]:
        for time in itertools.takewhile(
            lambda t: t < seconds, (n / fps for n in itertools.count())
        ):
            yield Frame(time, self.picture(time))


def _room(width: int, height: int) -> Image:
    wall = np.array([[[150, 140, 128], [172, 165, 150]], [[120, 112, 104], [135, 128, 120]]])
    room = cv2.resize(wall.astype(np.uint8), (width, height))
    for n in range(14):  # bunting
        x, step, sag = n * width / 14, width / 14, height * 0.05 * math.sin(math.pi * n / 13)
        flag = np.array([(x, sag), (x + step * 0.8, sag), (x + step * 0.4, sag + height * 0.06)])
        colour = ((190, 150, 70), (90, 170, 110), (170, 110, 160))[n % 3]
        cv2.fillConvexPoly(room, flag.astype(np.int32), colour, cv2.LINE_AA)
    return room
