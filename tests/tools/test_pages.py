"""Both reports in headless Chromium, used as their reader would."""

import json
import subprocess
import sys

import pytest
from browser import chromium
from history import HOSTILE, hostile_logs, write_logs
from report_samples import make_samples, weekly_sample
from selenium.webdriver import Keys
from support import FIXTURES, ROOT, case, sparkwright

# The ratio of WCAG between each text of the page and the first opaque colour behind it; gives the lowest.
LOWEST_CONTRAST = """(() => {
  const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const linear = (value) => (value <= 10 ? value / 3294 : ((value / 255 + 0.055) / 1.055) ** 2.4);
  const light = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
  const behind = (one) => {
    const colour = channels(getComputedStyle(one).backgroundColor);
    return colour.length === 3 ? colour : behind(one.parentElement);
  };
  const texts = [...document.querySelectorAll("main :not(svg, svg *)")].filter((one) => one.innerText);
  return Math.min(...texts.map((one) => {
    const ratio = light(channels(getComputedStyle(one).color)) / light(behind(one));
    return Math.max(ratio, 1 / ratio);
  }));
})()"""
BACKGROUND = "getComputedStyle(document.body).backgroundColor"


@pytest.fixture(scope="module")
def browser():
    with chromium() as page:
        yield page


@pytest.fixture
def page(browser):
    yield browser
    assert browser.complaints() == []


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    logs = {
        "skew": case("slow-skew"),
        "overwrite": case("one-day-overwrite"),
        "failed": FIXTURES / "slow/failed-job/logs",
    }
    for name, log in logs.items():
        sparkwright("report", "-o", folder / f"{name}.html", log)
    weekly_sample([folder / "week.html", folder / "week.json"])
    return folder


def made(folder, *args):
    sparkwright(*args, "-o", folder / "page.html", exits=(0, 3))
    return folder / "page.html"


def assert_whole(page):
    assert page.texts("h1")
    assert (
        page.evaluate(
            "document.querySelector('main').outerHTML.match(/.{0,60}\\b(undefined|NaN|Infinity)\\b|\\[object|>(null|false)<(?!\\/code)/)"
        )
        is None
    )


def test_the_run_report_has_every_part(page, pages):
    page.open(pages / "skew.html")
    assert page.texts("nav a") == ["Findings", "Timeline", "Stages", "Plan", "What if", "Settings"]
    assert "Fixing task-skew would win" in page.find(".verdict").text
    assert "salt the hot key" in page.find("#finding-1 pre").text
    assert page.find("#timeline .orange").get_attribute("aria-label").startswith("Stage 1\n")
    assert len(page.texts("#stages tbody .spread")) == 3
    assert "Exchange" in page.texts("#plan .hot text.strong")
    assert "as it ran" in page.texts("#what-if svg text")
    assert page.evaluate("performance.getEntriesByType('resource').length") == 0


def test_harm_and_the_root_error_stand_at_the_top(page, pages):
    page.open(pages / "overwrite.html")
    assert "29 of 30 partitions" in page.find("header .notice").text
    _, _, before, _, after = page.texts("#writes tbody td")
    assert before.startswith("30 partitions") and after.startswith("1 partition")
    page.open(pages / "failed.html")
    assert page.texts("nav a")[0] == "Errors"
    assert page.find("#errors pre").is_displayed()


@pytest.mark.parametrize("name", ["skew", "overwrite", "failed", "week"])
def test_text_is_readable_in_light_and_dark_and_on_a_phone(page, pages, name):
    light = page.open(pages / f"{name}.html").evaluate(BACKGROUND)
    assert_whole(page)
    assert page.evaluate(LOWEST_CONTRAST) >= 4.5
    assert page.open(pages / f"{name}.html", scheme="dark", width=400).evaluate(BACKGROUND) != light
    assert page.evaluate(LOWEST_CONTRAST) >= 4.5
    assert page.evaluate("document.documentElement.scrollWidth") <= 400
    page.find(".bar button").click()
    assert page.evaluate(BACKGROUND) == light


def tab_to(page, selector):
    for _ in range(60):
        page.press(Keys.TAB)
        if page.evaluate("document.activeElement.matches(arguments[0])", selector):
            return
    pytest.fail(f"the Tab key never reaches {selector}")


def test_the_keyboard_alone_reaches_stages_operators_and_settings(page, pages):
    page.open(pages / "skew.html")
    tab_to(page, "#timeline svg *")
    page.press(Keys.ARROW_RIGHT)
    assert page.find(".tooltip").text.startswith("Stage 1\n")
    page.press(Keys.ENTER)
    assert "Slowest task" in page.find("#stages .detail").text
    tab_to(page, "#plan svg *")
    page.press(Keys.END, Keys.ENTER)
    assert page.find(".plan-view h3").text == "Range"
    tab_to(page, "#settings input")
    page.press("shuffle.part")
    assert page.texts("#settings tbody td")[:2] == ["spark.sql.shuffle.partitions", "4"]


def test_the_timeline_zooms_and_tables_sort(page, pages):
    ticks = page.open(pages / "skew.html").texts("#timeline svg > text")
    page.find("#timeline button").click()
    assert page.texts("#timeline svg > text") != ticks
    page.find("#timeline button:last-child").click()
    assert page.texts("#timeline svg > text") == ticks
    page.find("#stages th button").click()
    assert [text[2:] for text in page.texts("#stages td button")] == ["Stage 0", "Stage 1", "Stage 2"]


@pytest.mark.parametrize("name", ["failed", "week"])
def test_print_is_light_unfolded_and_within_the_paper(page, pages, name):
    page.open(pages / f"{name}.html", scheme="dark", media="print", width=720)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.evaluate(BACKGROUND) == "rgb(255, 255, 255)"
    assert not page.find(".bar").is_displayed()
    assert page.texts("details:not([open])") == []
    assert page.evaluate("document.documentElement.scrollWidth <= document.documentElement.clientWidth")


def test_the_weekly_page_shows_the_figures_of_its_document(page, pages):
    week = json.loads((pages / "week.json").read_text())
    page.open(pages / "week.html")
    assert page.texts("nav a") == ["Data", "Findings", "Slower", "Failures", "Cost", "Small files", "Trends"]
    assert page.find(".verdict").text == week["summary"]["verdict"]
    assert page.texts("#damage h3") == [row["target"] for row in week["damage"]]
    assert week["regressions"][0]["likely_cause"] in page.find("#regressions tbody").text
    assert f"{week['workloads'][0]['cost']:.2f} USD" in page.find("#spending tbody tr").text
    assert len(page.texts("#trend [role=img]")) == 4 * len(week["trend"])
    tab_to(page, "#findings td button")
    page.press(Keys.ENTER)
    assert week["findings"][0]["fix"] in page.texts("#findings .detail pre")


@pytest.mark.parametrize("command", ["report", "weekly --week 2026-W05"])
def test_log_text_stays_text(page, tmp_path, command):
    page.open(made(tmp_path, *command.split(), write_logs(tmp_path / "logs", hostile_logs())))
    page.evaluate("document.querySelectorAll('td button').forEach((button) => button.click())")
    assert HOSTILE in page.texts("main")[0]
    assert page.evaluate("document.querySelectorAll('img, main script').length") == 0


def test_runs_of_every_kind_draw_without_a_fault(page, tmp_path):
    logs = [*sorted(FIXTURES.glob("slow/*/logs"))[::6], case("streaming-batches"), case("path-exists", "2.4.6")]
    whole = next(hostile_logs())
    cuts = write_logs(tmp_path / "cut", [whole[: whole.index(event)] for event in ("JobStart", "TaskEnd", "JobEnd")])
    for log in [*logs, *cuts.iterdir()]:
        page.open(made(tmp_path, "report", log))
        page.evaluate("document.querySelectorAll('td button').forEach((button) => button.click())")
        assert_whole(page)


def test_a_page_does_not_grow_with_its_run(page, tmp_path):
    with open(tmp_path / "log", "w") as log:
        arguments = ["--tasks", "9000", "--stages", "3000", "--executors", "500", "--operators", "5000"]
        subprocess.run([sys.executable, ROOT / "bench" / "synthetic.py", *arguments], stdout=log, check=True)
    path = made(tmp_path, "report", tmp_path / "log")
    assert path.stat().st_size < 2_000_000
    assert_whole(page.open(path))
    assert "of 3,000" in page.find("#stages .lede").text


def test_the_samples_are_current(tmp_path):
    make_samples(tmp_path)
    samples = (ROOT / "reports" / "samples").iterdir()
    stale = [path.name for path in samples if path.read_bytes() != (tmp_path / path.name).read_bytes()]
    assert not stale, "run make samples"
