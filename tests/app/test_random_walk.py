"""After any moves, good or bad, what runs is what the form shows and the address holds."""

import random
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from ca_mesa import Game, ParameterError
from ca_mesa.ui.addresses import read_address
from ca_mesa.ui.pages import PAGE_AT
from tests.app.support import answered, errors, fields, press, settle, status, tab_at, type_in

PATHS = ["/", "/compare", "/many", "/games", "/culture"]
RULES = ["bayesian", "copier", "conformist"]  # few, since each has to be compiled
BAD = ["", "", "x", "-1", "0", "1", "3", "0,5", "none", "1e9", "$20"]
_READ_FORM = """() => Object.fromEntries([...document.querySelectorAll(".ca-field > [id]")]
  .map((control) => [control.id, control.value]))"""


def some_text(field, choice):
    if field["name"].endswith("chooser_class"):
        return choice(RULES)
    if field["options"]:
        return choice([value for value, _ in field["options"]])
    return str(choice(choice([BAD, *[field["stops"] or ["2", "4"]] * 2])))


def some_field(tab, choice):
    """A refused field is the likelier, so that the walk does not stay among errors."""
    shown = fields(tab)
    names = [n for n in shown if n.rpartition("share_of_")[2] in (n, *RULES)]
    return shown[choice(choice([names, *[list(errors(tab)) or names] * 2]))]


def as_read_by_a_person(page, shown):
    """The library's own reading of the fields, with nothing of the app's in between."""
    values = {}
    for field in shown:
        name, text = field["name"].removeprefix("right."), field["text"]
        if text.startswith("{"):
            rows = field["editor"]["table"][1:]
            table = [[float(cell) for cell in row[1:]] for row in rows]
            payoffs = [row[0] for row in table] if len(table[0]) == 1 else table
            lottery = field["editor"]["table"][0][1] == "chance"
            values[name] = Game(payoffs, [row[0] for row in rows], lottery=lottery)
        elif text:
            values[name] = text
    declared = page.form.declared({n: t for n, t in values.items() if isinstance(t, str)})
    parsed = {
        n: declared[n].domain.parse(v) if isinstance(v, str) else v for n, v in values.items()
    }
    shares = {n.removeprefix("share_of_"): parsed.pop(n) for n in values if "share_of_" in n}
    if shares := {rule: share for rule, share in shares.items() if share}:
        parsed["chooser_class"] = shares | {
            values["chooser_class"]: round(1 - sum(shares.values()), 9)
        }
    return page.form.parameters.checked(**parsed)


@pytest.mark.parametrize("path", PATHS)
def test_a_long_walk(path):
    choice, tab, n_running = random.Random(path).choice, tab_at(path), 0
    last_running = path
    for _ in range(80):
        if not tab.scene and choice(range(3)) == 0:
            tab.handle("open", last_running)
        field, before = some_field(tab, choice), dict(tab.texts)
        if (table := field["editor"].get("table")) and choice([True, False]):
            cell = field["error_at"] or (choice(range(1, len(table))), len(table[0]) - 1)
            tab.handle("cell", [field["name"], *cell, choice(["1", "0.5", "0", "-1", "$20"])])
        else:
            tab.handle("edit", {field["name"]: some_text(field, choice)})

        shown, linked = fields(tab), tab.page.opened(read_address(tab.address)[1])
        assert tab.page.read(linked) == tab.reading, tab.address
        assert (tab.scene is None) == bool(errors(tab)), tab.failure
        touched = {field["name"], field["name"].replace("right.run", "run"), "start", "right.start"}
        untouched = set(before) & set(shown) - touched
        assert {name: tab.texts.get(name) for name in untouched}.items() <= before.items()
        if tab.scene:
            n_running, last_running = n_running + 1, tab.address
            sides = [[f for f in shown.values() if ("." in f["name"]) == r] for r in (False, True)]
            try:
                meant = [as_read_by_a_person(tab.page, side) for side in sides if side]
            except ParameterError as error:
                pytest.fail(f"{tab.address} runs, but shows {error}")
            assert meant == tab.reading.settings, tab.address
            models = [one.model for one in getattr(tab.scene, "recordings", [])]
            for model, p in zip(models, meant, strict=False):
                assert model.parameters.as_dict().items() <= p.as_dict().items()
    assert 15 < n_running < 76


@pytest.mark.parametrize("path", PATHS)
def test_a_walk_in_the_browser(path, address, visit):
    choice, page = random.Random(path).choice, answered(visit(f"{address}{path}?max_rounds=3"))
    tab = tab_at(f"{path}?max_rounds=3")
    for move in range(10):
        field = some_field(tab, choice)
        name, text = field["name"], some_text(field, choice)
        if name.endswith("max_rounds"):
            continue
        if PAGE_AT[path].right:
            page.locator(".ca-sides button").nth(int("." in name)).click()
        page.evaluate("document.querySelectorAll('details').forEach((d) => (d.open = true))")
        if move == 6 and page.evaluate("history.length") > 2:
            page.go_back()
        elif field["options"]:
            page.locator(f"[id='{name}']").select_option(text)
        else:
            type_in(page, name, text)

        tab = tab_at("?".join(urlsplit(answered(page).url)[2:4]))
        shown = page.evaluate(_READ_FORM)
        assert shown
        assert shown.items() <= {n: f["text"] for n, f in fields(tab).items()}.items()
        if tab.scene is None:
            expect(page.locator(".ca-panel")).to_have_count(0)
            expect(page.locator(".ca-form [role=alert]").first).to_be_visible()
        elif path != "/many" and move % 3 == 0:
            press(page, "Run to the end")
            status(page).to_have_text(settle(tab, "finish").status)
            notes = [one.note for one in settle(tab).panels if one.note]
            expect(page.locator(".ca-panel header small")).to_have_text(notes)
