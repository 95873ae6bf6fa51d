"""Helpers for a Tab without a browser, and for a page in one."""

import re

from playwright.sync_api import expect

from ca_mesa.ui.tab import Tab
from ca_mesa.ui.views import view_of

QUICK = {"k": 64, "rationality": "common", "epsilon": 0.5}
QUERY = "k=64&rationality=common&epsilon=0.5"


def tab_at(link, *edits):
    tab = Tab()
    tab.handle("open", link)
    for edit in edits:
        tab.handle("edit", edit)
    return tab


def fields(tab):
    return {field["name"]: field for side in view_of(tab)["sides"] for field in side}


def errors(tab):
    return {name: field["error"] for name, field in fields(tab).items() if field["error"]}


def settle(tab, action=None, value=None):
    tab.handle("press", [action, value])
    while tab.scene.busy:
        tab.next_frame(is_needed=False)
    return tab.next_frame(is_needed=True)


def panel(tab, key):
    return next(one for one in settle(tab).panels if one.key == key)


def answered(page):
    page.locator(".ca-app[aria-busy=false]").wait_for()
    return page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def status(page):
    return expect(page.locator(".ca-progress [role=status]"))


def round_shown(page):
    return int(re.sub(r"\D", "", page.locator(".ca-progress p").inner_text()))


def type_in(page, name, text):
    page.locator(f"[id='{name}']").fill(text)
    page.keyboard.press("Enter")


def choose_file(page, content, name="class.csv", setting=0):
    file = {"name": name, "mimeType": "text/csv", "buffer": content}
    page.locator("[type=file]").nth(setting).set_input_files(file)


def download(page, kind):
    with page.expect_download() as event:
        press(page, kind)
    return event.value.path().read_bytes()
