"""Keeping the values of different measuring versions apart."""

import json
from collections.abc import Iterable
from pathlib import Path

from facemetry.core.errors import InputError
from facemetry.core.result import FIRST_MEASURING_VERSION, MEASURING_VERSION

VERSION_FIELD = "measuring_version"
"""The name of the column in a table, and of the key in a JSON file."""


def version_in(path: Path) -> int:
    """Of one of Facemetry's JSON files."""
    try:
        return int(json.loads(path.read_bytes()).get(VERSION_FIELD, FIRST_MEASURING_VERSION))
    except (OSError, ValueError, TypeError, AttributeError):
        raise InputError(f"{path} is damaged.") from None


def common_version(versions: Iterable[int], values: str, remedy: str) -> int | None:
    """None where there are no versions. `values` names what they are of, in the plural."""
    found = sorted(set(versions))
    if len(found) > 1:
        raise InputError(
            f"{values} mix measuring versions {' and '.join(map(str, found))}, whose values "
            f"cannot be compared. {remedy}"
        )
    return found[0] if found else None


def outdated(version: int, subject: str, remedy: str) -> str | None:
    """Why `subject` does not go with what is measured today, if it does not."""
    if version == MEASURING_VERSION:
        return None
    return (
        f"{subject} is of measuring version {version}, and this Facemetry measures by version "
        f"{MEASURING_VERSION}. {remedy if version < MEASURING_VERSION else 'Upgrade Facemetry.'}"
    )


def require_current(version: int, subject: str, remedy: str) -> None:
    if reason := outdated(version, subject, remedy):
        raise InputError(reason)
