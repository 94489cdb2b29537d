"""Real clips, as they are and degraded, and real smiles, as they are and mirrored."""

import shutil
import tempfile
from pathlib import Path

import av
import numpy as np
from PIL import Image, ImageOps
from reference import Reference

import facemetry

EYES = {"close_eyes_gently", "close_eyes_firmly"}
# Model-labelled: the tasks that each clip shows, those that it arguably shows, and the width of
# its face in pixels.
CLIPS = {
    "baseline.mp4": (set(), set(), 400),
    "single_face.mp4": ({"show_teeth"}, set(), 165),
    "face_noface.mov": ({"show_teeth"}, set(), 245),
    "d3.mp4": ({"frown"}, {"raise_eyebrows"}, 280),
    "d9.mp4": ({"purse_lips", "show_teeth", "raise_eyebrows", "close_eyes_gently"}, EYES, 245),
}
SMALL_FACE_PX = 120


def analyze_photos(rest: Path, **tasks: Path) -> facemetry.Result:
    with tempfile.TemporaryDirectory() as folder:
        for name, photo in {"rest": rest, **tasks}.items():
            Path(folder, f"{name}.jpg").symlink_to(photo)
        return facemetry.analyze(folder)


def degrade(clip: Path, out: Path, scale: float, crf: int) -> Path:
    with av.open(clip) as source, av.open(out, "w") as target:
        stream = source.streams.video[0]
        video = target.add_stream("libx264", 30, {"crf": str(crf), "threads": "1"})
        video.width = round(stream.width * (stream.sample_aspect_ratio or 1) * scale / 2) * 2
        video.height = round(stream.height * scale / 2) * 2
        video.codec_context.time_base = stream.time_base
        for frame in source.decode(stream):
            target.mux(
                video.encode(
                    frame.reformat(video.width, video.height, "yuv420p", interpolation="AREA")
                )
            )
        target.mux(video.encode())
    return out


def report_clips(reference: Reference) -> None:
    for name, (shown, arguable, face_px) in CLIPS.items():
        clip = reference.folder / "data/clips" / name
        versions = {"as it is": clip}
        for crf in (23, 30, 35):
            out = reference.cache / f"{clip.stem}-{crf}.mp4"
            versions[f"120 px, CRF {crf}"] = degrade(clip, out, SMALL_FACE_PX / face_px, crf)
        for label, path in versions.items():
            graded = [grade for grade in facemetry.analyze(path).grades if grade.grade]
            found = {grade.task.value for grade in graded}
            whole = {task for task in found if sum(grade.task == task for grade in graded) == 2}
            low = [f"{g.task} {g.side} {g.grade} ({g.best_mm} mm)" for g in graded if g.grade < 3]
            print(
                f"{name:16} {label:15} found {len(whole & shown)} of {len(shown)}; "
                f"missed {sorted(shown - whole)}; invented {sorted(found - shown - arguable)}; "
                f"graded 1 or 2 {low}"
            )


def report_smiles(reference: Reference) -> None:
    differences, excursions = [], []
    for portrait in reference.portraits:
        straight, flipped = reference.cache / "smile", reference.cache / "smile-flipped"
        for folder in (straight, flipped):
            folder.mkdir(exist_ok=True)
        smile = portrait.with_stem(f"{portrait.stem}-smile")
        for name, photo in (("rest.jpg", portrait), ("show_teeth.jpg", smile)):
            shutil.copyfile(photo, straight / name)
            ImageOps.mirror(Image.open(photo)).save(flipped / name, quality=90)
        results = facemetry.analyze(straight), facemetry.analyze(flipped, mirrored=True)
        for side in facemetry.Side:
            first, second = (result.grade("show_teeth", side) for result in results)
            differences.append(abs(first.value_mm - second.value_mm))
            excursions.append(first.value_mm * 63 / results[0].scale.pupil_distance_mm)
    print(f"Mirrored smiles ({len(differences)} sides): worst {max(differences):.2f} mm apart")
    print("  their sizes at a pupil distance of 63 mm:", np.sort(excursions).round(1).tolist())


if __name__ == "__main__":
    chosen = Reference.from_command_line(__doc__)
    report_clips(chosen)
    report_smiles(chosen)
