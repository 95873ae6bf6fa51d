import re

from playwright.sync_api import expect

from ca_mesa import simulate
from ca_mesa.herding.summaries import ending_in_words
from tests.app.conftest import serving


def test_playing_draws_the_run_that_the_seed_gives(visit, address):
    page, other_tab = visit(address), visit(address)
    page.get_by_role("button", name="Play").click()
    expect(page.get_by_text(ending_in_words(simulate(run_seed=1)))).to_be_visible()
    expect(page.locator("path.line")).to_have_count(20 + 2)
    expect(page.locator("path.line").first).to_have_attribute("d", re.compile(r"(L[\d.,]+){99}"))
    expect(other_tab.get_by_text("Round 0")).to_be_visible()


def test_solara_run(visit, tmp_path):
    command = "solara", "run", "app.py", "--host", "127.0.0.1", "--no-check-version"
    with serving(tmp_path, *command) as address:
        page = visit(address)
        page.get_by_role("button", name="Step").click()
        expect(page.get_by_text("Round 1", exact=True)).to_be_visible()
        page.close()
