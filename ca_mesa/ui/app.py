"""The Solara components: the frame around every page, a page, and the list of lessons."""

import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import solara

from ca_mesa.domains import ParameterError
from ca_mesa.learning.rules import RULES
from ca_mesa.learning.simulation import learn
from ca_mesa.tables import as_csv
from ca_mesa.ui import server, uploads
from ca_mesa.ui.forms import RIGHT, Texts, address, read_query
from ca_mesa.ui.lessons import LESSONS, Lesson
from ca_mesa.ui.pages import PAGE_AT, PAGES, Page
from ca_mesa.ui.scene import Scene, Visit
from ca_mesa.ui.widgets.form import Fields
from ca_mesa.ui.widgets.screen import Screen

server.configure()
_STYLE = Path(__file__).with_name("style.css").read_text(encoding="utf-8")


def _tag(name: str, *children: Any, css: str = "") -> Any:
    """Children that are strings become text, and never markup."""
    return solara.v.Html(tag=name, children=list(children), class_=css)


def _link(words: str, target: str, is_current: bool = False) -> Any:
    return solara.Link(target, children=[words], classes=["ca-current"] if is_current else [])


@solara.component
def Layout(children: list[Any]) -> Any:
    router = solara.use_router()
    here = PAGE_AT.get(router.path)
    texts = read_query(router.search or "")
    shared = {name: text for name, text in texts.items() if not name.startswith(RIGHT)}
    links = [
        _link(
            page.title,
            address(page.path, shared if here and page.form is here.form else {}),
            page is here,
        )
        for page in PAGES
    ]
    navigation = _tag("nav", *links, _link("Lessons", "/lessons", here is None))
    bar = _tag("header", _tag("h1", "Everybody herds, sometimes"), navigation, css="ca-bar")
    return _tag("div", solara.Style(_STYLE), bar, *children, css="ca-app")


@solara.component
def Sheet() -> Any:
    """The address is the only record of the settings, so links and the Back button work."""
    router = solara.use_router()
    page = PAGE_AT[router.path_routes[0].data]
    texts = read_query(router.search or "")
    lesson = LESSONS.get(texts.pop("lesson", ""))
    refused, set_refused = solara.use_state((texts, "", ""))
    reading = solara.use_memo(lambda: page.read(texts), [page.path, texts])
    scene = _use_scene(page, reading.settings if reading.is_valid else None)

    def go(path: str, new: Texts) -> None:
        router.push(address(path, new | ({"lesson": lesson.name} if lesson else {})))

    def edit(changes: Mapping[str, str], path: str | None = None) -> None:
        set_refused(({}, "", ""))
        go(path or page.path, page.changed(texts, changes))

    def upload(names: list[str], buffers: list[Any] = [b""]) -> None:  # noqa: B006
        try:
            edit({names[0]: uploads.receive(names[0], names[1], bytes(buffers[0]))})
        except ParameterError as error:
            set_refused((texts, names[0], str(error)))

    def visit(wish: Visit) -> None:
        edit(wish.changes, wish.path)

    sides = [
        [f | {"error": refused[2]} if (texts, f["name"]) == refused[:2] else f for f in fields]
        for fields in reading.fields
    ]
    form = Fields(
        sides=sides,
        presets=list(page.presets),
        event_edit=lambda change: edit({str(change[0]): str(change[1])}),
        event_preset=lambda name: router.push(address(page.path, read_query(page.presets[name]))),
        event_upload=upload,
    )
    screen, widget = Screen.element(), solara.use_ref(None)

    def show() -> None:
        widget.current = solara.get_widget(screen)
        widget.current.show(scene, visit)

    solara.use_effect(show, [scene, texts, lesson])
    card = [LessonCard(lesson)] if lesson else []
    aside = _tag("aside", *card, form.key("form"), Downloads(scene, widget).key("downloads"))
    return _tag("div", solara.Title(f"{page.title} · ca-mesa"), screen, aside, css="ca-sheet")


def _use_scene(page: Page, settings: list[Any] | None) -> Scene:
    """While a setting is impossible, the last scene goes on, or the page's usual one."""
    last = solara.use_ref((None, None, None))
    last_page, last_settings, scene = last.current
    if page is not last_page or settings not in (None, last_settings):
        settings = settings or page.read({}).settings
        last.current = page, settings, (scene := page.scene(*settings))
    return scene  # type: ignore[no-any-return]


@solara.component
def Downloads(scene: Scene, screen: Any) -> Any:
    def picture(kind: str) -> Any:
        def draw() -> bytes:
            from ca_mesa.ui import exports

            frame = screen.current.frame
            return exports.picture(frame.panels, frame.status, kind)

        return draw

    makers = solara.use_memo(
        lambda: {
            "csv": lambda: as_csv(scene.table()),
            "png": picture("png"),
            "svg": picture("svg"),
        },
        [scene],
    )
    buttons = [
        solara.FileDownload(make, f"ca-mesa.{kind}", children=[_tag("button", kind.upper())])
        for kind, make in makers.items()
    ]
    return _tag("div", _tag("span", "Download"), *buttons, css="ca-downloads")


@solara.component
def LessonCard(lesson: Lesson) -> Any:
    tries = [
        _tag("li", _link(words, lesson.link(change))) for words, change in lesson.tries.items()
    ]
    order = list(LESSONS.values())
    following = order[order.index(lesson) + 1 :][:1]
    return _tag(
        "section",
        _tag("h2", lesson.title),
        _tag("p", _tag("b", "Notice. "), lesson.notice),
        _tag("p", lesson.how_often, css="ca-remark"),
        _tag("b", "Try"),
        _tag("ul", *tries),
        *(_link(f"Next: {after.title}", after.link()) for after in following),
        css="ca-lesson",
    )


@solara.component
def Lessons() -> Any:
    cards = [
        _tag("li", _tag("h2", _link(lesson.title, lesson.link())), _tag("p", lesson.notice))
        for lesson in LESSONS.values()
    ]
    return _tag("main", solara.Title("Lessons · ca-mesa"), _tag("ol", *cards), css="ca-lessons")


def _warm_up() -> None:
    """Compile while the browser opens, and not at a first click in front of a class."""
    for page in PAGES:
        scene = page.scene(*page.read({}).settings)
        for action in ("step", *["step_stage"] * 5):
            scene.act(action)
            scene.advance()
    for rule in RULES:
        learn(rule=rule, max_rounds=1)


threading.Thread(target=_warm_up, daemon=True).start()
routes = [
    *(
        solara.Route(
            page.path.strip("/") or "/",
            component=Sheet,
            data=page.path,
            layout=Layout if page.path == "/" else None,
        )
        for page in PAGES
    ),
    solara.Route("lessons", component=Lessons),
]
