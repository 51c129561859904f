"""Where faces and wrists are. A face is only ever a box: nothing here could tell two apart."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from referee.video.arrays import Image
from referee.video.geometry import Crop, Point
from referee.vision.finder import Palm
from referee.vision.fits import levelled
from referee.vision.networks import Networks

PALM_IN_FACES = 0.53  # nine real palms in ten are 0.39 to 0.63 of the face detector's box
# The pose network wants the hips in the middle of a crop that holds the whole body.
_HIPS_BELOW, _BODY = 3.8, 11.5  # face widths
_LARGER = 1.2  # for a second opinion
_TORSO, _OWN_ROOM = 1.1, 1.6  # face widths each way: painted over of a neighbour, and never
_GREY = 128, 128, 128
_NOSE, _ARMS = 0, np.array([[13, 15, 19], [14, 16, 20]])  # elbow, wrist and first knuckle
_OWN_NOSE = 0.6  # face widths: a nose further off means that it fitted a neighbour


@dataclass(frozen=True)
class Face:
    centre: Point
    width: float  # pixels
    score: float = 1.0


def faces(networks: Networks, picture: Image, crop: Crop) -> list[Face]:
    side, found = networks.faces.side, []
    for each in networks.faces(levelled(crop.cut(picture, side, cv2.BORDER_CONSTANT))):
        corners = crop.to_picture(each.corners, side)
        x, y = corners.mean(axis=0).tolist()
        found.append(Face((x, y), float(np.ptp(corners[:, 0])), each.score))
    return found


def hand_places(
    networks: Networks, picture: Image, face: Face, neighbours: Sequence[Face], again: bool
) -> list[Palm]:
    """Where the pose network puts the hands of the body under a face; nowhere if it sees none.

    Asked `again`, it sees another crop, and so makes other mistakes.
    """
    (x, y), side = face.centre, networks.pose.side
    unit = face.width * (_LARGER if again else 1)
    crop = Crop(x, y + _HIPS_BELOW * unit, _BODY * unit, mirrored=again)
    cut = levelled(crop.cut(picture, side, cv2.BORDER_CONSTANT))
    to_cut = cv2.invertAffineTransform(crop.matrix(side))
    for other in neighbours:  # in a tight row, it would borrow their arms
        across, top = other.centre[0], other.centre[1] - _TORSO * other.width
        half = min(_TORSO * other.width, abs(across - x) - _OWN_ROOM * face.width)
        if half > 0:
            corners = to_cut @ [[across - half, across + half], [top, crop.y + crop.side], [1, 1]]
            start, end = corners.T.astype(int).tolist()
            cv2.rectangle(cut, start, end, _GREY, -1)
    joints, presence = networks.pose(cut)
    points = crop.to_picture(joints.reshape(-1, 5), side)
    if presence[0] < 0.5 or np.linalg.norm(points[_NOSE] - face.centre) > _OWN_NOSE * face.width:
        return []
    found = []
    for elbow, wrist, knuckle in points[_ARMS]:
        (x, y), (dx, dy) = ((wrist + knuckle) / 2).tolist(), knuckle - (elbow + 2 * wrist) / 3
        found.append(Palm(0.0, (x, y), PALM_IN_FACES * face.width, math.atan2(dx, -dy)))
    return found
