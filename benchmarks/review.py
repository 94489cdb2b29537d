"""The review app in Chromium, against `facemetry serve`, with the full examination."""

import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright
from reference import Reference
from services import add_examinations

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from sites import Served, new_study, submitted


@contextmanager
def timing(label: str) -> Iterator[None]:
    started_s = time.perf_counter()
    yield
    print(f"{label:50} {time.perf_counter() - started_s:5.2f} s", flush=True)


def main() -> None:
    video = Reference.from_command_line(__doc__).full_examination() / "color.mp4"
    with (
        tempfile.TemporaryDirectory() as scratch,
        Served(Path(scratch, "site")) as site,
        site.client() as client,
        sync_playwright() as driver,
    ):
        add_examinations(
            f"sqlite:///{site.data}/records.sqlite", study := new_study(client), 10_000
        )
        client.result(submitted(client, study, video, "P7"))
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.request.post(f"{site.url}/session", headers={"authorization": f"Bearer {site.token}"})

        def appears(selector: str, text: str = "") -> None:
            found = "([at, text]) => document.querySelector(at)?.textContent.includes(text)"
            while not page.evaluate(found, [selector, text]):
                page.wait_for_timeout(10)

        with timing("the worklist of 10,000, with an empty cache"):
            page.goto(site.url)
            appears("tbody", "P7")
        with timing("an examination's grades"):
            page.get_by_role("link", name="P7").click()
            appears("button.grade")
        with timing("its first clip"):
            appears(".face circle")
        appears(".sound")
        page.get_by_label("Choose points").select_option("Left upper lid")
        for revision in (2, 3, 4):
            with timing("a landmark moved by key, until the new values"):
                page.locator("[data-key=peak]").press("ArrowUp")
                appears("main", f"Revision {revision},")
        with timing("a cue moved by key, until the new values"):
            page.locator(".sound button").first.press("ArrowRight")
            appears("main", "Revision 5,")


if __name__ == "__main__":
    main()
