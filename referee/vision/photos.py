"""Reads a still picture, where more fits and the people in it must make up for more frames."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from referee.rules.figures import Figure
from referee.video.arrays import Image
from referee.video.frames import denoised
from referee.video.geometry import Box, Crop
from referee.vision import bodies, finder
from referee.vision.bodies import PALM_IN_FACES, Face
from referee.vision.classifier import CLASSES
from referee.vision.fits import LandmarkFit, fit_once
from referee.vision.hand import LIKELY, PLAINLY_PRESENT, STEADY, Hand, best_of_each, read_hand
from referee.vision.networks import Networks

# Scale, turn and mirroring of the further fits. Wide ones catch a missed thumb.
_VARIATIONS = ((1.1, 0.2, True), (1.3, -0.2, False), (0.92, -0.25, True), (1.45, 0.3, True))
_BEYOND_DOUBT = 0.97  # odds on which three fits must agree for the rest to be spared
_ENOUGH_STAGES = 3  # after which any hand will do
_FACE = 0.45  # score: low, since a hand may cover half of it
_NO_FIST = 0.65  # score: below this, a face on a fist is the fist itself
_WELL_FITTED = 0.8  # mean presence, for a find that no face vouches for
_RAISED = Box(-3.2, -2.1, 6.4, 4.6)  # face widths from a face, in which a hand is held up
_POSED = 0.78, 0.5  # presence, first and mean, that will do where the pose network sees a hand too
_WHOLE = 0.7  # of a hand's palm: a smaller fit is to a part of it
_TILE, _SIZES = 7.5, (0.6, 2.5)  # of the palm that goes with a face
_LOW, _ON_THE_FACE = (1.0, 2.6), (0.9, 0.5)  # face widths: where a hand begins to be, and surely is
_ARM = 4.0  # face widths sideways, beyond which a hand is not that person's
_AT_REST = 5.5  # log odds by which a hand there is more often at rest than one that is held up


def hands_in(networks: Networks, picture: Image) -> list[Hand]:
    """Every hand, largest first."""
    faces = [f for f in bodies.faces(networks, picture, Box.of(picture).crop()) if f.score > _FACE]
    hands = _search(networks, picture, faces)
    if not any(hand.is_clear for hand in hands) and (smooth := denoised(picture)) is not picture:
        hands = _search(networks, smooth, faces) or hands
    fists = [hand.box for hand in hands if np.argmax(hand.odds) == CLASSES.index(Figure.ROCK)]
    faces = [f for f in faces if f.score > _NO_FIST or not any(b.holds(*f.centre) for b in fists)]
    hands = [hand.resting(_AT_REST * _rests(hand, faces)) for hand in hands]
    return sorted(hands, key=lambda hand: -hand.box.width * hand.box.height)


def _search(networks: Networks, picture: Image, faces: Sequence[Face]) -> list[Hand]:
    hands: list[Hand] = []
    for stage, found in enumerate(finder.attempts(networks, picture)):
        hands += filter(None, (_studied(networks, picture, seen, _WELL_FITTED) for seen in found))
        for face in faces if stage == 0 else ():
            searches, raised = (
                _near(networks, picture, face, faces),
                _RAISED.placed(face.centre, face.width),
            )
            while not any(_is_sure(hand) and raised.holds(*hand.centre) for hand in hands):
                if (more := next(searches, None)) is None:
                    break
                hands += more
        if any(max(hand.odds) >= LIKELY for hand in hands) or (hands and stage >= _ENOUGH_STAGES):
            break
    return [_pooled(best, hands) for best in best_of_each(hands)]


def _pooled(best: Hand, hands: Sequence[Hand]) -> Hand:
    """With every find of the whole of that hand. The surest alone would be too sure."""
    same = [h for h in hands if h.is_same(best) and h.palm > _WHOLE * best.palm]
    return replace(best, scores=np.mean([hand.scores for hand in same], axis=0))


def _is_sure(hand: Hand) -> bool:
    return hand.is_clear or (hand.presence > PLAINLY_PRESENT and max(hand.odds) > _BEYOND_DOUBT)


def _near(
    networks: Networks, picture: Image, face: Face, faces: Sequence[Face]
) -> Iterator[list[Hand]]:
    """Searches where this person would hold a hand up, for one of their size."""
    palm, raised = PALM_IN_FACES * face.width, _RAISED.placed(face.centre, face.width)

    def fitted(crops: Sequence[Crop], least: float, steady: float) -> list[Hand]:
        fits = filter(None, (finder.fit(networks, picture, crop, 4) for crop in crops))
        sized = (seen for seen in fits if _SIZES[0] < seen.palm / palm < _SIZES[1])
        good = (seen for seen in sized if seen.presence >= least and raised.holds(*seen.centre))
        return list(filter(None, (_studied(networks, picture, seen, steady) for seen in good)))

    tiles = raised.clipped(Box.of(picture)).tiles(_TILE * palm)
    palms = finder.distinct(p for tile in tiles for p in finder.palms(networks, picture, tile))
    yield fitted([each.crop for each in palms], finder.CERTAIN, STEADY)
    others = [other for other in faces if other is not face]
    places = bodies.hand_places(networks, picture, face, others, again=False)
    crops = [place.crop for place in places if raised.holds(*place.centre)]
    yield fitted([*crops, *(crop.varied(*finder.WIDER) for crop in crops)], *_POSED)


def _studied(networks: Networks, picture: Image, first: LandmarkFit, steady: float) -> Hand | None:
    crop, fits = Crop.framing(first.points), [first]
    for variation in _VARIATIONS:
        fits.append(fit_once(networks, picture, crop.varied(*variation)))
        present = min(seen.presence for seen in fits) > PLAINLY_PRESENT
        if len(fits) == 3 and present and max(read_hand(fits).odds) > _BEYOND_DOUBT:
            break
    if np.mean(sorted(seen.presence for seen in fits)[1:]) < steady:
        return None
    fits.sort(key=lambda seen: -seen.presence)  # the surest places it
    return read_hand([seen for seen in fits if seen.presence >= finder.PRESENT])


def _rests(hand: Hand, faces: Sequence[Face]) -> float:
    """From 0 for a hand that is held up, to 1 for one that is low down or on its owner's face."""
    x, y = hand.box.centre
    near = [face for face in faces if abs(face.centre[0] - x) < _ARM * face.width]
    if not near:
        return 0.0
    face = min(near, key=lambda face: math.dist(face.centre, (x, y)) / face.width)
    below, apart = (y - face.centre[1]) / face.width, math.dist(face.centre, (x, y)) / face.width
    held_out = hand.palm > 2 * PALM_IN_FACES * face.width
    return (
        0.0
        if held_out
        else float(
            max(np.interp(below, _LOW, (0, 1)), np.interp(apart, _ON_THE_FACE[::-1], (1, 0)))
        )
    )
