"""The uploader that starts with Windows. It has no console, so it reports to the server only."""

import time
from pathlib import Path

from facemetry_capture.delivery import deliver
from facemetry_capture.node import Settings, spool_key
from facemetry_capture.spool import Spool

_PAUSE_S = 20


def upload_once(home: Path) -> tuple[int, str]:
    """How many recordings are left, and why."""
    with Settings.read(home).client(home, patience_s=5) as client:
        problem = deliver(spool := Spool(home, spool_key(home)), client)
    return len(spool.folders()), problem


def upload_for_ever(home: Path) -> None:
    while True:
        upload_once(home)
        time.sleep(_PAUSE_S)


if __name__ == "__main__":
    from facemetry_capture.cli import USUAL_HOME

    upload_for_ever(USUAL_HOME)
