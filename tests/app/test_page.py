"""Each flow in Chromium."""

import io
import re
import socket
from xml.etree import ElementTree

import pandas as pd
from playwright.sync_api import expect

from ca_mesa import simulate, sweep
from ca_mesa.herding.summaries import ending_in_words
from ca_mesa.ui.lessons import LESSONS
from tests.app.conftest import serving
from tests.app.support import QUERY, QUICK, answered, choose_file, download, press, status, type_in
from tests.support import PROJECT, cli

_INKED = """canvas => canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height)
  .data.filter((value, at) => at % 4 == 3 && value).length"""


_CUT_OFF = """() =>
  [...document.querySelectorAll(".ca-app, .ca-screen, .ca-panel, .ca-panel *, aside")]
  .filter((one) => one.clientWidth && one.scrollWidth > one.clientWidth + 1)
  .map((one) => one.outerHTML.slice(0, 80))"""


def test_play_pause_scrub_and_download(address, visit):
    page, run = visit(address), simulate(run_seed=1, history=True)
    press(page, "Play")
    status(page).to_have_text(re.compile(r"Round [2-9]"))
    press(page, "Pause")
    press(page, "Run to the end")
    status(page).to_have_text(ending_in_words(run))
    expect(canvases := page.locator(".ca-body canvas:last-child")).to_have_count(6)
    for canvas in canvases.all():
        assert canvas.evaluate(_INKED) > 1000
    assert page.evaluate("document.documentElement.scrollHeight") <= 720
    lowest = page.locator("[data-key=sure]").bounding_box()
    assert lowest["y"] + lowest["height"] <= 720

    table = pd.read_csv(io.BytesIO(download(page, "CSV")))
    pd.testing.assert_frame_equal(table[run.history.columns], run.history)
    assert download(page, "PNG").startswith(b"\x89PNG")
    words = " ".join(ElementTree.fromstring(download(page, "SVG")).itertext())
    for part in (ending_in_words(run)[:40], f"{run.gini:.2f}", "low quality", "(k): 8", "Seed: 1"):
        assert part in " ".join(words.split())

    page.get_by_label("Timeline").fill("5")
    status(page).to_have_text("Round 5")
    page.keyboard.press("ArrowLeft")
    status(page).to_have_text("Round 4")
    assert len(pd.read_csv(io.BytesIO(download(page, "CSV")))) == 4
    press(page, "Reset")
    status(page).to_have_text("Round 0")


def test_the_address_follows_the_controls_and_replays(address, visit):
    page = visit(address)
    page.get_by_label("Slider for Neighbours").press("End")
    expect(page).to_have_url(f"{address}/?k=64")
    page.locator("#rationality").select_option("common")
    expect(page.locator("#epsilon")).to_have_value("0.5")
    press(page, "New seed")
    expect(page).to_have_url(re.compile("run_seed="))
    seed, other = int(page.url.rpartition("=")[2]), visit(page.url)
    press(other, "Run to the end")
    status(other).to_have_text(ending_in_words(simulate(**QUICK, run_seed=seed)))
    status(page).to_have_text("Round 0")  # each tab has its own model
    page.go_back()
    expect(page.locator("#run_seed")).to_have_value("1")


def test_while_a_setting_is_refused_nothing_runs(address, visit):
    markup = "<img src=x onerror=alert(1)>"
    page = visit(f"{address}/?{markup.replace('=', '%3D')}=1&max_rounds=x&utm_source=mail")
    expect(page.locator(".ca-refusals")).to_contain_text(markup)
    press(page, "Clear it")
    expect(page.get_by_role("alert")).to_have_text(["Must be a whole number from 1 to 1,000,000."])
    expect(page.get_by_role("alert")).to_be_in_viewport()
    expect(page.get_by_role("button", name="CSV")).to_be_disabled()
    type_in(page, "max_rounds", "1,000")
    status(page).to_have_text("Round 0")
    expect(page).to_have_url(f"{address}/?max_rounds=1000")
    expect(page.locator("summary", has_text="When to stop")).to_contain_text("1 set")


def test_inspect_by_click_and_by_keyboard(address, visit):
    page = visit(address)
    page.get_by_text("Start from a preset").click()
    page.get_by_role("link", name="Twelve choosers").click()
    expect(page).to_have_url(re.compile("n_choosers=12"))
    page.locator("[data-key=choosers] .ca-body").click(position={"x": 440, "y": 130})
    expect(page.locator("[data-key=reasons]")).to_contain_text("Why Chooser 0 is there")
    page.keyboard.press("ArrowRight")
    expect(page.locator("[data-key=reasons]")).to_contain_text("Chooser 1 is on object")
    press(page, "Step stage")
    expect(page.locator("[aria-current=step]")).to_have_text("2. Try it")
    press(page, "Step chooser")
    expect(page.locator("[data-key=steps]")).to_contain_text("Round 1, experience: Chooser 0 had")


def test_compare(address, visit):
    page = visit(f"{address}/compare?rationality=common")
    press(page, "Right")
    type_in(page, "right.epsilon", "0.9")
    expect(page.get_by_role("heading", name="Right: k = 64, epsilon = 0.9")).to_be_visible()
    press(page, "Run to the end")
    right = simulate(**QUICK | {"epsilon": 0.9}, run_seed=1)
    status(page).to_contain_text(f"the right in round {right.round} with")


def test_many_runs_can_be_cancelled_and_replayed(address, visit):
    page = visit(f"{address}/many?certainty=none")
    press(page, "Cancel")
    expect(page.get_by_role("button", name="Go on")).to_be_enabled()

    page = visit(f"{address}/?{QUERY}")
    page.get_by_role("link", name="Many runs").click()
    herds = [seed for seed in range(1, 101) if simulate(**QUICK, run_seed=seed).all_low]
    status(page).to_contain_text(re.compile(f"100 of 100 .* and {len(herds)} with everyone on low"))
    page.locator("[data-key='run peak_low_share'] .ca-body").focus()
    for key in ("ArrowRight", "ArrowLeft", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_focused()
    assert simulate(**QUICK, run_seed=int(page.url.rpartition("=")[2])).peak_low_share > 0.95
    page.go_back()
    chart = page.locator("[data-key='run peak_low_share'] .ca-body")
    size = chart.bounding_box()
    chart.click(position={"x": size["width"] - 25, "y": size["height"] - 74})
    expect(page).to_have_url(re.compile(r"/\?.*run_seed="))
    assert int(page.url.rpartition("=")[2]) in herds


def test_the_lessons_lead_from_one_to_the_next(address, visit):
    page = visit(f"{address}/lessons")
    for lesson in LESSONS.values():
        page.get_by_role("link", name=lesson.title).click()
        expect(page.locator(".ca-lesson h2")).to_have_text(lesson.title)
        expect(page.locator(".ca-marked").first).to_be_in_viewport(ratio=0.99)
        expect(page.locator(".ca-primary")).to_be_focused()
        if lesson.start.page.path != "/many":
            status(page).to_have_text("Round 0")
            page.keyboard.press("Enter")
            status(page).not_to_have_text("Round 0")


def test_a_network_of_ones_own(address, visit):
    page = visit(address)
    for content, expected in (
        (b"", "class.csv"),
        (b"<b>,bo\nbo,<b>\nbo,cy", "both watch each other"),
    ):
        choose_file(page, content)
        expect(page.locator(".ca-form")).to_contain_text(expected)
    press(page, "both watch each other")
    expect(page.locator(".ca-reading")).to_contain_text("3 nodes")
    page.get_by_text("Read it another way").click()
    page.get_by_label("Who watches whom in").select_option("mutual")
    expect(page.locator("#n_choosers")).to_have_value("400")
    press(page, "Use this network")
    press(page, "Inspect")
    expect(page.locator("[data-key=reasons]")).to_contain_text("Chooser '<b>' is on")


def test_an_edited_payoff_table(address, visit):
    page = visit(f"{address}/games")
    cell = page.get_by_label("economy against economy")
    for text, message in (("$20", "“$20”"), ("-1", "On the right: Rule. Is undefined")):
        cell.fill(text)
        cell.blur()
        expect(page.get_by_role("alert")).to_contain_text([message])
        expect(page.get_by_role("alert")).to_be_in_viewport()
        expect(page.locator("td [aria-invalid]")).to_have_count(int(text == "$20"))
    cell.fill("9")
    cell.blur()
    expect(page.locator("[data-key=analysis]")).to_contain_text("above a share of 22.2%")
    expect(page.locator("#game option:checked")).to_have_text("Your own")
    press(page, "Add an action")
    expect(names := page.get_by_label("Name of an action")).to_have_count(6)
    names.last.fill("电车<")
    page.keyboard.press("Enter")
    expect(page.locator("[data-key='shares 1']")).to_contain_text("电车<")
    assert "电车<" in ElementTree.fromstring(download(page, "SVG")).itertext()
    other = visit(page.url)
    press(other, "Run to the end")
    status(other).to_contain_text("and the right favours economy (100%)")
    other.locator("[data-key=left] .ca-body").click()
    expect(other.locator("[data-key=learner]")).to_contain_text("learns by Reinforcement")


def test_culture_and_strategy(address, visit):
    page = visit(f"{address}/culture?spread=0.05")
    type_in(page, "both_innovate", "500")
    expect(page).to_have_url(re.compile("both_innovate=500"))
    press(page, "Run to the end")
    status(page).to_have_text(re.compile("Culture trumped strategy.*In the game, 100% innovate"))


def test_nothing_is_cut_off_on_a_projector_or_a_phone(address, visit):
    page = visit(f"{address}/?n_deviators=8&n_choosers=24&chooser_class=conformist")
    for step in ("Watch", "Inspect", "Compare", "Many runs", "Games", "Culture", "Lessons"):
        page.get_by_role("button" if step == "Inspect" else "link", name=step, exact=True).click()
        if step in ("Watch", "Compare", "Games", "Culture"):
            press(answered(page), "Run to the end")
            expect(page.locator(".ca-primary")).to_have_text("Replay")
        for width, height in ((1024, 700), (360, 740), (1280, 720)):
            answered(page).set_viewport_size({"width": width, "height": height})
            page.wait_for_function(
                f"!({_CUT_OFF})().length && document.body.scrollWidth <= {width}"
            )
            for figure in page.locator(":is(.ca-Chart, .ca-Dots) .ca-body").all():
                assert figure.bounding_box()["height"] > 100, (step, width)


def test_a_chart_is_drawn_once_it_comes_into_sight_on_a_phone(address, visit):
    page = visit(f"{address}/games")
    page.set_viewport_size({"width": 360, "height": 740})
    press(page, "Step")
    (lowest := page.locator(".ca-Chart").last).scroll_into_view_if_needed()
    page.wait_for_function(
        f"c => ({_INKED})(c) > 300", arg=lowest.locator("canvas").element_handle()
    )


def test_solara_run_stays_offline(visit, tmp_path):
    with serving(tmp_path, "solara", "run", "app.py", "--no-check-version") as address:
        page = visit(address)
        press(page, "Step")
        status(page).to_have_text("Round 1")
        page.close()


def test_the_documented_stock_solaraviz_page(visit, tmp_path):
    manual = (PROJECT / "docs/python.md").read_text(encoding="utf-8")
    example = re.search(r"```py\n(.*?)```", manual, re.S)[1]
    private = "from ca_mesa import *\nfrom ca_mesa.ui import server\nserver.configure()\n"
    (script := tmp_path / "stock.py").write_text(private + example)
    options = "--production", "--no-check-version"
    with serving(tmp_path, "solara", "run", str(script), *options) as address:
        page = visit(address)
        press(page, "Step")
        expect(page.get_by_text(re.compile("(Step|Time): 1"))).to_be_visible()
        expect(page.locator("img[src^='blob:']")).to_have_count(2)
        page.close()


def test_a_sweeps_row_opens_in_the_app(visit, tmp_path):
    (edges := tmp_path / "net.csv").write_text("source,target\nann,bo\nbo,cy\n")
    runs = sweep({"replicates": 2, "fixed": {"network": edges}}, tmp_path / "out", workers=1)
    with serving(tmp_path, "ca_mesa", "replay", str(tmp_path / "out"), "1", "--app"):
        while not (found := re.search(r"is at (\S+)", (tmp_path / "log").read_text())):
            pass
        page = visit(found[1])
        press(page, "Run to the end")
        status(page).to_contain_text(f"After {runs['rounds'][1]:,} rounds")
        page.close()


def test_a_busy_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = cli("app", "--port", port)
    assert result.returncode == 1
    assert f"port {port}: Address already in use" in result.stderr
