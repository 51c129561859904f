"""A round's verdict with the evidence for it, and advice for each fault."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from referee.judging.verdict import Throw, Verdict
from referee.language import N_
from referee.rules.faults import Fault, FaultKind
from referee.rules.figures import FIVE, Figure
from referee.tracking.ownership import Doubt
from referee.video.arrays import Image
from referee.video.frames import Frame
from referee.vision.checks import is_far
from referee.vision.hand import PLAINLY, Hand

_DARK = 45  # mean grey level round a hand
_HUGE = 0.3  # of the picture's shorter side, for a palm: the whole hand then hardly fits


@dataclass(frozen=True)
class Judged:
    beat: float
    verdict: Verdict
    hands: Mapping[str, Hand]  # as they were in `frame`
    frame: Frame  # the picture of the throw
    time: float  # of the last frame read
    doubts: Mapping[str, Doubt] = field(default_factory=dict)
    lost: Collection[str] = ()  # whose faces have gone from view

    @classmethod
    def unseen(cls, beat: float, frame: Frame, doubts: Mapping[str, Doubt]) -> "Judged":
        """A round of which there is nothing to read."""
        throws = dict.fromkeys(doubts, Throw(fault=FaultKind.UNREADABLE))
        verdict = Verdict(throws, dict.fromkeys(doubts, beat), beat)
        return cls(beat, verdict, {}, frame, frame.time, doubts)

    @property
    def throws(self) -> dict[str, Figure | None]:
        return {player: throw.figure for player, throw in self.verdict.throws.items()}

    @property
    def moments(self) -> dict[str, float]:
        throws = self.verdict.throws
        return {p: throw.moment for p, throw in throws.items() if throw.moment is not None}

    @property
    def faults(self) -> list[Fault]:
        return [
            Fault(player, throw.fault, self._advice(player, throw.fault))
            for player, throw in self.verdict.throws.items()
            if throw.fault
        ]

    def _advice(self, player: str, kind: FaultKind) -> str:
        if player in self.doubts:
            return self.doubts[player].value
        if kind is FaultKind.MISSING and player in self.lost:
            return advice(None, self.frame.image) or N_("hold a hand up to get your name back")
        hand = None if kind is FaultKind.MISSING else self.hands.get(player)
        return "" if kind.is_foul else advice(hand, self.frame.image)


def advice(hand: Hand | None, image: Image) -> str:
    """What would make this hand readable, or help one to be found."""
    if (hand.crop.cut(image, 16) if hand else image[::16, ::16]).mean() < _DARK:
        return N_("more light, please")
    if hand is None:
        return ""
    shorter = min(image.shape[:2])
    if (hand.points < 0).any() or (hand.points > image.shape[1::-1]).any():
        huge = hand.palm > _HUGE * shorter
        return N_("move back a little") if huge else N_("keep your whole hand in the picture")
    if is_far(hand.palm, shorter):
        return N_("move closer")
    if hand.odds[FIVE.index(Figure.LIZARD)] > PLAINLY:
        return N_("no lizards in this game")
    return N_("turn your hand so the fingers show")
