"""`facs`: the action units of a recording."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from facemetry.core.action_units import Coding, Profiles
from facemetry.core.errors import InputError
from facemetry.core.progress import Progress
from facemetry.core.tables import Row
from facemetry.facs.course import profiles_of
from facemetry.facs.neutral import Neutral
from facemetry.facs.observation import Observation
from facemetry.facs.rules import by_rule
from facemetry.facs.trained import action_model, by_model
from facemetry.learning.bundle import ActionModel, NamedBundle, load_bundle
from facemetry.media.provenance import is_synthetic
from facemetry.pipeline.footage import Footage, Viewer
from facemetry.pipeline.models import check_measuring, check_provenance
from facemetry.pipeline.workers import start_workers


def code_actions(
    path: str | os.PathLike[str],
    *,
    neutral: float | str | os.PathLike[str] | None = None,
    mirrored: bool | None = None,
    model: str | os.PathLike[str] | NamedBundle | None = None,
    synthetic: bool = False,
    progress: Progress | None = None,
    threads: int | None = None,
) -> Coding:
    """The 15 action units in each frame of a video, or in a photo. Nothing is written.

    Args:
        path: The video or the photo.
        neutral: Where the face is neutral: a time in seconds, a span such as "2-4.5", or another
            photo or video. By default it is found in the video.
        model: A bundle of `train_actions`, in place of the rules.

    The other arguments are those of `analyze`.

    Raises:
        InputError: The input cannot be used. The message names the cause.
    """
    footage = Footage(Path(path), mirrored=mirrored)
    bundle = load_bundle(model) if isinstance(model, str | os.PathLike) else model
    if not footage.path.is_file():
        raise InputError(f"{footage.path} is not a file.")
    if footage.is_photo and neutral is None:
        raise InputError("A photo needs the person's neutral face beside it. Give --neutral FILE.")
    neutrals = [] if neutral is None else [_neutral_footage(neutral, footage)]
    trained = usable_model(bundle, [footage], synthetic)
    with start_workers(progress, threads) as workers:
        viewer = workers.resources.enter_context(Viewer(workers, with_gabor=bool(trained)))
        (observation,), found, picture = viewer.against_neutral([footage], neutrals)
        warnings = tuple(viewer.warnings(footage))
    if not observation.seen.any():
        raise InputError(
            f"No face in {footage.path.name} could be read: it is absent, turned away, covered, or "
            "not the one that was given as neutral."
        )
    source = f"{'given' if neutrals else 'found'} at {found.shown[1]:.1f} s"
    if neutrals and neutrals[0].path != footage.path:
        source = f"from {_name(neutrals[0].path)}"
    return Coding(
        _name(footage.path),
        profiles(observation, found, trained),
        source,
        picture,
        footage.mirroring,
        bundle.use if bundle else None,
        tuple(trained.units) if trained else (),
        warnings=warnings,
    )


def usable_model(
    bundle: NamedBundle | None, footages: Iterable[Footage], synthetic: bool = False
) -> ActionModel | None:
    if bundle:
        check_measuring(bundle)
    if bundle and bundle.content.synthetic:
        check_provenance(bundle, synthetic or all(is_synthetic(own.path) for own in footages))
    return action_model(bundle) if bundle else None


def profiles(observation: Observation, neutral: Neutral, model: ActionModel | None) -> Profiles:
    values = by_rule(observation, neutral)
    if model:
        values = by_model(model, observation, neutral, values)
    return profiles_of(observation, neutral, values)


def _neutral_footage(given: float | str | os.PathLike[str], footage: Footage) -> Footage:
    if isinstance(given, float | int) and not footage.is_photo:
        return footage.around(given)
    text = str(given).strip()
    if Path(text).is_file():
        return Footage(Path(text), mirrored=footage.mirrored)
    if footage.is_photo or not re.fullmatch(r"\d[\d.,:]*s?(\s*-\s*\d[\d.,:]*s?)?", text):
        raise InputError(
            f"--neutral {text[:60]} is no file, time in seconds or span such as 2-4.5."
        )
    start_s, *end_s = (
        Row({"the time": t.strip()}, "--neutral").seconds("the time") for t in text.split("-")
    )
    return (
        Footage(footage.path, (start_s, end_s[0]), footage.mirrored)
        if end_s
        else footage.around(start_s)
    )


def _name(path: Path) -> str:
    return path.name.encode(errors="replace").decode()
