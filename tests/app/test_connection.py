"""The page says when the server is out of reach, and comes back by itself where it was."""

import contextlib
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.app.conftest import PATIENCE, serving
from tests.app.proxy import Proxy
from tests.app.support import answered, choose_file, press, round_shown, status, type_in


@pytest.fixture
def proxy(address):
    with contextlib.closing(Proxy(urlsplit(address).port)) as proxy:
        yield proxy


@pytest.fixture
def page(browser):
    """Unlike ``visit``, it expects the browser to log failed connections."""
    with browser.new_page() as page:
        page.set_default_timeout(PATIENCE)
        yield page


def warning(page):
    return expect(page.get_by_text("No answer from the server"))


def break_off(proxy, fault):
    if fault == "close":
        proxy.is_refusing = True
        proxy.cut()
    elif fault == "stall":
        proxy.flowing.clear()
    elif fault == "drop":
        proxy.is_dropping = True
    else:
        proxy.forget()


def mend(proxy):
    proxy.is_refusing = proxy.is_dropping = False
    proxy.flowing.set()


@pytest.mark.parametrize("fault", ["close", "stall", "drop", "forget"])
def test_taps_and_edits_made_meanwhile_count_once(fault, proxy, page):
    page.goto(f"{proxy.address}/?n_choosers=24")
    press(page, "Step")
    status(page).to_have_text("Round 1")
    break_off(proxy, fault)
    type_in(page, "k", "4")
    press(page, "Step")
    press(page, "Step")
    warning(page).to_be_visible()
    mend(proxy)
    status(page).to_have_text("Round 2")
    warning(page).to_be_hidden()
    expect(page).to_have_url(f"{proxy.address}/?k=4&n_choosers=24")
    press(page, "Step")
    status(answered(page)).to_have_text("Round 3")


def test_play_goes_on_after_a_cut(proxy, page):
    page.goto(f"{proxy.address}/?n_choosers=24&certainty=none")
    page.get_by_label("Speed").select_option("Slow")
    press(page, "Play")
    status(page).not_to_have_text("Round 0")
    break_off(proxy, "close")
    warning(page).to_be_visible()
    before = round_shown(page)
    mend(proxy)
    warning(page).to_be_hidden()
    status(page).not_to_have_text(f"Round {before}")
    press(page, "Pause")
    assert round_shown(answered(page)) > before


def test_a_reload_and_a_restart_keep_the_round_the_chooser_and_the_file(proxy, page, tmp_path):
    def is_where_it_was():
        status(page).to_have_text("Round 2")
        expect(page.locator("[aria-current=step]")).to_have_text("2. Try it")
        expect(page.locator("[data-key=reasons]")).to_contain_text("Why Chooser 'zoe'")

    page.goto(proxy.address)
    choose_file(page, b"source,target\nzoe,yan\nyan,xi\n")
    for button in ("Use this network", "Step", "Step", "Inspect", "Step stage"):
        press(page, button)
    is_where_it_was()
    page.reload()
    is_where_it_was()
    break_off(proxy, "close")
    warning(page).to_be_visible()
    with serving(tmp_path, "ca_mesa", "app") as another:
        proxy.port = urlsplit(another).port
        with page.expect_event("load"):
            mend(proxy)
        is_where_it_was()
        page.close()
