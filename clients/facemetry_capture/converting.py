"""Recording a playback, whose examination has been held already."""

from facemetry.core.cues import TURN
from facemetry.pipeline.stages import Cueing
from facemetry_capture.feed import Feed
from facemetry_capture.folders import Folder
from facemetry_capture.recorder import Recorder
from facemetry_capture.sources.base import Colour, Source
from facemetry_capture.sources.replay import Replay

_PATIENCE_S = 600
"""For somebody to press play in Kinect Studio."""


def convert(source: Source, folder: Folder) -> Recorder:
    """Until the pictures stop."""
    feed, finished = Feed(source), False
    feed.recorder = recorder = Recorder(folder, source.name, feed.calibration)
    try:
        if isinstance(source, Replay):
            recorder.note_turn(source.turned)
            _log(recorder, source.cueing)
        with feed:
            feed.wait_for_picture(_PATIENCE_S)
            while not feed.ended.wait(0.2) and not feed.is_quiet(Colour) and not recorder.fault:
                pass
        if feed.fault:
            raise feed.fault
        finished = True
    finally:
        recorder.close(finished)
    return recorder


def _log(recorder: Recorder, cueing: Cueing) -> None:
    # A tone or two may be chance sounds, which a log would make into cues.
    if len(cueing.cues) >= (3 if cueing.source == "tones" else 1):
        turn = [] if cueing.turn_s is None else [(TURN, cueing.turn_s, True)]
        recorder.log(turn + [(str(own.task), own.time_s, own.relevant) for own in cueing.cues])
