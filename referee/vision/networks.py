"""The four networks that the referee uses: palms, hand landmarks, faces and body pose."""

from contextlib import ExitStack, closing
from functools import cache, cached_property

from referee.vision.graphs import Detector, Regressor, load_mediapipe, weights

SIDE = 224  # pixels: the landmark network's input
# Both are far below the stock 0.5, which misses one fist in six. A closer look vets each find.
_LEAST_PALM_SCORE, _LEAST_FACE_SCORE = 0.2, 0.3


@cache
def _landmarks_with_appearance() -> bytes:
    """The full landmark network, with its last pooled layer added to its outputs."""
    import flatbuffers
    from mediapipe.tasks.metadata import schema_py_generated as schema

    packed = weights("hand_landmark/hand_landmark_full.tflite")
    model = schema.ModelT.InitFromObj(schema.Model.GetRootAs(packed, 0))
    graph = model.subgraphs[0]
    points, presence, handedness, world = graph.outputs
    pooled = next(n for n, tensor in enumerate(graph.tensors) if tensor.name.endswith(b"/Mean"))
    graph.outputs = [points, presence, world, pooled, handedness]
    builder = flatbuffers.Builder(len(packed) + 2**16)
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())


def prepare() -> None:
    """Import MediaPipe and pack the model once, so that threads can then start side by side."""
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
        # Gives points, presence, world points and appearance.
        self.landmarks = Regressor(_landmarks_with_appearance(), SIDE, 4)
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
