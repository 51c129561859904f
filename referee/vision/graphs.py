"""Runs one network from MediaPipe's wheel in a graph of its own, without touching the disk."""

import importlib
import importlib.util
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from referee.errors import RefereeError
from referee.video.arrays import Floats, Image
from referee.vision.quiet import quietly

# Importing these registers the options and the packets that the graphs name.
_PROTOS = (
    "calculators.core.split_vector_calculator",
    "calculators.tensor.image_to_tensor_calculator",
    "calculators.tensor.inference_calculator",
    "calculators.tensor.tensors_to_detections_calculator",
    "calculators.tflite.ssd_anchors_calculator",
    "calculators.util.non_max_suppression_calculator",
    "framework.formats.detection",
)


@dataclass(frozen=True)
class Detection:
    """In the pixels of the network's input."""

    score: float
    corners: Floats  # 2 x 2: top left and bottom right
    keypoints: Floats  # n x 2


def load_mediapipe() -> Any:
    for name in _PROTOS:
        importlib.import_module(f"mediapipe.{name}_pb2")
    return importlib.import_module("mediapipe")


def weights(name: str) -> bytes:
    spec = importlib.util.find_spec("mediapipe")
    path = Path(spec.origin or "").parent / "modules" / name if spec else None
    if path is None or not path.exists():
        raise RefereeError("MediaPipe's networks are missing. Install referee again.")
    return path.read_bytes()


def _node(calculator: str, wiring: str, options: str = "", owner: str = "") -> str:
    extension = f"[mediapipe.{owner or calculator}CalculatorOptions.ext]"
    settings = f"options {{ {extension} {{ {options} }} }}" if options else ""
    return f'node {{ calculator: "{calculator}Calculator" {wiring} {settings} }}\n'


class _Graph:
    """A picture goes in, the network runs, and `decoding` turns its tensors into `outputs`."""

    def __init__(
        self, model: bytes, side: int, darkest: int, decoding: str, outputs: Sequence[str]
    ) -> None:
        self._mp, self.side, self._stamp = load_mediapipe(), side, 0
        config = 'input_stream: "image" input_side_packet: "bytes" num_threads: 1\n'
        config += _node(
            "TfLiteModel", 'input_side_packet: "MODEL_BLOB:bytes" output_side_packet: "MODEL:model"'
        )
        config += _node(
            "ImageToTensor",
            'input_stream: "IMAGE:image" output_stream: "TENSORS:input"',
            f"output_tensor_width: {side} output_tensor_height: {side} "
            f"output_tensor_float_range {{ min: {darkest} max: 1 }}",
        )
        config += _node(
            "Inference",
            'input_side_packet: "MODEL:model" input_stream: "TENSORS:input" '
            'output_stream: "TENSORS:output"',
            "delegate { xnnpack { num_threads: 1 } }",
        )
        self._packets: dict[str, Any] = {}
        with quietly():
            self._graph = self._mp.CalculatorGraph(graph_config=config + decoding)
            for name in outputs:
                self._graph.observe_output_stream(name, self._packets.__setitem__)
            self._graph.start_run({"bytes": self._mp.packet_creator.create_string(model)})
            self._graph.wait_until_idle()

    def _run(self, picture: Image) -> dict[str, Any]:
        self._stamp += 1
        self._packets.clear()
        packet = self._mp.packet_creator.create_image_frame(
            image_format=self._mp.ImageFormat.SRGB, data=cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)
        )
        self._graph.add_packet_to_input_stream("image", packet, timestamp=self._stamp)
        self._graph.wait_until_idle()
        return self._packets

    def close(self) -> None:
        self._graph.close()


class Regressor(_Graph):
    """A network whose first `count` outputs are wanted as they are."""

    def __init__(self, model: bytes, side: int, count: int) -> None:
        self._names = [f"floats{n}" for n in range(count)]
        decoding = _node(
            "SplitTensorVector",
            'input_stream: "output" ' + " ".join(f'output_stream: "t{n}"' for n in range(count)),
            " ".join(f"ranges {{ begin: {n} end: {n + 1} }}" for n in range(count)),
            "SplitVector",
        )
        for n, name in enumerate(self._names):
            wiring = f'input_stream: "TENSORS:t{n}" output_stream: "FLOATS:{name}"'
            decoding += _node("TensorsToFloats", wiring)
        super().__init__(model, side, 0, decoding, self._names)

    def __call__(self, picture: Image) -> list[Floats]:
        packets, floats = self._run(picture), self._mp.packet_getter.get_float_list
        return [np.array(floats(packets[name]), np.float32) for name in self._names]


class Detector(_Graph):
    """A single-shot detector, with `anchors` boxes at each cell of a grid for each stride."""

    def __init__(
        self,
        model: bytes,
        side: int,
        darkest: int,
        strides: Sequence[int],
        anchors: int,
        keypoints: int,
        least_score: float,
    ) -> None:
        boxes = anchors * sum((side // stride) ** 2 for stride in strides)
        decoding = _node(
            "SsdAnchors",
            'output_side_packet: "anchors"',
            f"num_layers: {len(strides)} strides: {list(strides)} min_scale: 0.15 max_scale: 0.75 "
            f"input_size_width: {side} input_size_height: {side} aspect_ratios: 1 "
            f"fixed_anchor_size: true interpolated_scale_aspect_ratio: {anchors - 1}",
        )
        decoding += _node(
            "TensorsToDetections",
            'input_stream: "TENSORS:output" input_side_packet: "ANCHORS:anchors" '
            'output_stream: "DETECTIONS:all"',
            f"num_classes: 1 num_boxes: {boxes} num_coords: {4 + 2 * keypoints} "
            f"box_coord_offset: 0 keypoint_coord_offset: 4 num_keypoints: {keypoints} "
            f"sigmoid_score: true score_clipping_thresh: 100 reverse_output_order: true "
            f"x_scale: {side} y_scale: {side} w_scale: {side} h_scale: {side} "
            f"min_score_thresh: {least_score}",
        )
        decoding += _node(
            "NonMaxSuppression",
            'input_stream: "all" output_stream: "found"',
            "min_suppression_threshold: 0.3 overlap_type: INTERSECTION_OVER_UNION "
            "algorithm: WEIGHTED",
        )
        super().__init__(model, side, darkest, decoding, ["found"])

    def __call__(self, picture: Image) -> list[Detection]:
        """The surest first."""
        packet, found = self._run(picture).get("found"), []
        for each in self._mp.packet_getter.get_proto_list(packet) if packet else ():
            box = each.location_data.relative_bounding_box
            corners = [(box.xmin, box.ymin), (box.xmin + box.width, box.ymin + box.height)]
            keypoints = [(point.x, point.y) for point in each.location_data.relative_keypoints]
            places = (np.array(points) * self.side for points in (corners, keypoints))
            found.append(Detection(each.score[0], *places))
        return sorted(found, key=lambda detection: -detection.score)
