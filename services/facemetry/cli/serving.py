"""`facemetry serve`, `service` and `admin`."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from facemetry.core.errors import InputError

if TYPE_CHECKING:
    from facemetry.serving.site import Site

admin = typer.Typer(
    no_args_is_help=True, rich_markup_mode=None, help="Migrate, back up and restore a site."
)
Data = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR", help="The folder of serve. Without it, the FACEMETRY_* variables hold."
    ),
]
Service = StrEnum(
    "Service", "api gateway worker sync tracking depth stabilization features facs models"
)


@contextmanager
def _site(**settings: object) -> Iterator["Site"]:
    try:
        from facemetry.serving.settings import Settings
        from facemetry.serving.site import Site
        from facemetry.serving.telemetry import log_as_json
        from facemetry.storage.artifacts import StoreError
        from facemetry.storage.database import UNREACHABLE
    except ImportError as error:
        _fail(f'{error.name} is missing. The server needs: pip install "facemetry[server]".')
    os.umask(0o077)  # All that it writes is patients' data.
    log_as_json()
    try:
        yield Site(Settings.read(**settings))
    except InputError as error:
        _fail(str(error))
    except StoreError as error:
        _fail(f"The artifact store is unavailable ({error}).", 1)
    except UNREACHABLE:
        _fail("The database is unavailable, or has not been migrated.", 1)
    except OSError as error:
        _fail(f"{error.filename or 'A port'}: {error.strerror}.")


def _fail(message: str, status: int = 2) -> NoReturn:
    typer.echo(f"Error: {message}", err=True)
    raise typer.Exit(status)


def _leave() -> None:
    """Without waiting for jobs past their grace, which are safe to leave."""
    sys.stdout.flush()
    os._exit(0)


def _migrate(site: "Site") -> None:
    from facemetry.serving.worker import migrate_jobs

    site.migrate()
    migrate_jobs(site)


def _show_token(site: "Site", only_first: bool) -> None:
    from facemetry.serving.identity import admin_token

    if secret := admin_token(site, only_first):
        typer.echo(f"Admin token, shown only this once: {secret}")


def serve(
    data: Annotated[Path, typer.Option(metavar="DIR", help="The folder for all that it stores.")],
    grpc_port: Annotated[int, typer.Option(min=0, max=65535, metavar="N")] = 50051,
    http_port: Annotated[int, typer.Option(min=0, max=65535, metavar="N")] = 8080,
    host: Annotated[
        str | None, typer.Option(help="Loopback by default. Another needs TLS.")
    ] = None,
    certificate: Annotated[
        Path | None, typer.Option(metavar="FILE", help="For TLS, as PEM.")
    ] = None,
    key: Annotated[Path | None, typer.Option(metavar="FILE", help="The certificate's key.")] = None,
    demo: Annotated[
        bool, typer.Option("--demo", help="Add a study of synthetic patients.")
    ] = False,
) -> None:
    """Run every service in this process, on a folder and SQLite.

    The first start makes an admin token, and shows it once. The review app is on the HTTP port.

    \b
    Example:
      facemetry serve --data site
    """
    given = {"host": host, "port": grpc_port, "public_certificate": certificate, "public_key": key}
    with _site(data=data, **given) as site:
        from filelock import FileLock, Timeout

        from facemetry.serving.process import Process

        try:
            lock = FileLock(site.folder() / "serve.lock", timeout=0)
            lock.acquire()
        except Timeout:
            raise InputError(f"Another server is using {data}.") from None
        _migrate(site)
        with Process(site) as process:
            ports, own = process.everything(http_port), site.settings
            scheme = "https" if own.public_pair else "http"
            _show_token(site, only_first=True)
            if demo:
                from facemetry.serving.demo import fill_in_background

                fill_in_background(site)
            process.run(
                lambda: typer.echo(
                    f"gRPC on {own.host}:{ports[0]}, HTTP on {scheme}://{own.host}:{ports[1]}"
                )
            )
    _leave()


def service(
    name: Annotated[Service, typer.Argument(metavar="NAME", help=", ".join(Service))],
) -> None:
    """Run one service of a cluster, as the FACEMETRY_* variables set it up."""
    with _site() as site:
        from facemetry.serving.process import Process

        with Process(site) as process:
            process.one(name.value)
            process.run()
    _leave()


@admin.command()
def migrate(
    data: Data = None,
    token: Annotated[bool, typer.Option(help="Make and show the first admin token.")] = True,
) -> None:
    """Create or upgrade the database and the bucket."""
    with _site(data=data) as site:
        _migrate(site)
        if token:
            _show_token(site, only_first=True)


@admin.command()
def token(data: Data = None) -> None:
    """Make an admin token, and show it once."""
    with _site(data=data) as site:
        _show_token(site, only_first=False)


@admin.command()
def backup(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A new folder, on encrypted storage.")
    ],
    data: Data = None,
    ledger_only: Annotated[
        bool,
        typer.Option(
            "--ledger-only", help="Only bring a copy of the ledger of erasures up to date."
        ),
    ] = False,
) -> None:
    """Copy all records and artifacts, while the site runs."""
    with _site(data=data) as site:
        from facemetry.storage.backup import back_up, copy_ledger

        site.check()
        if ledger_only:
            copy_ledger(site.artifacts, folder)
        else:
            back_up(site.database, site.artifacts, folder)


@admin.command()
def restore(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A backup.")],
    data: Data = None,
    ledger: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A later backup or copy of the ledger.")
    ] = None,
    without_ledger: Annotated[
        bool, typer.Option("--without-ledger", help="Go on although later erasures are not known.")
    ] = False,
) -> None:
    """Fill an empty database from a backup, and repeat the erasures that were made since."""
    with _site(data=data) as site:
        from facemetry.storage import backup

        site.create_store()
        count = backup.restore(site.database, site.artifacts, folder, ledger, without_ledger)
        _migrate(site)
    typer.echo(f"Restored. Later erasures, withdrawals and revocations repeated: {count}")


@admin.command()
def certificates(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    host: Annotated[
        list[str] | None, typer.Option(help="A further name by which callers come.")
    ] = None,
) -> None:
    """Write ca.crt, tls.crt and tls.key, for TLS between the services."""
    with _site():
        from facemetry.serving.certificates import write_certificates

        write_certificates(folder, host or [])
