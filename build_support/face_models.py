"""Build hook: take the face models from Google's wheel and pack them into ours.

Set FACEMETRY_MEDIAPIPE_WHEEL to a local copy of that wheel to build without a package index.
"""

import hashlib
import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

import flatbuffers
from ai_edge_litert import schema_py_generated as schema
from flatbuffers import flexbuffers
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

REQUIREMENT = "mediapipe==0.10.21"
WHEEL_SHA256 = "05dc4a9e593655a79558d05d6227d31018c2537a4bd3362b51e230cf22aecfe3"
MESH = "mediapipe/modules/face_landmark/face_landmark_with_attention.tflite"
COPIED = {
    "detector_near.tflite": "mediapipe/modules/face_detection/face_detection_short_range.tflite",
    "detector_far.tflite": "mediapipe/modules/face_detection/face_detection_full_range_sparse.tflite",  # noqa: E501
    "LICENSE": "mediapipe-0.10.21.dist-info/LICENSE",
}


class FaceModels(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # Written into the source tree, so that an editable install finds the models too.
        folder = Path(self.root, "services/facemetry/tracking/models")
        folder.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(fetch(scratch)) as wheel:
            files = {name: wheel.read(member) for name, member in COPIED.items()}
            files |= split_mesh(wheel.read(MESH))
        for name, content in files.items():
            (folder / name).write_bytes(content)


def fetch(scratch: str) -> Path:
    if local := os.environ.get("FACEMETRY_MEDIAPIPE_WHEEL"):
        wheel = Path(local)
    else:
        # The same file on every platform: only its data is used.
        target = ["--platform", "manylinux_2_28_x86_64", "--python-version", "3.11"]
        download = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
        subprocess.run([*download, *target, "--dest", scratch, REQUIREMENT], check=True)
        (wheel,) = Path(scratch).glob("*.whl")
    if hashlib.sha256(wheel.read_bytes()).hexdigest() != WHEEL_SHA256:
        raise ValueError(f"{wheel} is not the {REQUIREMENT} wheel with sha256 {WHEEL_SHA256}")
    return wheel


def split_mesh(content: bytes) -> dict[str, bytes]:
    """Cut the mesh graph around the custom operators, which stock LiteRT lacks.

    `facemetry.tracking.mesh_network` does their work between the two halves.
    """
    model = schema.ModelT.InitFromPackedBuf(content, 0)
    graph = model.subgraphs[0]

    def custom(name: bytes) -> list[schema.OperatorT]:
        return [o for o in graph.operators if model.operatorCodes[o.opcodeIndex].customCode == name]

    boxes, samplers = custom(b"Landmarks2TransformMatrix"), custom(b"TransformTensorBilinear")
    mesh, presence, features = graph.outputs[0], graph.outputs[-1], samplers[0].inputs[0]
    patches = [sampler.outputs[0] for sampler in samplers]
    details = [operator.inputs[0] for operator in custom(b"TransformLandmarks")]
    regions = [flexbuffers.Loads(bytes(box.customOptions)) for box in boxes]
    return {
        "mesh_coarse.tflite": subgraph(content, graph.inputs, [mesh, presence, features]),
        "mesh_detail.tflite": subgraph(content, patches, details),
        "mesh_regions.json": json.dumps(regions).encode(),
    }


def subgraph(content: bytes, inputs: list[int], outputs: list[int]) -> bytes:
    """The part of a model that computes the tensors `outputs` from the tensors `inputs`."""
    model = schema.ModelT.InitFromPackedBuf(content, 0)
    graph = model.subgraphs[0]
    needed, kept = set(outputs), []
    for operator in reversed(graph.operators):
        if (needed - set(inputs)) & set(operator.outputs):
            kept.insert(0, operator)
            needed |= set(operator.inputs)
    codes = sorted({operator.opcodeIndex for operator in kept})
    for operator in kept:
        operator.opcodeIndex = codes.index(operator.opcodeIndex)
    model.operatorCodes = [model.operatorCodes[code] for code in codes]
    for index, tensor in enumerate(graph.tensors):
        if index not in needed:
            tensor.buffer = 0
    used = {tensor.buffer for tensor in graph.tensors}
    model.buffers = [b if n in used else schema.BufferT() for n, b in enumerate(model.buffers)]
    model.metadata = model.signatureDefs = None
    graph.operators, graph.inputs, graph.outputs = kept, list(inputs), list(outputs)
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), file_identifier=b"TFL3")
    return bytes(builder.Output())
