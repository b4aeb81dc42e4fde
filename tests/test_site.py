"""The quick book, built by its command and read in a browser."""

import functools
import os
import re
import shutil
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urldefrag

import pandas as pd
import pytest
import yaml

from co2lib.report.claims import OUTCOMES
from co2lib.report.readings import as_typed, reading_of
from co2lib.report.recorded import recorded_claims, recorded_rows

pytestmark = pytest.mark.book
REPOSITORY = Path(__file__).parent.parent
PARTS = yaml.safe_load((REPOSITORY / "_toc.yml").read_text("utf-8"))["parts"]
PAGES = ["book/index", *(entry["file"] for part in PARTS for entry in part["chapters"])]
STRAY = r"Warning:|Traceback|np\.float|\bnan\b|it/s|\d\.\d{11}|Text\(|<matplotlib|<Axes"
EXHIBITS = {
    "egmpa_svr": (range(2, 7), range(2, 10)),
    "lwssa_mlp": ([1, 2, 3, 5, 6], range(5, 15)),
    "issa_bp": (range(1, 18), range(3, 9)),
    "acgrime_xgboost": (range(1, 5), range(2, 10)),
    "nioa_dprnn": (range(2, 11), range(3, 14)),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    out = tmp_path_factory.mktemp("book")
    # No downloads, and a closed port for a proxy: the quick book must need no network.
    environment = os.environ | {"CO2LIB_DATA": "", "HTTPS_PROXY": "http://127.0.0.1:1"}
    command = [sys.executable, "-m", "co2lib", "build", "--out", out]
    done = subprocess.run(command, cwd=REPOSITORY, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return out


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site(built):
    handler = functools.partial(Quiet, directory=built / "html")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("needs Chromium on the PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, site):
    """A tab that fails its test on a script error, or a request that fails or leaves the site."""
    faults, tab = [], browser.new_page(viewport={"width": 1400, "height": 900})

    def outside(route):
        faults.append(route.request.url)
        route.abort()

    tab.route(lambda url: not url.startswith(site), outside)
    tab.on("response", lambda response: response.ok or faults.append(response.url))
    tab.on("pageerror", lambda error: "THEBE_JS_URL" in str(error) or faults.append(str(error)))
    yield tab
    tab.close()
    assert not faults


@pytest.mark.parametrize("chapter", EXHIBITS)
def test_every_exhibit_and_claim_is_there(built, chapter):
    tables, figures = EXHIBITS[chapter]
    expected = {f"table-{k}.csv" for k in tables} | {f"figure-{k}.png" for k in figures}
    assert expected <= {path.name for path in (built / "results" / chapter).iterdir()}
    claims = pd.read_csv(built / "results" / chapter / "claims.csv")
    front = (built / "html/book/index.html").read_text("utf-8")
    assert claims["verdict"].str.contains("hold").any() and len(claims) > 10
    on_front = [f'{chapter}.html#claim-{key}"' in front for key in claims["id"]]
    assert on_front == claims["primary"].tolist() and 3 <= sum(on_front) <= 5


def test_the_default_build_never_reverses_the_record(built):
    for path in built.glob("results/*/claims.csv"):
        recorded, claims = recorded_claims(path.parent.name), pd.read_csv(path).set_index("id")
        assert {key: each["claim"] for key, each in recorded.items()} == claims["claim"].to_dict()
        for key, verdict in claims["verdict"].items():
            decided = {OUTCOMES.get(each) for each in (verdict, recorded[key]["verdict"])}
            assert len(decided - {None}) < 2, (path.parent.name, key)


def test_the_default_build_reproduces_egmpas_table_and_headline(built):
    table = pd.read_csv(built / "results/egmpa_svr/table-4.csv")
    assert ((table["RMSE ours"] / table["RMSE paper"] - 1).abs() < 0.1).sum() >= 12
    headline = pd.read_csv(built / "results/egmpa_svr/claims.csv").set_index("id").loc["rmse"]
    assert (headline["verdict"], headline["basis"]) == ("reproduced", "same data")


@pytest.mark.parametrize("chapter", EXHIBITS)
def test_a_reader_picks_a_reading(page, site, chapter):
    page.goto(f"{site}notebooks/{chapter}.html", wait_until="networkidle")
    last = recorded_rows("readings", chapter)[-1]
    for name, value in reading_of(last).items():
        page.locator(".co2-readings").get_by_label(name).select_option(as_typed(value))
    shown = page.locator(".co2-readings [data-reading]:visible").inner_text()
    assert last["command"] in shown and last["evidence"] in shown and "Recorded" in shown


def test_without_scripts_the_chart_of_readings_and_the_main_one_stay(browser, site):
    tab = browser.new_page(java_script_enabled=False)
    tab.goto(f"{site}notebooks/egmpa_svr.html")
    assert tab.locator("img[alt*='under each reading']").is_visible()
    assert tab.locator("[data-reading]:visible").count() == 1
    assert not tab.locator(".co2-readings select:visible").count()


@pytest.mark.parametrize("name", PAGES)
def test_a_page_reads_cleanly(page, site, built, name):
    page.goto(f"{site}{name}.html", wait_until="networkidle")
    page.evaluate("document.querySelectorAll('article details').forEach(d => d.open = true)")
    page.wait_for_function("!document.querySelector('article .math:not(:has(mjx-container))')")
    assert not page.locator("mjx-merror, .stderr, .traceback, .system-message").count()
    prose = page.locator("article p, article td, article .output").all_inner_texts()
    assert not re.findall(STRAY, " ".join(prose))

    images = page.eval_on_selector_all(
        "article img", "all => all.map(i => [i.naturalWidth, i.alt])"
    )
    assert all(width and " " in alt for width, alt in images)
    for link in set(page.eval_on_selector_all("a[href]", "all => all.map(a => a.href)")):
        if link.startswith(site):
            path, anchor = urldefrag(unquote(link.removeprefix(site)))
            target = (built / "html" / path).read_text("utf-8", "replace") if path else ""
            assert not anchor or f'id="{anchor}"' in target, link

    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function("document.documentElement.scrollWidth <= innerWidth", timeout=3000)


def test_search_finds_egmpa(page, site):
    page.goto(f"{site}search.html?q=EGMPA")
    assert "EGMPA" in page.locator("#search-results a[href*=egmpa_svr]").first.inner_text()


def test_the_animation_and_the_slider_respond(page, site):
    page.goto(f"{site}notebooks/primer.html", wait_until="networkidle")

    def picture():
        return page.locator(".co2-swarm canvas").first.evaluate("canvas => canvas.toDataURL()")

    first, notes = picture(), page.locator(".co2-swarm .note").all_inner_texts()
    page.get_by_role("button", name="Play").click()
    page.wait_for_function("Number(document.querySelector('.time-value').textContent) > 1")
    page.get_by_role("button", name="Pause").click()
    later = picture()
    page.locator(".co2-swarm .place").fill("4")
    assert len({first, later, picture()}) == 3
    assert page.locator(".co2-swarm .note").all_inner_texts() != notes


def test_phones_can_open_the_chapter_list(page, site):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{site}book/index.html", wait_until="networkidle")
    page.locator(".primary-toggle:visible").first.click()
    page.locator(".bd-links a:visible", has_text="The tournament").click()
    assert page.url.endswith("tournament.html")
