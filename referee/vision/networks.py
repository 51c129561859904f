"""MediaPipe's two hand networks, taken from its wheel and run without touching the disk."""

import importlib.util
import io
import zipfile
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from referee.errors import RefereeError
from referee.vision.arrays import Floats, Image

SIDE = 224  # pixels: the landmark network's input
# Both are far below the stock 0.5, which misses one fist in six. A closer look vets each find.
_PALM_CONFIDENCE = 0.2
_PRESENCE_CONFIDENCE = 0.2
_OUTPUTS = ("points", "presence", "world", "appearance")

_GRAPH = """
input_stream: "image"  input_side_packet: "bytes"  num_threads: 1
node { calculator: "TfLiteModelCalculator"
       input_side_packet: "MODEL_BLOB:bytes"  output_side_packet: "MODEL:model" }
node { calculator: "ImageToTensorCalculator"
       input_stream: "IMAGE:image"  output_stream: "TENSORS:input"
       options { [mediapipe.ImageToTensorCalculatorOptions.ext] {
         output_tensor_width: 224  output_tensor_height: 224
         output_tensor_float_range { min: 0  max: 1 } } } }
node { calculator: "InferenceCalculator"  input_side_packet: "MODEL:model"
       input_stream: "TENSORS:input"  output_stream: "TENSORS:output"
       options { [mediapipe.InferenceCalculatorOptions.ext] {
         delegate { xnnpack { num_threads: 1 } } } } }
node { calculator: "SplitTensorVectorCalculator"  input_stream: "output"
       output_stream: "tensor0"  output_stream: "tensor1"
       output_stream: "tensor2"  output_stream: "tensor3"
       options { [mediapipe.SplitVectorCalculatorOptions.ext] {
         ranges { begin: 0  end: 1 }  ranges { begin: 1  end: 2 }
         ranges { begin: 2  end: 3 }  ranges { begin: 3  end: 4 } } } }
""" + "".join(
    f"""node {{ calculator: "TensorsToFloatsCalculator"
        input_stream: "TENSORS:tensor{n}"  output_stream: "FLOATS:{name}" }}"""
    for n, name in enumerate(_OUTPUTS)
)


def _weights(name: str) -> bytes:
    spec = importlib.util.find_spec("mediapipe")
    path = Path(spec.origin or "").parent / "modules" / name if spec else None
    if path is None or not path.exists():
        raise RefereeError("MediaPipe's hand networks are missing. Install mediapipe==0.10.21.")
    return path.read_bytes()


@cache
def _bundle() -> bytes:
    """What the Tasks API expects as a model file."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as bundle:
        palm = _weights("palm_detection/palm_detection_full.tflite")
        landmarks = _weights("hand_landmark/hand_landmark_lite.tflite")
        bundle.writestr("hand_detector.tflite", palm)
        bundle.writestr("hand_landmarks_detector.tflite", landmarks)
    return buffer.getvalue()


@cache
def _landmarks_with_appearance() -> bytes:
    """The full landmark network, with its last pooled layer added to its outputs."""
    import flatbuffers
    from mediapipe.tasks.metadata import schema_py_generated as schema

    weights = _weights("hand_landmark/hand_landmark_full.tflite")
    model = schema.ModelT.InitFromObj(schema.Model.GetRootAs(weights, 0))
    graph = model.subgraphs[0]
    points, presence, handedness, world = graph.outputs
    pooled = next(n for n, tensor in enumerate(graph.tensors) if tensor.name.endswith(b"/Mean"))
    graph.outputs = [points, presence, world, pooled, handedness]
    builder = flatbuffers.Builder(len(weights) + 2**16)
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())


def prepare() -> None:
    """Import MediaPipe and pack the models once, so that threads can then start side by side."""
    _bundle()
    _landmarks_with_appearance()
    for module in ("core.split_vector", "tensor.image_to_tensor", "tensor.inference"):
        # Importing these registers the options that the graph names.
        importlib.import_module(f"mediapipe.calculators.{module}_calculator_pb2")


class Networks:
    """One copy of both networks, for one thread at a time."""

    def __init__(self) -> None:
        import mediapipe as mp

        prepare()
        self._mp = mp
        self._landmarkers: dict[int, Any] = {}
        self._results: dict[str, Floats] = {}
        self._stamp = 0
        self._graph = mp.CalculatorGraph(graph_config=_GRAPH)
        results = self._results

        def keep(name: str, packet: Any) -> None:
            results[name] = np.array(mp.packet_getter.get_float_list(packet), np.float32)

        for name in _OUTPUTS:
            self._graph.observe_output_stream(name, keep)
        weights = mp.packet_creator.create_string(_landmarks_with_appearance())
        self._graph.start_run({"bytes": weights})
        blank = np.zeros((SIDE, SIDE, 3), np.uint8)
        self.landmarks(blank)  # the first call of each is slow, so it is not left to a throw
        self.search(blank, 2)

    def search(self, picture: Image, most: int) -> list[Floats]:
        """Rough landmarks (21 x 2, in pixels) of up to `most` hands, from the Tasks landmarker."""
        mp = self._mp
        if most not in self._landmarkers:
            options = mp.tasks.vision.HandLandmarkerOptions(
                mp.tasks.BaseOptions(model_asset_buffer=_bundle()),
                num_hands=most,
                min_hand_detection_confidence=_PALM_CONFIDENCE,
                min_hand_presence_confidence=_PRESENCE_CONFIDENCE,
            )
            self._landmarkers[most] = mp.tasks.vision.HandLandmarker.create_from_options(options)
        image = mp.Image(mp.ImageFormat.SRGB, cv2.cvtColor(picture, cv2.COLOR_BGR2RGB))
        height, width = picture.shape[:2]
        hands = self._landmarkers[most].detect(image).hand_landmarks
        return [np.array([(p.x * width, p.y * height) for p in hand]) for hand in hands]

    def landmarks(self, crop: Image) -> tuple[Floats, float, Floats, Floats]:
        """Points, presence, world points and appearance of the hand that fills an upright crop."""
        self._stamp += 1
        packet = self._mp.packet_creator.create_image_frame(
            image_format=self._mp.ImageFormat.SRGB, data=cv2.cvtColor(crop, cv2.COLOR_BGR2RGB)
        )
        self._graph.add_packet_to_input_stream("image", packet, timestamp=self._stamp)
        self._graph.wait_until_idle()
        points, presence, world, appearance = (self._results[name] for name in _OUTPUTS)
        return points.reshape(21, 3), float(presence[0]), world.reshape(21, 3), appearance

    def close(self) -> None:
        self._graph.close()
        for landmarker in self._landmarkers.values():
            landmarker.close()
