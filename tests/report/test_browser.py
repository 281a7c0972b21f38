"""The report pages work offline in a real browser."""

import shutil
from pathlib import Path

import pytest
from leaderboard_agents import CAMERA, OPEN, write_agent
from playwright.sync_api import expect, sync_playwright

import jaywalk

pytestmark = pytest.mark.slow

HOSTILE = "</script><img src=x onerror=alert(1)> $x^$ [bold]"
NO_NETWORK = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-pings",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
WITHIN_REACH_OF_TAB = "[...document.querySelectorAll('.scroll, a, button, input')].every((each) => each.tabIndex >= 0)"


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    assert program, "The browser tests need Chromium on the PATH. On Debian: apt-get install chromium"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=NO_NETWORK)


@pytest.fixture
def visit(browser):
    """Open a page offline. Fail the test on any script error, dialog or outside request, or if the page is too wide."""
    page, problems = browser.new_context(offline=True).new_page(), []
    page.on("pageerror", problems.append)
    page.on("dialog", problems.append)
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("request", lambda request: request.url.startswith(("file:", "data:")) or problems.append(request.url))

    def call(path):
        page.goto(Path(path).resolve().as_uri())
        assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")
        page.set_viewport_size({"width": 360, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert page.evaluate(WITHIN_REACH_OF_TAB)
        page.set_viewport_size({"width": 1280, "height": 720})
        return page

    yield call
    assert problems == []


def canvas_image(page, selector):
    return page.locator(selector).first.evaluate("(canvas) => canvas.toDataURL()")


def test_the_player_reaches_the_last_of_shorter_steps(visit):
    jaywalk.run(OPEN | {"duration": 0.35}, agent=write_agent([CAMERA]), out="run")
    page = visit("run/report.html")
    page.locator("#play").press("Enter")
    expect(page.locator(".camera")).to_have_attribute("data-time", "0.35")
    expect(page.locator("#clock")).to_have_text("0.35 s")
    expect(page.locator("#play")).to_have_text("Play")


def test_the_slider_moves_through_the_episode(visit):
    run = jaywalk.run("ncap/cpna", agent="cruise", out="run")
    page = visit("run/report.html")
    expect(page.locator("h1")).to_have_text("The car hit adult #0 at 5.66 s, at 40 km/h.")
    expect(page.locator(".camera")).to_have_attribute("data-time", "4.8")
    before = canvas_image(page, ".camera"), canvas_image(page, ".top")
    page.locator("#time").press("ArrowRight")
    expect(page.locator(".camera")).to_have_attribute("data-time", "4.9")
    assert canvas_image(page, ".camera") != before[0] and canvas_image(page, ".top") != before[1]
    for layer in ("truth", "points", "tracks", "forecasts"):
        shown = canvas_image(page, ".top")
        page.locator(f"input[name={layer}]").press("Space")
        assert canvas_image(page, ".top") != shown
    page.locator("#play").press("Enter")
    expect(page.locator("#clock")).to_have_text(f"{run.timing.sim_seconds:.1f} s")
    expect(page.locator("#play")).to_have_text("Play")


def test_an_explanation_shows_both_runs(visit):
    jaywalk.explain(jaywalk.run("ncap/cpna", stack="lidar", agent="aeb", faults={"tracking.drop": 1}), out="why")
    page = visit("why/report.html")
    expect(page.locator(".run h2")).to_have_text(["As it happened", "Tracking repaired"])
    expect(page.locator(".story")).to_contain_text("it had a track in none of the")


def test_a_study_links_to_its_worst_episodes(visit):
    jaywalk.study("ncap/cpna", seeds=2, stack="ideal", agent=["cruise", "aeb"], attribute=True, workers=1, out="study")
    page = visit("study/report.html")
    expect(page.locator("img")).to_have_count(5)
    page.locator("ol a").first.click()
    expect(page.locator("h1")).to_contain_text("The car hit")


@pytest.mark.parametrize("doses", [{}, {"detection.miss": [0, 1]}])
def test_a_sweep_states_its_budget(visit, doses):
    jaywalk.sweep(
        "ncap/cpna", {"latency.delay": [0, 1]} | doses, seeds=2, limit=0.9, stack="ideal", workers=1, out="sweep"
    )
    expect(visit("sweep/report.html").locator("h1")).to_contain_text(
        "Budgets: latency.delay=0, " if doses else "Budget: latency.delay=0 "
    )


def test_users_text_stays_text(visit):
    scenario = {"description": HOSTILE, "duration": 0.3, "parameters": {"note": HOSTILE}}
    jaywalk.run(scenario, stack="ideal", out="run")
    expect(visit("run/report.html").locator("main")).to_contain_text(HOSTILE)
    jaywalk.study(scenario, seeds=1, stack="ideal", set={"note": [HOSTILE, "b"]}, workers=1, out="study")
    expect(visit("study/report.html").locator("td").first).to_contain_text(HOSTILE)
