"""The operator's window."""

import threading
import tkinter as tk
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from tkinter import messagebox, ttk

import cv2
import numpy as np

from facemetry.core.arrays import Pixels
from facemetry.core.errors import InputError
from facemetry.guidance.instructions import WELCOME, instructions, picture_of
from facemetry_capture.faults import CaptureError
from facemetry_capture.feed import Feed
from facemetry_capture.folders import Folder
from facemetry_capture.session import Screen, Session
from facemetry_capture.sources.base import Source
from facemetry_capture.texts import say
from facemetry_capture.watcher import Watcher

_PREVIEW, _PICTURE = (480, 360), (300, 360)
_REFRESH_MS = 80
_INK, _GOOD, _WARNING = "#17222d", "#1d6b3a", "#a3320b"
Destination = Callable[[str, str], AbstractContextManager[Folder]]
Doubts = Callable[[str, str], list[str]]


class Window(tk.Tk):
    """One participant after another, until it is closed."""

    def __init__(
        self, source: Callable[[], Source], destination: Destination, doubts: Doubts, language: str
    ) -> None:
        super().__init__()
        self._source, self._destination, self._doubts = source, destination, doubts
        self._language, self._texts = language, instructions(language)
        self.session: Session | None = None
        self._watcher: Watcher | None = None
        self._thread: threading.Thread | None = None
        self._outcome = ("", _INK)
        self._shown: Screen | None = None
        self._images: dict[tk.Label, tk.PhotoImage] = {}
        self._lay_out()
        self.protocol("WM_DELETE_WINDOW", self._close)
        # Never an answer about the sides, which a habit of pressing Enter must not give.
        self.bind("<Return>", lambda _: "next" in self.buttons and self.buttons["next"].invoke())
        self._refresh()

    def _lay_out(self) -> None:
        self.title("Facemetry")
        self.configure(background="white", padx=24, pady=18)
        style = ttk.Style(self)
        style.configure(".", font=("Segoe UI", 12))
        style.configure("TFrame", background="white")
        style.configure("TButton", padding=10)

        def label(parent: tk.Misc, size: int, width: int, text: str = "") -> tk.Label:
            looks = {"background": "white", "foreground": _INK, "font": ("Segoe UI", size)}
            return tk.Label(parent, looks, text=text, wraplength=width, justify="left", anchor="nw")

        form, self.fields = ttk.Frame(self), {}
        for name in ("participant", "visit"):
            label(form, 12, 300, say(name, self._language)).pack(side="left", padx=(0, 8))
            self.fields[name] = ttk.Entry(form, width=16, font=("Segoe UI", 14))
            self.fields[name].pack(side="left", padx=(0, 24))
        self._instruction, self._phase = label(self, 19, 820), label(self, 16, 820)
        self._picture, self._preview = label(self, 12, 0), label(self, 12, 0)
        self._advice, self.note = label(self, 12, _PREVIEW[0]), label(self, 13, 820)
        self._instruction.configure(height=3)
        self._advice.configure(height=2)
        self.note.configure(height=4)
        self._bar, self.buttons = ttk.Frame(self), dict[str, ttk.Button]()
        for row, own in (
            (0, form),
            (1, self._instruction),
            (2, self._phase),
            (5, self.note),
            (6, self._bar),
        ):
            own.grid(row=row, columnspan=2, sticky="ew", pady=4)
        self._picture.grid(row=3, column=0, sticky="w")
        self._preview.grid(row=3, column=1, sticky="w", padx=(40, 0))
        self._advice.grid(row=4, column=1, sticky="ew", padx=(40, 0))
        self.grid_rowconfigure(6, minsize=56)
        self.grid_columnconfigure(1, minsize=_PREVIEW[0] + 40)

    def _begin(self) -> None:
        if self._thread:  # A double click.
            return
        participant, visit = (own.get().strip()[:100] for own in self.fields.values())
        if not (participant and visit):
            self.fields["visit" if participant else "participant"].focus()
            return
        for name in self._doubts(participant, visit):
            question = f"{say(name, self._language)}\n\n{say('anyway', self._language)}?"
            if not messagebox.askyesno("Facemetry", question, default="no"):
                return
        self._thread = threading.Thread(target=self._examine, args=(participant, visit))
        self._thread.start()

    def _examine(self, participant: str, visit: str) -> None:
        language = self._language
        try:
            with (
                self._destination(participant, visit) as folder,
                Feed(self._source()) as feed,
                Watcher(feed) as self._watcher,
            ):
                self.session = Session(feed, self._watcher, folder, participant, language)
                self.session.run()
            self._outcome = (say("saved", language) if self.session.takes else "", _GOOD)
        except Exception as error:  # Whatever it is, the operator must not wait for a dead session.
            fault = (
                error
                if isinstance(error, CaptureError)
                else CaptureError("failed", type(error).__name__)
            )
            said = str(error) if isinstance(error, InputError) else fault.said(language)
            kept = say("kept", language) if self.session and self.session.takes else ""
            self._outcome = (f"{said} {kept}", _WARNING)

    def _refresh(self) -> None:
        if self._thread and not self._thread.is_alive():
            if self._outcome[1] == _GOOD:  # The next participant must not inherit this code.
                self.fields["participant"].configure(state="normal")
                self.fields["participant"].delete(0, "end")
            self._thread = self.session = self._watcher = None
        session, idle = self.session, self._thread is None
        screen = session.screen if session else Screen(WELCOME, choices=("next",) * idle)
        if screen != self._shown:
            self._show(screen, idle)
        note, colour = self._outcome if idle else (screen.note, _INK)
        if session and session.alert:
            note, colour = f"{session.alert}\n{note}", _WARNING
        self.note.configure(text=note, foreground=colour)
        self._show_preview()
        self._timer = self.after(_REFRESH_MS, self._refresh)

    def _show(self, screen: Screen, idle: bool) -> None:
        self._shown = screen
        self._instruction.configure(text=self._texts[screen.step])
        self._phase.configure(text=self._texts.get(screen.phase, ""), foreground="#0b5c8e")
        self._paint(
            self._picture,
            cv2.resize(picture_of(screen.step), _PICTURE, interpolation=cv2.INTER_AREA),
        )
        for field in self.fields.values():
            field.configure(state="normal" if idle else "disabled")
        while self.buttons:
            self.buttons.popitem()[1].destroy()
        for name in screen.choices:
            action = partial(self.session.press, name) if self.session else self._begin
            self.buttons[name] = ttk.Button(
                self._bar, text=say(name, self._language), command=action
            )
            self.buttons[name].pack(side="left", padx=(0, 8))

    def _show_preview(self) -> None:
        watcher = self._watcher
        if not (watcher and (picture := watcher.picture)):
            self._paint(self._preview, np.full((*_PREVIEW[::-1], 3), 235, np.uint8))
            self._advice.configure(text="")
            return
        step = max(np.divide(picture.size, _PREVIEW))
        width, height = (round(side / step) for side in picture.size)
        self._paint(self._preview, picture.view(np.diag([step, step, 1]), width, height))
        said = " ".join(say(name, self._language) for name in watcher.advice or ["good"])
        self._advice.configure(text=said, foreground=_WARNING if watcher.advice else _GOOD)

    def _paint(self, label: tk.Label, rgb: Pixels) -> None:
        header = f"P6 {rgb.shape[1]} {rgb.shape[0]} 255 ".encode()
        image = tk.PhotoImage(master=self, data=header + rgb.tobytes(), format="PPM")
        label.configure(image=image)
        self._images[label] = image  # Tk keeps no reference.

    def _close(self) -> None:
        if self._thread:
            if not messagebox.askyesno("Facemetry", say("stop", self._language), default="no"):
                return
            while self._thread.is_alive():
                if self.session:
                    self.session.stop()
                self._thread.join(0.1)
        self.after_cancel(self._timer)
        self._images.clear()
        self.destroy()
