"""What can go wrong with the equipment."""

from facemetry_capture.texts import say


class CaptureError(Exception):
    """`name` is that of its text, so that the window can show it in the operator's language."""

    def __init__(self, name: str, detail: object = "") -> None:
        self.name, self.detail = name, str(detail)
        super().__init__(self.said("en"))

    def said(self, language: str) -> str:
        return say(self.name, language) + (f" ({self.detail})" if self.detail else "")
