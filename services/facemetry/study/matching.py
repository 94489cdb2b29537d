"""Deciding whose each recording is."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from pathlib import Path
from typing import Literal

from facemetry.study.participants import Visit
from facemetry.study.recordings import Recording, words_of
from facemetry.study.untagged import Clues, guess_visit

_VISIT_WORDS = ("visit", "v", "session")
# A participant's bare number must begin a name, and not be a camera's count or a date.
_COUNT_OR_DATE = re.compile(r"0\d{3,}|\d{1,4}([-._])\d{1,2}\1\d{2,4}(?!\d)")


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
        elif not claims and named and all(_names_another_visit(recording, v) for v in named):
            known.append(Match(recording, None, None, "it names a visit that the table lacks"))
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
    tags = {
        tuple(words[start:end])
        for part in recording.parts
        for words in [words_of(part)]
        for start, end in combinations(range(len(words) + 1), 2)
        if tuple(words[start:end]) in by_words
        and (not words[start].isdigit() or (start == 0 and not _COUNT_OR_DATE.match(part)))
    }
    longest = [tag for tag in tags if not any(t != tag and _holds(t, tag) for t in tags)]
    visits = [visit for tag in longest for visit in by_words[tag]]
    return [visit for visit in visits if _names_visit(recording.words, visit)] or visits


def _names_visit(words: list[str], visit: Visit) -> bool:
    name, tag = words_of(visit.visit), words_of(visit.participant)
    forms = [tag + name, *([word, *name] for word in _VISIT_WORDS)]
    if name and not name[0].isdigit():
        forms.append(name)
    return any(_holds(words, form) for form in forms)


def _names_another_visit(recording: Recording, visit: Visit) -> bool:
    pairs = pairwise(recording.words)
    numbers = {number for word, number in pairs if word in _VISIT_WORDS and number.isdigit()}
    return bool(numbers) and numbers.isdisjoint(words_of(visit.visit))


def _holds(words: Sequence[str], wanted: Sequence[str]) -> bool:
    return any(list(words[n : n + len(wanted)]) == list(wanted) for n in range(len(words)))
