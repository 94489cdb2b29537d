"""The `facemetry-capture` command."""

import os
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from facemetry.cli.guide import Language
from facemetry.cli.options import Mirrored
from facemetry.core.errors import InputError

if TYPE_CHECKING:
    from facemetry_capture.folders import Folder
    from facemetry_capture.spool import Spool

app = typer.Typer(
    help="Lead an examination, record it, and deliver it to a Facemetry server.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
# Not the roaming profile, which Windows copies to a server.
USUAL_HOME = Path(typer.get_app_dir("facemetry-capture", roaming=False))
_SOURCES = "kinect2, k4a[:LIBRARY], webcam[:NUMBER], replay:RECORDING or demo."
Home = Annotated[
    Path,
    typer.Option(
        metavar="DIR",
        envvar="FACEMETRY_NODE",
        show_default=False,
        help="For the settings and the spool.",
    ),
]
SourceName = Annotated[str | None, typer.Option("--source", metavar="NAME", help=_SOURCES)]
Out = Annotated[
    Path | None, typer.Option(metavar="DIR", help="A plain folder, in place of the spool.")
]


@contextmanager
def _running() -> Iterator[None]:
    from facemetry.cli.console import running

    with running():
        try:
            from facemetry_capture import node  # noqa: F401 (It needs all of the extra.)
            from facemetry_capture.faults import CaptureError
            from facemetry_client import Refusal
        except ImportError:
            raise InputError('The capture node needs: pip install "facemetry[capture]".') from None
        try:
            yield
        except (CaptureError, Refusal) as error:
            raise InputError(str(error)) from None


def _spool(home: Path) -> "Spool":
    from facemetry_capture.node import spool_key
    from facemetry_capture.spool import Spool

    return Spool(home, spool_key(home))


def _spooled(
    home: Path, participant: str, visit: str, day: str = ""
) -> AbstractContextManager["Folder"]:
    from facemetry_capture.node import Settings
    from facemetry_capture.spool import Ticket

    study_id = Settings.read(home).study_id
    return _spool(home).new(
        Ticket(study_id=study_id, participant=participant, visit=visit, date=day)
    )


@app.command()
def setup(
    server: Annotated[str, typer.Option(metavar="HOST:PORT", help="Its gRPC port.")],
    study: Annotated[str, typer.Option(help="Its name or its id.")],
    source: Annotated[str, typer.Option(metavar="NAME", help=_SOURCES)] = "kinect2",
    ca: Annotated[
        Path | None, typer.Option(metavar="FILE", exists=True, help="The server's authority.")
    ] = None,
    language: Language = Language.en,
    home: Home = USUAL_HOME,
) -> None:
    """Connect this node to a study. It asks for the node's token."""
    token = os.environ.get("FACEMETRY_TOKEN") or typer.prompt("The node's token", hide_input=True)
    with _running():
        from facemetry_capture import node
        from facemetry_client import Client

        with Client(server, token, ca=ca, patience_s=5) as client:
            study_id = client.study(study).id
        _spool(home)
        node.secret(home, "token", token)
        settings = {
            "server": server,
            "ca": ca and ca.resolve(),
            "source": source,
            "language": language.value,
        }
        node.Settings.model_validate(settings | {"study_id": study_id}).save(home)
    typer.echo("Set up. Now check the equipment with facemetry-capture doctor.")


@app.command()
def record(
    source: SourceName = None,
    out: Out = None,
    language: Language | None = None,
    home: Home = USUAL_HOME,
) -> None:
    """Open the window that leads an examination.

    With --out, each recording goes to DIR/PARTICIPANT/VISIT.

    \b
    Example, with no equipment:
      facemetry-capture record --source demo --out recordings
    """
    with _running():
        from facemetry_capture import delivery, node, plain
        from facemetry_capture.sources.choosing import source_named
        from facemetry_capture.spool import Ticket

        own = node.Settings.read(home) if node.is_set_up(home) or not out else None
        name = source or (own.source if own else "webcam")
        if name.lower().startswith("replay"):
            raise InputError("A replay has had its examination. Use facemetry-capture convert.")

        def doubts(participant: str, visit: str) -> list[str]:
            if out or not own:
                return ["recorded_before"] * bool(
                    out and plain.place(out, participant, visit).exists()
                )
            ticket = Ticket(study_id=own.study_id, participant=participant, visit=visit)
            with own.client(home, patience_s=0) as client:
                return delivery.doubts_about(ticket, _spool(home), client)

        def destination(participant: str, visit: str) -> AbstractContextManager["Folder"]:
            if out:
                return plain.new_folder(plain.place(out, participant, visit, free=True))
            return _spooled(home, participant, visit, date.today().isoformat())

        try:
            from tkinter import TclError

            from facemetry_capture.window import Window
        except ImportError:
            raise InputError("The window needs a Python with Tk.") from None
        try:
            window = Window(
                lambda: source_named(name),
                destination,
                doubts,
                language or (own.language if own else "en"),
            )
        except TclError as error:
            raise InputError(f"The window cannot be opened: {error}.") from None
        window.mainloop()


@app.command()
def convert(
    source: Annotated[str, typer.Option(metavar="NAME", help="kinect2, or replay:RECORDING.")],
    out: Out = None,
    participant: Annotated[str, typer.Option(metavar="CODE", help="For the spool.")] = "",
    visit: Annotated[str, typer.Option(metavar="NAME", help="For the spool.")] = "",
    mirrored: Mirrored = None,
    home: Home = USUAL_HOME,
) -> None:
    """Record a playback until it stops: Kinect Studio's, or a replay of a recording.

    \b
    Examples:
      facemetry-capture convert --source kinect2 --out P7    (then play the .xef file)
      facemetry-capture convert --source replay:visit.mp4 --participant P7 --visit 1
    """
    with _running():
        from facemetry_capture import converting, plain
        from facemetry_capture.sources.choosing import source_named

        if not (out or (participant.strip() and visit.strip())):
            raise InputError("Give --out, or else --participant and --visit.")
        if not source.lower().startswith(("kinect2", "replay")):
            raise InputError("Only kinect2 and replay have a playback. Use record for a camera.")
        own = source_named(source, mirrored)
        with plain.new_folder(out) if out else _spooled(home, participant, visit) as folder:
            recorder = converting.convert(own, folder)
    typer.echo(f"Recorded, with {recorder.dropped} frames lost.")


@app.command()
def upload(
    watch: Annotated[bool, typer.Option("--watch", help="Go on for ever.")] = False,
    home: Home = USUAL_HOME,
) -> None:
    """Send what waits in the spool. The exit status is 1 if any is left."""
    with _running():
        from facemetry_capture.uploader import upload_for_ever, upload_once

        if watch:
            upload_for_ever(home)
        left, problem = upload_once(home)
    typer.echo(f"Recordings left in the spool: {left}. {problem}".strip())
    raise typer.Exit(bool(left))


@app.command()
def export(out: Annotated[Path, typer.Argument(metavar="DIR")], home: Home = USUAL_HOME) -> None:
    """Copy what waits in the spool to plain folders, DIR/PARTICIPANT/VISIT."""
    with _running():
        from facemetry.media.manifest import MANIFEST
        from facemetry_capture import plain
        from facemetry_capture.spool import opened

        for folder in _spool(home).waiting():
            try:
                ticket, manifest = opened(folder)
            except ValueError:
                raise InputError("A recording in the spool was made with another key.") from None
            with plain.new_folder(
                plain.place(out, ticket.participant, ticket.visit, free=True)
            ) as copy:
                for name in (*manifest.sha256, MANIFEST):
                    with (folder / name).open("rb") as given, (copy / name).create() as target:
                        shutil.copyfileobj(given, target)
            typer.echo(copy.path)


@app.command()
def doctor(source: SourceName = None, home: Home = USUAL_HOME) -> None:
    """Check the disk, the sound, the camera, its sides and the server. Sit before the camera."""
    with _running():
        from facemetry_capture import node
        from facemetry_capture.doctor import examine
        from facemetry_capture.sources.choosing import source_named
        from facemetry_client import api

        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        own, failed = (
            node.Settings.read(home) if node.is_set_up(home) or not source else None,
            False,
        )
        for passed, finding in examine(
            source_named(source or (own.source if own else "")), home, typer.echo
        ):
            failed |= not passed
            typer.echo(f"{'ok    ' if passed else 'FAILED'} {finding}")
        if own:
            with own.client(home, patience_s=3) as client:
                client.studies.GetStudy(api.GetStudyRequest(study_id=own.study_id))
            typer.echo(
                f"ok     Server: it takes the token. {len(_spool(home).folders())} recordings wait."
            )
    raise typer.Exit(failed)


@app.command()
def forget(home: Home = USUAL_HOME) -> None:
    """Remove the node's settings, token and key. It refuses while recordings wait."""
    with _running():
        from facemetry_capture import node

        if any(home.glob("spool/*/ticket")):
            raise InputError("Recordings wait in the spool. Upload them first.")
        node.forget(home)
