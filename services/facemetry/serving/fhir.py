"""A result as a FHIR R4 Bundle. No standard code exists for these measures, so ours are local."""

import uuid
from typing import Any

from facemetry.core.tasks import Task
from facemetry.reporting.wording import FINDINGS
from facemetry.serving.messages import task_of
from facemetry_client import api

CODES = "urn:facemetry:codes"
_SNOMED = "http://snomed.info/sct"
_HL7 = "http://terminology.hl7.org/CodeSystem"
_SIDES = {api.SIDE_RIGHT: ("24028007", "Right"), api.SIDE_LEFT: ("7771000", "Left")}
_EYELID, _BROW, _LIP, _CHEEK = "80243003", "367577003", "48477009", "60819002"
_SITES = dict(zip(Task, (_EYELID, _EYELID, _BROW, _BROW, _LIP, _LIP, _CHEEK), strict=True))
_DISPLAYS = (
    {
        "facial-weakness": "Facial weakness, from a recording of seven tasks",
        "side": "The patient's own side",
        "grade": "Grade by rule or by a clinician, from 1 (weakest) to 4",
        "grade-low": "The lowest grade that the 95% interval reaches",
        "grade-high": "The highest grade that the 95% interval reaches",
        "grade-at-least": "The grade is only a lower bound, and no sign of weakness",
        "finding": "A sign in the repetition that the grade follows",
        "automatic-grade": "Grade by rule, before a clinician's corrections",
        "automatic-value": "The main measure, before a clinician's corrections",
        "model-grade": "Grade by the site's trained model",
        "uncertainty": "Half the width of the 95% interval",
        "fshd-probability": "Probability of FSHD, by the site's trained model",
    }
    | {task.value: f"{task.label}: {task.main_measure.replace('_', ' ')}" for task in Task}
    | {code: f"{words.name}: {words.meaning}" for code, words in FINDINGS.items()}
)
Json = dict[str, Any]


def bundle(
    result: api.Result, participant: api.Participant, visit: api.Visit, ever_predicted: bool
) -> Json:
    """A resource keeps its identifier through the revisions, so a receiver can replace it.

    For that, a probability of FSHD that any revision had is in each, if only as absent.
    """

    def address(name: str) -> str:
        return f"urn:uuid:{uuid.uuid5(uuid.NAMESPACE_URL, f'{CODES}:{participant.id}:{name}')}"

    def common(kind: str, name: str, code: str) -> Json:
        own = address(f"{result.examination_id}:{name}")
        return (
            {
                "resourceType": kind,
                "identifier": [{"system": "urn:ietf:rfc:3986", "value": own}],
                "status": api.ResultStatus.Name(result.status)
                .removeprefix("RESULT_STATUS_")
                .lower()
                .replace("_", "-"),
                "code": _local(code),
                "subject": {"reference": address("patient")},
                "issued": result.create_time.ToJsonString(),
            }
            | ({"effectiveDateTime": visit.date} if visit.date else {})
            | (
                {"encounter": {"identifier": _identifier(visit.identifiers[0])}}
                if visit.identifiers
                else {}
            )
        )

    # A retraction has no values, but must withdraw each observation that was sent.
    places = [api.Grade(task=f"TASK_{task.name}", side=side) for task in Task for side in _SIDES]
    observations = [
        common("Observation", f"{own.task}:{own.side}", task_of(own.task)) | _measured(own, result)
        for own in result.grades or places
    ]
    if ever_predicted:
        own = next((own for own in result.predictions if own.target == "fshd"), api.Prediction())
        chance = {"valueQuantity": _quantity(round(100 * own.probabilities.get(1, 0), 1), "%")}
        value = chance if own.HasField("value") else _absent(own.note)
        observations.append(common("Observation", "fshd", "fshd-probability") | value)
    models = "".join(f" Model {own.model_id} ({own.sha256[:12]})." for own in result.models)
    versions = f"Facemetry {result.software_version}, measuring version {result.measuring_version}"
    made = f"{versions}. Sides are {result.sides}.{models} " * bool(result.grades)
    report = common("DiagnosticReport", "report", "facial-weakness") | {
        "result": [{"reference": own["identifier"][0]["value"]} for own in observations],
        "conclusion": f"Revision {result.revision}. {made}{result.disclaimer}",
    }
    code = {"system": f"urn:facemetry:study:{participant.study_id}", "value": participant.code}
    patient = {
        "resourceType": "Patient",
        "identifier": [*map(_identifier, participant.identifiers), code],
    }
    entries = [(own["identifier"][0]["value"], own) for own in (report, *observations)]
    entries += [
        (address("patient"), patient),
        (f"urn:uuid:{uuid.uuid5(uuid.NAMESPACE_URL, CODES)}", _code_system()),
    ]
    return {
        "resourceType": "Bundle",
        "type": "collection",
        "entry": [{"fullUrl": url, "resource": resource} for url, resource in entries],
    }


def _measured(grade: api.Grade, result: api.Result) -> Json:
    side, word = _SIDES[grade.side]
    parts: dict[str, Json] = {
        "side": {
            "valueCodeableConcept": {"coding": [{"system": _SNOMED, "code": side}], "text": word}
        },
        "grade": {"valueInteger": grade.grade} if grade.HasField("grade") else _absent(grade.note),
    }
    if grade.grade_low != grade.grade_high:
        parts["grade-low"] = {"valueInteger": grade.grade_low}
        parts["grade-high"] = {"valueInteger": grade.grade_high}
    if grade.at_least:
        parts["grade-at-least"] = {"valueBoolean": True}
    for own in (
        own for own in result.predictions if (own.task, own.side) == (grade.task, grade.side)
    ):
        parts["model-grade"] = (
            {"valueInteger": own.value} if own.HasField("value") else _absent(own.note)
        )
    for first in (
        own for own in result.automatic_grades if (own.task, own.side) == (grade.task, grade.side)
    ):
        absent, first_mm = _absent(first.note), {"valueQuantity": _quantity(first.value_mm, "mm")}
        parts["automatic-grade"] = (
            {"valueInteger": first.grade} if first.HasField("grade") else absent
        )
        parts["automatic-value"] = first_mm if first.HasField("value_mm") else absent
    value: Json = _absent(grade.note)
    if grade.HasField("value_mm"):
        value = {"valueQuantity": _quantity(grade.value_mm, "mm")}
        parts["uncertainty"] = {"valueQuantity": _quantity(grade.uncertainty_mm, "mm")}
        value["method"] = {"text": f"Facemetry, measuring version {result.measuring_version}"}
    findings = [("finding", {"valueCodeableConcept": _local(code)}) for code in grade.findings]
    notes = [
        f"The grade is at least {grade.grade}." * grade.at_least,
        "Graded by a clinician." * grade.overridden,
        grade.note,
        "The grade's limits are provisional." * grade.provisional,
    ]
    return (
        value
        | {
            "category": [{"coding": [{"system": f"{_HL7}/observation-category", "code": "exam"}]}],
            "bodySite": {
                "coding": [{"system": _SNOMED, "code": _SITES[task_of(grade.task)]}],
                "text": f"Patient's {word.lower()}",
            },
            "component": [
                {"code": _local(code)} | part for code, part in (*parts.items(), *findings)
            ],
        }
        | ({"note": [{"text": text} for text in notes if text]} if any(notes) else {})
    )


def _code_system() -> Json:
    concepts = [{"code": code, "display": display} for code, display in _DISPLAYS.items()]
    described = {"url": CODES, "name": "Facemetry", "status": "active", "content": "complete"}
    return {"resourceType": "CodeSystem", **described, "caseSensitive": True, "concept": concepts}


def _local(code: str) -> Json:
    return {"coding": [{"system": CODES, "code": code, "display": _DISPLAYS[code]}]}


def _quantity(value: float, unit: str) -> Json:
    return {"value": value, "unit": unit, "system": "http://unitsofmeasure.org", "code": unit}


def _absent(why: str) -> Json:
    coding = {"coding": [{"system": f"{_HL7}/data-absent-reason", "code": "unknown"}]}
    return {"dataAbsentReason": coding | ({"text": why} if why else {})}


def _identifier(own: api.Identifier) -> Json:
    return {"system": own.system, "value": own.value}
