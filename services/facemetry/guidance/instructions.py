"""What the participant is told, and shown."""

from functools import cache

from facemetry.core.arrays import Pixels
from facemetry.core.cues import TURN
from facemetry.core.sides import Side
from facemetry.core.tasks import Task
from facemetry.synthetic.face import draw_face, turned

LANGUAGES = ("en", "nl")
WELCOME, END = "welcome", "end"
_TEXTS = {
    WELCOME: (
        "Take off your glasses, and move hair out of your face. Keep looking at the camera. "
        "Begin after each tone, hold until the falling sound, and then relax.",
        "Zet uw bril af en haal het haar uit uw gezicht. Blijf in de camera kijken. "
        "Begin na elke toon, houd vol tot het dalende geluid en ontspan dan.",
    ),
    TURN: (
        "Turn your head to your left, toward your left shoulder.",
        "Draai uw hoofd naar links, naar uw linkerschouder.",
    ),
    Task.CLOSE_EYES_GENTLY: (
        "Close your eyes gently, as if asleep.",
        "Sluit uw ogen zachtjes, alsof u slaapt.",
    ),
    Task.CLOSE_EYES_FIRMLY: (
        "Squeeze your eyes shut, as tightly as you can.",
        "Knijp uw ogen zo stevig mogelijk dicht.",
    ),
    Task.RAISE_EYEBROWS: (
        "Raise your eyebrows, as high as you can.",
        "Trek uw wenkbrauwen zo hoog mogelijk op.",
    ),
    Task.FROWN: ("Frown, as if you were angry.", "Frons, alsof u boos bent."),
    Task.PURSE_LIPS: ("Purse your lips, as for a kiss.", "Tuit uw lippen, als voor een kus."),
    Task.SHOW_TEETH: (
        "Show your teeth, as widely as you can.",
        "Laat uw tanden zo breed mogelijk zien.",
    ),
    Task.PUFF_CHEEKS: ("Puff out both cheeks.", "Blaas beide wangen bol."),
    "wait": (
        "Look at the camera, and wait for the tone.",
        "Kijk in de camera en wacht op de toon.",
    ),
    "hold": ("Now, and hold.", "Nu, en houd vol."),
    "relax": ("Relax, and look at the camera.", "Ontspan en kijk in de camera."),
    END: ("That was all. Thank you.", "Dat was alles. Dank u wel."),
}


def instructions(language: str) -> dict[str, str]:
    return {str(name): texts[LANGUAGES.index(language)] for name, texts in _TEXTS.items()}


@cache
def picture_of(step: str) -> Pixels:
    """The turn is shown as in a mirror, so that following the picture goes the right way."""
    face = draw_face({(task, side): 1.0 for task in Task if task == step for side in Side})
    return turned(face, -30) if step == TURN else face
