"""The people detector, with a stand-in for the face network."""

import numpy as np

from referee.tracking.people import PeopleTracker
from referee.tracking.sightings import PeopleDetector
from referee.video.frames import Frame
from referee.vision.bodies import Face


class Exaggerating:
    """Sees one face of 40 pixels, and from afar takes it for `wide` pixels, with confidence."""

    wide = 40

    def faces(self, image, crop):
        return [Face((900, 300), *((self.wide, 0.95) if crop.side > 500 else (40, 0.8)))]

    def each(self, job, items):
        return [job(item) for item in items]


def test_a_known_face_keeps_its_size_when_a_wide_crop_gets_it_wrong():
    network, people, picture = Exaggerating(), PeopleTracker(), np.zeros((1080, 1920, 3), np.uint8)
    detector = PeopleDetector(network)
    for time in (0.0, 0.3):
        people.see_faces(detector.look(Frame(time, picture), people.people, True).faces, time)
    assert len(people.people) == 1
    network.wide = 90
    found = detector.look(Frame(0.6, picture), people.people, afresh=True).faces
    assert [sighting.size for sighting in found] == [40]
