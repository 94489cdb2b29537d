"""Each journey, in Chromium, against `facemetry serve`."""

import os
import shutil
import uuid
import wave
from contextlib import ExitStack
from pathlib import Path

import av
import numpy as np
import pytest
from sites import Served, consent, submitted, token_for
from support import WEAK_LEFT, encode, smile_photos, write_photos

import facemetry
from facemetry import Side, Task
from facemetry.guidance.protocol import task_order
from facemetry.learning.bundle import Bundle, Limits
from facemetry.synthetic.recording import frames
from facemetry.synthetic.script import Script
from facemetry_client import api

pytestmark = pytest.mark.integration
SCRIPT = Script.examination([Task.SHOW_TEETH, Task.RAISE_EYEBROWS], WEAK_LEFT)
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("web") / "site") as served:
        yield served


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return encode(
        tmp_path_factory.mktemp("video") / "Jan Jansen.mp4", frames(SCRIPT), script=SCRIPT
    )


@pytest.fixture(scope="module")
def browser(video):
    from playwright.sync_api import expect, sync_playwright

    with av.open(video) as source, av.open(camera := video.with_name("camera.y4m"), "w") as target:
        stream = target.add_stream("rawvideo", 30, pix_fmt="yuv420p", width=600, height=720)
        for number, frame in zip(range(100), source.decode(video=0), strict=False):
            frame.pts, frame.time_base = number, 1 / stream.codec_context.framerate
            target.mux(stream.encode(frame))
    with wave.open(str(microphone := video.with_name("hiss.wav")), "w") as sound:
        sound.setparams((1, 2, 16000, 0, "NONE", ""))
        sound.writeframes(np.random.default_rng(0).integers(-50, 50, 16000, np.int16).tobytes())
    fakes = [
        "--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-video-capture={camera}",
        f"--use-file-for-fake-audio-capture={microphone}",
    ]  # fmt: skip
    expect.set_options(timeout=40_000)
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"), args=fakes)


class Person:
    def __init__(self, browser, site, token, place):
        self.context, self.site, self.faults = (
            browser.new_context(viewport={"width": 1280, "height": 900}),
            site,
            [],
        )
        self.page = page = self.context.new_page()
        page.on("pageerror", lambda error: self.faults.append(error.message))
        page.on("dialog", lambda dialog: self.faults.append(dialog.message) or dialog.dismiss())
        page.on(
            "console",
            lambda said: "Content Security" in said.text and self.faults.append(said.text),
        )
        page.on("request", lambda own: site.url in own.url or self.faults.append(own.url))
        page.goto(f"{site.url}/#/{place}")
        self.sign_in(token)

    def sign_in(self, token):
        self.page.get_by_role("dialog").get_by_label("Token").fill(token)
        self.press("Sign in")

    def press(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).last.click()

    def enter(self, **values):
        for label, value in values.items():
            self.page.locator(f"[name={label}]").last.fill(value)

    def sees(self, text):
        from playwright.sync_api import expect

        expect(self.page.locator("body")).to_contain_text(text)

    def saved(self, revision):
        self.sees(f"Revision {revision},")

    def looks(self, name):
        """With FACEMETRY_SCREENSHOTS set to a folder, it saves a picture at each width."""
        from axe_playwright_python.sync_playwright import Axe

        for width in (390, 1280):
            self.page.set_viewport_size({"width": width, "height": 900})
            assert self.page.evaluate("document.documentElement.scrollWidth") <= width
            if folder := os.environ.get("FACEMETRY_SCREENSHOTS"):
                self.page.screenshot(path=Path(folder, f"{name}-{width}.png"), full_page=True)
        found = Axe().run(self.page).response["violations"]
        assert [
            (own["id"], own["nodes"][0]["html"])
            for own in found
            if own["impact"] in ("serious", "critical")
        ] == []


@pytest.fixture
def person(browser, site):
    people = []
    with ExitStack() as opened:

        def arrive(token, place=""):
            people.append(Person(browser, site, token, place))
            opened.callback(people[-1].context.close)
            return people[-1]

        yield arrive
    assert [own for one in people for own in one.faults if "has just changed" not in own] == []


@pytest.fixture
def client(site):
    with site.client(patience_s=30) as client:
        yield client


@pytest.fixture
def study(client):
    return client.studies.CreateStudy(
        api.CreateStudyRequest(name="Wide" * 13 + uuid.uuid4().hex[:8])
    )


@pytest.fixture
def clinician(client, study):
    return token_for(client, api.ROLE_CLINICIAN, study).secret


def latest(client, examination):
    return client.results.GetResult(api.GetResultRequest(examination_id=examination.id))


def test_an_admin_starts_from_nothing(person, site, client, photos):
    own = person(site.token)
    own.sees("There is no study yet")
    own.looks("welcome")
    own.press("Create the first study", "link")
    own.page.get_by_label("Study’s name").fill(MARKUP)  # noqa: RUF001
    own.press("Create the study")
    own.sees("Models")
    own.page.get_by_label("Person or system").fill("Room 2")
    own.page.get_by_label("Role").select_option("ROLE_CAPTURE_NODE")
    own.press("Create the token")
    with site.client(own.page.locator("code").inner_text()) as node:
        node.nodes.ReportNode(api.ReportNodeRequest(backlog=3, problem="DAMAGED"))
    own.press("I have copied it")
    own.sees("DAMAGED")
    norms = [Limits(task="show_teeth", source="colour", limits_mm=(1, 20, 30), controls=20)]
    bundle = Bundle(software_version="1", synthetic=False, norms=norms, card={}).model_dump_json()
    file = {"name": "bundle.json", "mimeType": "application/json", "buffer": bundle.encode()}
    own.page.get_by_label("bundle.json").set_input_files(file)
    own.page.get_by_label("Model’s name").fill("Our controls")  # noqa: RUF001
    for name in ("Register", "Activate", "Roll back", "Activate"):
        own.press(name)
    own.sees("Roll back")
    own.looks("admin")
    own.press("Revoke Room 2")
    own.press("Revoke")
    own.sees("Revoked")
    submitted(client, client.study(MARKUP), photos, "P9")
    own.enter(code="p9")
    own.press("Find")
    own.press(f"P9, in {MARKUP}", "link")
    own.press("Erase")
    own.enter(code="P9")
    own.press("Erase for good")
    own.sees("No examination is here")


def test_a_dropped_upload_resumes_and_is_signed_in_two_clicks(person, clinician, video):
    own, cuts = person(clinician), []
    own.page.route(
        "**/files/color.mp4?*",
        lambda route: route.continue_() if cuts else (cuts.append(1), route.abort()),
    )
    files = own.page.evaluate_handle(
        "bytes => { const own = new DataTransfer(); "
        "own.items.add(new File([new Uint8Array(bytes)], 'Jan.MP4')); return own }",
        list(video.read_bytes()),
    )
    own.page.locator(".drop").dispatch_event("drop", {"dataTransfer": files})
    own.enter(participant_code=MARKUP, visit_name="baseline")
    own.press("Upload")
    own.press("Add the participant")
    own.page.locator("td", has_text="To check").wait_for()
    own.looks("worklist")
    own.page.get_by_label("Search by code").fill("nobody")
    own.sees("No examination is here")
    own.page.get_by_label("Search by code").fill("ONERROR")
    own.press(MARKUP, "link")
    own.press("Sign")
    own.sees("Signed")
    assert cuts == [1]


def test_corrections_by_mouse_and_keyboard(person, client, study, clinician, video):
    first = client.result(examination := submitted(client, study, video, "P7", "baseline"))
    own = person(clinician, f"examination/{examination.id}")
    page = own.page
    page.get_by_label("Repetition", exact=False).first.select_option("show_teeth,1")
    page.locator(".face circle").first.wait_for()
    page.get_by_alt_text("Spectrogram").wait_for()
    own.looks("examination")

    # The patient's left corner, 4 mm further out.
    corner = page.locator("[data-key=peak] [data-point='54']")
    page.get_by_label("Choose points").select_option("Left mouth corner")
    page.locator("[data-key=peak]").focus()
    for _ in range(4):
        page.keyboard.press("Shift+ArrowRight")
    own.saved(2)
    moved = latest(client, examination)
    assert moved.grades[11].value_mm - first.grades[11].value_mm == pytest.approx(3.7, abs=0.4)
    assert (moved.grades[10], moved.automatic_grades, moved.grades[11].grade) == (
        first.grades[10],
        first.grades,
        3,
    )
    corner.hover(force=True)
    page.mouse.down()
    page.mouse.move(corner.bounding_box()["x"] + 12, corner.bounding_box()["y"])
    page.mouse.up()
    own.saved(3)
    for revision in (4, 5):
        own.press("Undo")
        own.saved(revision)
    assert latest(client, examination).grades == first.grades

    page.get_by_label("Frame").fill("10")
    own.press("Use this frame as peak")
    own.saved(6)
    assert latest(client, examination).grades[10].value_mm < 1
    own.press("Back to automatic")
    own.saved(7)
    page.get_by_role("button", name="Show teeth 1").press("ArrowRight")
    own.saved(8)
    assert latest(client, examination).grades[10].value_mm == pytest.approx(
        first.grades[10].value_mm, abs=0.5
    )

    def across_mouth():
        right, left = (page.locator(f"[data-key=peak] [data-point='{n}']") for n in (48, 54))
        x, y = (float(left.get_attribute(c)) - float(right.get_attribute(c)) for c in ("cx", "cy"))
        return complex(x, y)

    page.get_by_label("Choose points").select_option("Mouth")
    for revision, key, factor in ((9, "e", 1.02), (10, "r", 1 + 0.02j)):
        before = across_mouth()
        page.locator("[data-key=peak]").press(key)
        assert across_mouth() / before == pytest.approx(factor, abs=1e-3)
        own.saved(revision)
    own.press("Relabel")
    page.get_by_role("dialog").get_by_label("Task").select_option("frown")
    own.press("Measure again")
    own.sees("Measured as frown")
    assert not latest(client, examination).grades[10].HasField("grade")


def test_two_editors_a_lost_link_and_an_ended_session_lose_nothing(
    person, site, client, study, clinician, photos
):
    client.result(examination := submitted(client, study, photos))
    one, other = (
        person(token, f"examination/{examination.id}") for token in (clinician, site.token)
    )

    def override(own, side, reason):
        own.page.get_by_role("button", name=f"Show teeth, {side}").click()
        own.page.get_by_role("dialog").get_by_label("Grade").select_option("1")
        own.enter(reason=reason)
        own.press("Save")

    other.saved(1)
    override(one, "left", MARKUP)
    one.saved(2)
    override(other, "left", "mine")
    other.sees("has just changed this")
    override(other, "right", "another")
    other.saved(3)
    one.context.set_offline(True)
    one.press("Discard")
    one.sees("cannot be reached")
    one.context.clear_cookies()
    one.context.set_offline(False)
    one.sign_in(clinician)
    one.saved(4)
    found = latest(client, examination).corrections
    assert [(own.reason, own.author) for own in found.overrides] == [
        (MARKUP, "Somebody"),
        ("another", "admin"),
    ]
    assert found.edits[0].discard

    other.page.reload()
    override(other, "left", "mine after all")
    other.saved(5)
    one.press("Undo")
    one.saved(6)
    one.press("Undo")
    one.sees("it was not undone")
    assert latest(client, examination).corrections.overrides[-1].reason == "mine after all"

    one.press("Analyse again")
    one.page.get_by_label("Mirror image").select_option("true")
    one.page.get_by_role("button", name="Analyse", exact=True).click()
    one.saved(7)
    assert [own.grade for own in latest(client, examination).grades[10:12]] == [2, 4]


def test_blind_rating(person, client, study, clinician, video, tmp_path):
    client.result(examination := submitted(client, study, video, "Cornelia"))
    consent(client, examination.participant_id, api.PURPOSE_TRAINING)
    for left in ("2: Limited", "1: No movement"):
        own, answers = person(token_for(client, api.ROLE_RATER, study).secret), []
        own.page.on(
            "requestfinished",
            lambda request, kept=answers: "/v1/" in request.url and kept.append(request),
        )
        own.page.get_by_role("button", name="Case").click()
        for task in Task:
            own.sees(task.label)
            if task in (Task.RAISE_EYEBROWS, Task.SHOW_TEETH):
                own.page.locator("video").wait_for()
                for side, text in zip(Side, ("4: Complete", left), strict=True):
                    own.page.get_by_role("group", name=side).get_by_label(text).check()
            if task is Task.SHOW_TEETH:
                own.looks("rating")
            own.press("Next")
        own.page.get_by_label("Yes").check()
        own.press("Done")
        own.sees("5 of 15")
        assert examination.id not in "".join(request.url for request in answers)
        own.page.goto(f"{own.site.url}/#/examination/{examination.id}")
        own.sees("do not allow")
    own = person(clinician, "studies")
    own.sees("Raters: 2")
    own.looks("study")
    with own.page.expect_download() as download:
        own.press("Ratings table")
    download.value.save_as(tmp_path / "ratings.csv")
    assert facemetry.agreement(tmp_path / "ratings.csv")["units"] == 4


def test_a_lower_bound_and_the_repetition_that_sets_it(person, client, study, clinician, tmp_path):
    faces = smile_photos(dict.fromkeys(Side, 0.6))
    faces["show_teeth_2"] = faces["show_teeth"]
    faces["show_teeth"] = smile_photos(dict.fromkeys(Side, 0.3))["show_teeth"]
    examination = submitted(client, study, write_photos(tmp_path / "even", faces))
    client.result(examination)
    viewer = person(clinician, f"examination/{examination.id}")
    viewer.sees("may not be a full effort")
    assert viewer.page.locator("button.bound").all_inner_texts() == ["at least 3"] * 2
    pictured = viewer.page.locator(".gallery button")
    assert ["Sets both grades" in text for text in pictured.all_inner_texts()] == [False, True]
    pictured.last.click()
    assert viewer.page.locator("[data-key=repetition]").input_value() == "show_teeth,2"
    viewer.looks("lower-bound")


def test_follow_up(person, client, study, clinician, photos, tmp_path):
    weaker = write_photos(tmp_path / "weaker", smile_photos({Side.RIGHT: 0.5, Side.LEFT: 0.3}))
    for visit, recording in (("year 1", weaker), ("baseline", photos)):
        whose = client.result(submitted(client, study, recording, "P7", visit)).participant_id
    own = person(clinician, f"participant/{whose}")
    own.sees("a date of its own")
    for visit, day in (("year 1", "2025-05-01"), ("baseline", "2024-05-01")):
        own.page.get_by_label(f"Date of {visit}").fill(day)
        own.page.get_by_role("heading", name="P7").click()
        own.page.locator(f"input[value='{day}']").wait_for()
    own.sees("mm, weaker")
    own.sees("mm, within error")
    own.sees("leaves out how effort varies")
    own.looks("follow-up")


def test_recording_with_a_fake_camera(person, client, study, clinician):
    code = next(f"P{n}" for n in range(99) if task_order(f"P{n}")[0] is Task.SHOW_TEETH)
    own = person(clinician, "record")
    own.enter(participant_code=code, visit_name="1")
    own.press("Open the camera")
    for name in ("Add the participant", "Start", "Next"):
        own.press(name)
    own.sees("Show your teeth")
    own.looks("record")
    for name in ("Next", "Discard the last", *["Skip"] * 6, "Finish"):
        own.press(name)
    own.sees("Grades")
    (arrived,) = client.examinations.ListExaminations(
        api.ListExaminationsRequest(study_id=study.id)
    ).examinations
    rows = client.result_file(client.result(arrived), "cues.csv").decode().splitlines()[1:]
    assert ([row.split(",")[0] for row in rows], "left out" in rows[2]) == (
        ["show_teeth"] * 3,
        True,
    )
