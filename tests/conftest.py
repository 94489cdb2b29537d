import os

import pytest
from hypothesis import settings

import facemetry
from facemetry import Side, Task
from facemetry.synthetic.recording import write_video
from facemetry.synthetic.script import Script

pytest.register_assert_rewrite("sites", "support")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def script():
    order = [Task(name) for name in sorted(Task)]
    return Script.examination(order, {Side.RIGHT: 1.0, Side.LEFT: 0.3})


@pytest.fixture(scope="session")
def recording(script, tmp_path_factory):
    path = tmp_path_factory.mktemp("examination") / "visit.mp4"
    write_video(path, script)
    return path


@pytest.fixture(scope="session")
def result(recording):
    return facemetry.analyze(recording)


@pytest.fixture(scope="session")
def photos(tmp_path_factory):
    from support import smile_photos, write_photos

    return write_photos(tmp_path_factory.mktemp("smile"), smile_photos())
