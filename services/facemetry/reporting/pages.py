"""Filling the HTML templates."""

from base64 import b64encode

from jinja2 import Environment, PackageLoader, StrictUndefined

from facemetry.reporting.wording import FINDINGS, grade_text, percent, remarks, target_label

_TEMPLATES = Environment(
    loader=PackageLoader("facemetry.reporting"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["base64"] = lambda content: b64encode(content).decode()
_TEMPLATES.filters["decimals"] = lambda value, places=1: f"{round(value, places) + 0.0:.{places}f}"
_TEMPLATES.filters |= {"percent": percent, "target_label": target_label, "grade_text": grade_text}
_TEMPLATES.globals |= {"FINDINGS": FINDINGS, "remarks": remarks}


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(values)
