"""A source by its name."""

from pathlib import Path

from facemetry.core.errors import InputError
from facemetry_capture.sources.azure import AzureKinect
from facemetry_capture.sources.base import Source
from facemetry_capture.sources.demo import Demo
from facemetry_capture.sources.kinect2 import Kinect2
from facemetry_capture.sources.replay import Replay
from facemetry_capture.sources.webcam import Webcam


def source_named(text: str, mirrored: bool | None = None) -> Source:
    name, _, detail = text.partition(":")
    match name.lower():
        case "kinect2":
            return Kinect2()
        case "k4a":
            return AzureKinect(detail)
        case "webcam" if (detail or "0").isdecimal():
            return Webcam(int(detail or 0))
        case "replay" if detail:
            return Replay(Path(detail), mirrored)
        case "demo":
            return Demo()
    raise InputError(
        "A source is kinect2, k4a[:LIBRARY], webcam[:NUMBER], replay:RECORDING or demo."
    )
