"""Deciding whose each recording is."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from facemetry.study.participants import Visit
from facemetry.study.recordings import Recording, words_of
from facemetry.study.untagged import Clues, guess_visit

_VISIT_WORDS = ("visit", "v", "session")


@dataclass(frozen=True)
class Match:
    recording: Recording
    visit: Visit | None
    by: Literal["table", "name", "cues and time"] | None
    note: str = ""

    @property
    def is_guess(self) -> bool:
        return self.by == "cues and time"


def match_recordings(recordings: list[Recording], visits: list[Visit]) -> list[Match]:
    listed: dict[Path, list[Visit]] = defaultdict(list)
    by_words: dict[tuple[str, ...], list[Visit]] = defaultdict(list)
    for visit in visits:
        by_words[tuple(words_of(visit.participant))].append(visit)
        if visit.recording:
            listed[visit.recording.resolve()].append(visit)
    known, untagged = [], []
    for recording in recordings:
        claims = listed.get(recording.path.resolve()) or listed.get(
            (recording.video or recording.path).resolve(), []
        )
        named = _named(recording, by_words)
        if len(claims) > 1:
            known.append(Match(recording, None, None, "the table gives it to several visits"))
        elif claims or len(named) == 1:
            known.append(Match(recording, (claims or named)[0], "table" if claims else "name"))
        else:
            untagged.append((recording, named))
    taken = {(match.visit, match.recording.camera) for match in known}
    clues, guesses = Clues(), []
    for recording, named in untagged:
        free = [visit for visit in named or visits if (visit, recording.camera) not in taken]
        guess, note = guess_visit(recording, free, clues)
        guesses.append(Match(recording, guess, "cues and time" if guess else None, note))
    return known + guesses


def _named(recording: Recording, by_words: dict[tuple[str, ...], list[Visit]]) -> list[Visit]:
    """The visits that a recording's path fits."""
    parts = [
        words_of(part)
        for part in Path(recording.name)
        .with_suffix(recording.path.suffix if recording.path.is_dir() else "")
        .parts
    ]
    tags = {
        tuple(words[start:end])
        for words in parts
        for start, end in _stretches(len(words))
        # A bare number may be a camera's own count, so it must begin the name.
        if tuple(words[start:end]) in by_words and (start == 0 or not words[start].isdigit())
    }
    longest = [
        tag for tag in tags if not any(t != tag and _holds(list(t), list(tag)) for t in tags)
    ]
    visits = [visit for tag in longest for visit in by_words[tag]]
    fitting = [visit for visit in visits if _names_visit(parts, visit)]
    return fitting if len(visits) > 1 and fitting else visits


def _names_visit(parts: list[list[str]], visit: Visit) -> bool:
    name, tag = words_of(visit.visit), words_of(visit.participant)
    words = [word for part in parts for word in part]
    forms = [tag + name, *([word, *name] for word in _VISIT_WORDS)]
    if name and not name[0].isdigit():
        forms.append(name)
    return _holds(words, tag) and any(_holds(words, form) for form in forms)


def _holds(words: list[str], wanted: list[str]) -> bool:
    return any(words[start : start + len(wanted)] == wanted for start in range(len(words)))


def _stretches(count: int) -> Iterable[tuple[int, int]]:
    return ((start, end) for start in range(count) for end in range(start + 1, count + 1))
