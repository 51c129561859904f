"""Who has just walked, and what they may have hidden."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile

import numpy as np

from referee.judging.holds import STROKE_MOTION
from referee.tracking.person import Person
from referee.video import motion
from referee.video.buffer import FrameBuffer
from referee.video.geometry import Box
from referee.vision.hand import Hand

_KEPT = 3.5  # seconds: a count, and the wait for it to be judged
_FAR = 1.5  # face widths: more than leaning into a throw
_SWAY = 1.2  # face widths, from one end to the other
_AROUND = 1.2, 0.3  # seconds before and after a beat, in which a walk disturbs it
_LEVEL = 0.8  # of a player's face: someone with a smaller one walks well behind them
_BODY = 2.0  # face widths from a walker's face to the edge of their swinging arm
_COUNT = 1.7  # seconds before a beat that hold a stroke of even the slowest count
_MOMENT = 0.15  # seconds: the longest gap between frames
_BESIDE = range(-2, 3)  # face widths from a head, where that of a passer is while they hide a hand
_BUST = Box(-1.3, -0.6, 2.6, 2.6)  # face widths from a face
_HIDDEN, _AS_BEFORE = 0.35, 0.15  # shares of it: a passer changes half, and a raised fist a seventh
_SQUARE = (0, 0), (1, 0), (1, 1), (0, 1)


@dataclass(frozen=True)
class Walk:
    """One person's. Their fists travel and stay, too."""

    path: Sequence[Person]  # round the beat
    whole: Sequence[Person]  # as far back as is known

    @property
    def face(self) -> float:
        return max(step.size for step in self.path)

    def passes(self, x: float) -> bool:
        places = [step.place[0] for step in self.path]
        return min(places) - self.face < x < max(places) + self.face

    def hides(self, person: Person, hand: Hand) -> bool:
        """Whether it went by this person's hand, near enough to hide it or be taken for it."""
        return self.face > _LEVEL * person.size and self.passes(hand.centre[0])

    def is_clear_of(self, hand: Hand, time: float) -> bool:
        """Where the walker was not yet seen, or no longer, they are taken to have stood."""
        times, places = zip(*((step.seen, step.place[0]) for step in self.whole), strict=True)
        apart = abs(float(np.interp(time, times, places)) - hand.centre[0])
        return apart > _BODY * self.face + hand.palm


class Walks:
    def __init__(self) -> None:
        self._looks: deque[tuple[float, Sequence[Person]]] = deque()

    def add(self, time: float, people: Sequence[Person]) -> None:
        self._looks.append((time, [_placed(person, time) for person in people if person.has_face]))
        while self._looks[0][0] < time - _KEPT:
            self._looks.popleft()

    def around(self, beat: float) -> dict[int, Walk]:
        """By the walkers' numbers."""
        walks = {}
        for number, own in self._steps().items():
            path = [step for time, step in own if -_AROUND[0] <= time - beat <= _AROUND[1]]
            if any(abs(step.place[0] - path[-1].place[0]) > _FAR * step.size for step in path):
                walks[number] = Walk(path, [step for _, step in own])
        return walks

    def swayed(self, person: Person, beat: float) -> bool:
        """Whether their head went further to and fro in this count than one that nods along."""
        own = self._steps()[person.number]
        places = [step.place[0] for time, step in own if -_COUNT <= time - beat <= _AROUND[1]]
        return bool(places) and max(places) - min(places) > _SWAY * person.size

    def came_after(self, person: Person, start: float, end: float) -> bool:
        """Whether their face was not yet there at the first look in this time."""
        first = next((people for time, people in self._looks if start <= time < end), [person])
        return person.has_face and all(each.number != person.number for each in first)

    def _steps(self) -> defaultdict[int, list[tuple[float, Person]]]:
        steps: defaultdict[int, list[tuple[float, Person]]] = defaultdict(list)
        for time, people in self._looks:
            for person in people:
                steps[person.number].append((time, person))
        return steps


def _placed(person: Person, time: float) -> Person:
    """Where their top is, if only that shows."""
    if person.trail is None or not person.trail.in_view:
        return person
    return replace(person, place=(person.trail.x, person.place[1]), seen=time)


def was_covered(buffer: FrameBuffer, head: Box, start: float, end: float) -> bool:
    """Whether this face was gone at some time in between, as behind a faceless passer."""
    greys = [frame.grey for frame in buffer.between(start, end)]
    return bool(greys and buffer.latest and motion.has_changed(greys, head, buffer.latest.size[0]))


def was_passed(buffer: FrameBuffer, person: Person, start: float, end: float) -> bool:
    """Whether their head and shoulders were hidden in between, and are as they were before.

    A turn of the head or a fist changes less, and whoever leans does not come back so exactly.
    """
    frames = [each.frame for each in buffer.between(start - _COUNT, end) if each.frame]
    if not (frames and person.has_face and frames[0].size == frames[-1].size):
        return False
    bust, last = _BUST.placed(person.place, person.size), frames[-1].image
    shares = ((frame.time, motion.redrawn(frame.image, last, bust)) for frame in frames)
    since = dropwhile(lambda each: each[1] > _AS_BEFORE, shares)
    return any(time >= start and share > _HIDDEN for time, share in since)


def swung(buffer: FrameBuffer, hand: Hand, head: Box, beat: float, walks: Sequence[Walk]) -> bool:
    """Whether a hand made a stroke before this beat, while nothing passed before it or the head."""
    if buffer.latest is None:
        return False
    frames, width = buffer.between(beat - _COUNT, beat + _MOMENT), buffer.latest.size[0]
    squares = (np.array(_SQUARE) * head.width + (head.x + n * head.width, head.y) for n in _BESIDE)
    at_head = [share for square in squares for share in motion.shares(frames, square, 0, width)]
    strokes = [
        time
        for time, share in motion.shares(frames, hand.points, hand.palm, width)
        if share > STROKE_MOTION
        and all(walk.is_clear_of(hand, time) for walk in walks)
        and all(other < share / 2 for t, other in at_head if abs(t - time) < _MOMENT)
    ]
    return len(strokes) > 1
