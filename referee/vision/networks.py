"""The four networks that the referee uses: palms, hand landmarks, faces and body pose."""

import struct
from contextlib import ExitStack, closing
from functools import cache, cached_property

from referee.vision.graphs import Detector, Regressor, load_mediapipe, weights

SIDE = 224  # pixels: the landmark network's input
# Both are far below the stock 0.5, which misses one fist in six. A closer look vets each find.
_LEAST_PALM_SCORE, _LEAST_FACE_SCORE = 0.2, 0.3
_OUTPUTS_FIELD = 8  # of a subgraph's table, in TensorFlow Lite's schema


@cache
def _landmarks_with_appearance() -> bytes:
    """The full landmark network, with its last pooled layer added to its outputs."""
    from mediapipe.tasks.metadata import schema_py_generated as schema

    model = bytearray(weights("hand_landmark/hand_landmark_full.tflite"))
    graph = schema.Model.GetRootAs(model, 0).Subgraphs(0)
    tensors = range(graph.TensorsLength())
    pooled = next(n for n in tensors if graph.Tensors(n).Name().endswith(b"/Mean"))
    points, presence, handedness, world = (graph.Outputs(n) for n in range(4))
    # Packing the model anew is slow, so a longer list is appended, and the graph pointed at that.
    field = graph._tab.Pos + graph._tab.Offset(_OUTPUTS_FIELD)
    model += bytes(-len(model) % 4)
    struct.pack_into("<I", model, field, len(model) - field)
    return bytes(model) + struct.pack("<6i", 5, points, presence, world, pooled, handedness)


def prepare() -> None:
    """Import MediaPipe and patch the model once, so that threads can then start side by side."""
    load_mediapipe()
    _landmarks_with_appearance()


class Networks(ExitStack):
    """One copy of each, for one thread at a time. Those for people load when first needed."""

    def __init__(self) -> None:
        super().__init__()
        prepare()
        palms = weights("palm_detection/palm_detection_full.tflite")
        self.palms = Detector(palms, 192, 0, (8, 16, 16, 16), 2, 7, _LEAST_PALM_SCORE)
        self.callback(self.palms.close)
        # Gives points, presence, world points, appearance and handedness.
        self.landmarks = Regressor(_landmarks_with_appearance(), SIDE, 5)
        self.callback(self.landmarks.close)

    @cached_property
    def faces(self) -> Detector:
        model = weights("face_detection/face_detection_full_range_sparse.tflite")
        return self.enter_context(closing(Detector(model, 192, -1, (4,), 1, 6, _LEAST_FACE_SCORE)))

    @cached_property
    def pose(self) -> Regressor:
        """Gives points and presence."""
        model = weights("pose_landmark/pose_landmark_full.tflite")
        return self.enter_context(closing(Regressor(model, 256, 2)))
