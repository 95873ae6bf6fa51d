"""All that a tab shows around its scene, as JSON: links, fields, the lesson, and what is wrong."""

from dataclasses import asdict
from typing import Any

from ca_mesa.ui import sides
from ca_mesa.ui.addresses import address, read_address, read_query
from ca_mesa.ui.fields import Field
from ca_mesa.ui.lessons import LESSONS, Lesson
from ca_mesa.ui.pages import LESSONS_PATH, OTHER_LINKS, PAGES, Page
from ca_mesa.ui.tab import Tab


def view_of(tab: Tab) -> dict[str, Any]:
    links = [
        *(_link(page.title, _address_of(page, tab), page is tab.page) for page in PAGES),
        _link("Lessons", LESSONS_PATH, tab.page is None),
        *(_link(words, path) | {"is_outside": True} for words, path in OTHER_LINKS.items()),
    ]
    view = {"address": tab.address, "links": links}
    if tab.page is None:
        lessons = [
            _link(one.title, one.start.link) | {"text": one.point} for one in LESSONS.values()
        ]
        return view | {"title": "Lessons", "lessons": lessons}
    presets = {w: address(tab.page.path, read_query(q)) for w, q in tab.page.presets.items()}
    return view | {
        "title": tab.page.title,
        "sides": [[_field(field, tab) for field in fields] for fields in tab.reading.fields],
        "presets": [_link(words, link) for words, link in presets.items()],
        "upload": tab.upload and tab.upload.shown(),
        "is_running": tab.scene is not None,
        "failure": tab.failure,
        "lesson": tab.lesson and _lesson(tab.lesson, tab),
    }


def _link(words: str, target: str, is_current: bool = False) -> dict[str, Any]:
    return {"words": words, "href": target, "is_current": is_current}


def _address_of(page: Page, tab: Tab) -> str:
    """Pages of one model hand their settings on. A replay leads back to its hundred runs."""
    replayed, origin = tab.way_back
    if origin and replayed == tab.texts and read_address(origin)[0] == page.path:
        return origin
    if page is tab.page:
        return tab.address
    is_shared = tab.page is not None and page.form is tab.page.form
    return address(page.path, sides.split(tab.texts)[0] if is_shared else {})


def _field(field: Field, tab: Tab) -> dict[str, Any]:
    """A menu keeps offering the user's own table or file after another option is tried."""
    own, options = tab.own_options.get(field.name), dict(field.options)
    if own and "Your own" not in options.values():
        options[own] = "Your own"
    return asdict(field) | {"options": list(options.items())}


def _lesson(lesson: Lesson, tab: Tab) -> dict[str, Any]:
    shown = lesson.example_of(tab.page, tab.reading.settings)
    order = list(LESSONS.values())
    following = order[order.index(lesson) + 1 :][:1]
    return {
        "title": lesson.title,
        "notice": shown and shown.notice,
        "seed": shown and shown.seed_in_words,
        "chart": shown and shown.chart,
        "back": None if shown is lesson.start else lesson.start.link,
        "tries": [_link(one.words, one.link, one is shown) for one in lesson.tries],
        "next": [_link(f"Next: {one.title}", one.start.link) for one in following],
    }
