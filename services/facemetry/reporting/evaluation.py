"""The report of an evaluation, and a bundle's card."""

from facemetry.core.result import DISCLAIMER
from facemetry.learning.bundle import Bundle
from facemetry.reporting.feature_face import marks_by_task, outline
from facemetry.reporting.pages import render
from facemetry.stats.estimates import Figures


def evaluation_html(summary: Figures) -> str:
    return render(
        "evaluation.html", summary=summary, marks_by_task=marks_by_task, outline=outline()
    )


def card_html(bundle: Bundle) -> str:
    return render("model_card.html", bundle=bundle, card=bundle.card, disclaimer=DISCLAIMER)
