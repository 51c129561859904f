"""The pose network's word on whose a hand is, and on where a missing one is. It is costly."""

import math
from collections.abc import Collection, Hashable, Sequence

from referee.tracking.evidence import Candidate
from referee.tracking.people import PeopleTracker
from referee.tracking.person import Person
from referee.video.frames import Frame
from referee.video.geometry import Crop
from referee.vision.bodies import Face
from referee.vision.finder import Palm
from referee.vision.reader import Reader

Question = tuple[Person, Candidate]

_AT_THE_WRIST, _FAR_FROM_IT = 0.65, 1.0  # face widths; 19 real hands in 20 are within 0.67
_LOWEST = 3.5  # face widths under the face: lower hands are at rest


class Poses:
    def __init__(self, reader: Reader, tracker: PeopleTracker) -> None:
        self._reader, self._tracker = reader, tracker
        # For a person's number and a hand's: when it was asked, and whether the hand is theirs.
        self._answers: dict[tuple[int, int], tuple[float, bool | None]] = {}
        self._searched: dict[int, float] = {}

    def forget(self, before: float) -> None:
        self._answers = {key: old for key, old in self._answers.items() if old[0] >= before}
        self._searched = {number: time for number, time in self._searched.items() if time >= before}

    def people(self, hand: int, own: bool) -> frozenset[int]:
        """Those whose `own` this hand is, or is not."""
        answers = self._answers.items()
        return frozenset(p for (p, n), (_, answer) in answers if n == hand and answer is own)

    def ask(self, frame: Frame, questions: Sequence[Question]) -> bool:
        """False if all have been answered already."""
        new = [(p, hand) for p, hand in questions if (p.number, hand.number) not in self._answers]
        first = self._answer(frame, new, again=False)
        owned = {hand for (_, hand), own in first.items() if own}
        # The network misplaces one wrist in twenty, so a hand is not left ownerless at one word.
        second = self._answer(frame, [(p, h) for p, h in new if h not in owned], again=True)
        second = {question: own for question, own in second.items() if own is not None}
        for (person, hand), own in (first | second).items():
            self._answers[person.number, hand.number] = frame.time, own
        return bool(new)

    def raised_hands(self, frame: Frame, numbers: Collection[Hashable]) -> list[Crop]:
        """Where these people's arms end. Each is asked about only once."""
        people = [
            p for p in self._faces() if p.number in numbers and p.number not in self._searched
        ]
        self._searched |= {person.number: frame.time for person in people}
        return [
            palm.crop
            for person, palms in self._hands(frame, people, again=False).items()
            for palm in palms
            if palm.centre[1] < person.place[1] + _LOWEST * person.size
        ]

    def _faces(self) -> list[Person]:
        return [person for person in self._tracker.people if person.shows_face]

    def _hands(
        self, frame: Frame, people: Sequence[Person], again: bool
    ) -> dict[Person, list[Palm]]:
        def hands_of(person: Person) -> list[Palm]:
            others = [Face(p.place, p.size) for p in self._faces() if p.number != person.number]
            face = Face(person.place, person.size)
            return self._reader.hand_places(frame.image, face, others, again)

        return dict(zip(people, self._reader.each(hands_of, people), strict=True))

    def _answer(
        self, frame: Frame, questions: Sequence[Question], again: bool
    ) -> dict[Question, bool | None]:
        """Whether each hand is at the end of that person's arm; None if that is not clear."""
        hands = self._hands(frame, list(dict.fromkeys(person for person, _ in questions)), again)
        answers: dict[Question, bool | None] = {}
        for person, hand in questions:
            apart = [math.dist(palm.centre, hand.centre) / person.size for palm in hands[person]]
            sure = apart and not _AT_THE_WRIST < min(apart) < _FAR_FROM_IT
            answers[person, hand] = min(apart) <= _AT_THE_WRIST if sure else None
        return answers
