"""A joint model of a right hand, with MediaPipe's 21 landmarks.

Lengths are in palms (wrist to middle knuckle). x points to the thumb's side, y along the
fingers and z out of the palm. Angles are in degrees.
"""

from dataclasses import dataclass, field

import numpy as np

from referee.video.arrays import Floats

_KNUCKLES = np.array([[0.27, 0.96, 0], [0.04, 1.0, -0.02], [-0.17, 0.95, 0], [-0.36, 0.85, 0.03]])
_BONES = np.array([[0.42, 0.24, 0.19], [0.46, 0.28, 0.2], [0.43, 0.26, 0.19], [0.34, 0.19, 0.18]])
_THUMB_BASE = np.array([0.2, 0.2, 0.08])
_THUMB_BONES = np.array([0.4, 0.32, 0.26])


@dataclass(frozen=True)
class Build:
    """One person's proportions, as multiples of the average."""

    width: float = 1.0
    length: float = 1.0
    thickness: float = 1.0


@dataclass(frozen=True)
class Pose:
    bends: Floats  # 4 fingers x 3 joints, towards the palm
    spreads: Floats  # 4 fingers, towards the thumb
    thumb_tip: Floats = field(default_factory=lambda: np.array([0.75, 0.75, 0.1]))

    def towards(self, other: "Pose", share: float) -> "Pose":
        return Pose(
            self.bends + (other.bends - self.bends) * share,
            self.spreads + (other.spreads - self.spreads) * share,
            self.thumb_tip + (other.thumb_tip - self.thumb_tip) * share,
        )


def fingers(bends: Floats, spreads: Floats, build: Build) -> Floats:
    """The four fingers' joints, knuckle to tip: 4 x 4 x 3."""
    pitch = np.radians(np.cumsum(bends, axis=1))
    yaw = np.radians(spreads)[:, None]
    # Fingers can part only while the knuckle is straight.
    sideways = np.sin(yaw) * np.maximum(np.cos(pitch[:, :1]), 0.25) * np.cos(pitch - pitch[:, :1])
    steps = np.stack([sideways, np.cos(pitch) * np.cos(yaw), np.sin(pitch)], axis=2)
    steps *= (_BONES * build.length / np.linalg.norm(steps, axis=2))[..., None]
    knuckles = (_KNUCKLES * [build.width, 1, 1])[:, None]
    return np.concatenate([knuckles, knuckles + np.cumsum(steps, axis=1)], axis=1)


def _thumb(tip: Floats, build: Build) -> Floats:
    """The thumb as an arc that bulges away from the palm and ends as near `tip` as it can."""
    base = _THUMB_BASE * [build.width, 1, 1]
    reach = np.linalg.norm(tip - base)
    along = (tip - base) / reach
    outward = np.array([1.0, -0.25, 0.35])
    outward -= along * (outward @ along)
    outward /= np.linalg.norm(outward)
    turns = np.linspace(0.05, 1.25, 40)[:, None] * [0, 0.9, 2]
    arcs = np.cumsum(_THUMB_BONES * build.length * np.exp(-1j * turns), axis=1)
    arc = arcs[np.argmin(np.abs(np.abs(arcs[:, -1]) - reach))]
    arc = arc * np.exp(-1j * np.angle(arc[-1]))
    return np.vstack([base, base + np.outer(arc.real, along) + np.outer(arc.imag, outward)])


def joints(pose: Pose, build: Build) -> Floats:
    """All 21 joints in MediaPipe's order."""
    four = fingers(pose.bends, pose.spreads, build).reshape(16, 3)
    return np.vstack([np.zeros(3), _thumb(pose.thumb_tip, build), four])


def orientation(roll: float, pitch: float, turn: float) -> Floats:
    """The matrix from hand space to picture space (x right, y down, z to the camera).

    With all three at 0 the fingers point up and the palm faces the camera. `roll` twists the
    forearm, `pitch` tips the fingers towards the camera and `turn` is clockwise in the picture.
    """
    (cr, cp, ct), (sr, sp, st) = (f(np.radians([roll, pitch, turn])) for f in (np.cos, np.sin))
    twist = np.array([[cr, 0, sr], [0, 1, 0], [-sr, 0, cr]])
    tip = np.array([[1, 0, 0], [0, cp, -sp], [0, sp, cp]])
    spin = np.array([[ct, -st, 0], [st, ct, 0], [0, 0, 1]])
    matrix: Floats = spin @ np.diag([1, -1, 1]) @ tip @ twist
    return matrix
