"""One browser tab. Its address is the only record of the settings, and all else is read from it."""

import contextlib
import logging
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ca_mesa.domains import ParameterError
from ca_mesa.tables import as_csv
from ca_mesa.ui.addresses import Texts, address, read_address
from ca_mesa.ui.learning import payoffs
from ca_mesa.ui.lessons import LESSONS, Lesson
from ca_mesa.ui.pages import LESSONS_PATH, PAGE_AT, Page, Reading
from ca_mesa.ui.panels import Frame
from ca_mesa.ui.scene import Scene
from ca_mesa.ui.uploads import Upload

_log = logging.getLogger(__name__)


class Tab:
    """It answers a browser's requests. While a setting is refused, it has no scene."""

    def __init__(self) -> None:
        self.page: Page | None = None  # without one, it lists the lessons
        self.texts: Texts = {}
        self.reading = Reading([], None)
        self.lesson: Lesson | None = None
        self.scene: Scene | None = None
        self.upload: Upload | None = None
        self.failure = ""  # why the scene broke off
        self.own_options: Texts = {}  # the last table or file in each menu
        self.way_back: tuple[Texts, str] = {}, ""  # a replay's settings, and where it came from
        self.download: str | None = None  # waiting to be sent
        self._unused: Texts = {}
        self._latest: tuple[Any, Scene | None] = None, None  # what last ran, and its scene
        self._kept: tuple[Any, Scene | None] = None, None

    @property
    def address(self) -> str:
        lesson = {"lesson": self.lesson.name} if self.lesson else {}
        return address(self.page.path, self.texts | lesson) if self.page else LESSONS_PATH

    def handle(self, action: str, value: Any = None) -> None:
        """No request may stop the tab from answering, or the browser would repeat it for ever."""
        try:
            getattr(self, f"on_{action}")(value)
        except ParameterError:
            pass  # it came from a page that was out of date
        except Exception:
            _log.exception("A browser's request, %.40r, could not be carried out", action)

    def next_frame(self, is_needed: bool) -> Frame | None:
        """Do a frame's work. Returns the frame if it is needed or has news."""
        with self._running():
            if self.scene and (self.scene.advance() or is_needed):
                return self.scene.frame()
        return None

    def bookmark(self) -> dict[str, Any]:
        scene = self.scene.bookmark() if self.scene else {}
        return {"address": self.address, "unused": self._unused, "scene": scene}

    # Requests

    def on_open(self, link: str) -> None:
        """A link starts afresh: paused in round 0, with nothing picked."""
        path, texts = read_address(link)
        self.page, self.lesson = PAGE_AT.get(path), LESSONS.get(texts.pop("lesson", ""))
        self.upload, self._unused, self._latest = None, {}, (None, None)
        self._show(self.page.opened(texts) if self.page else {})

    def on_resume(self, bookmark: Mapping[str, Any]) -> None:
        self.on_open(bookmark["address"])
        self._unused = {str(name): str(text) for name, text in bookmark["unused"].items()}
        if self.scene and bookmark["scene"]:
            self.scene.restore(bookmark["scene"])

    def on_edit(self, changes: Mapping[str, str]) -> None:
        if self.page:
            edits = {str(name): str(text).strip() for name, text in changes.items()}
            texts, self._unused = self.page.changed(self.texts, edits, self._unused)
            self._show(texts)

    def on_cell(self, edit: list[Any]) -> None:
        name, row, column, cell = edit
        self._edit_table(name, lambda text: payoffs.with_cell(text, row, column, cell))

    def on_resize(self, edit: list[Any]) -> None:
        self._edit_table(edit[0], lambda text: payoffs.resized(text, edit[1]))

    def on_upload(self, file: Mapping[str, Any]) -> None:
        self.upload = Upload(file)
        if self.upload.is_game:  # the editor shows what was read
            self.on_accept(None)

    def on_upload_again(self, file: Mapping[str, Any]) -> None:
        """The browser has kept a file that its address names, and the server may not have."""
        Upload(file)

    def on_answer(self, answers: Mapping[str, str]) -> None:
        if self.upload:
            self.upload.answer(answers)

    def on_accept(self, _: Any) -> None:
        if self.upload and self.upload.text:
            upload, self.upload = self.upload, None
            self.on_edit({upload.field: upload.text})

    def on_cancel(self, _: Any) -> None:
        self.upload = None

    def on_download(self, _: Any) -> None:
        with self._running():
            self.download = as_csv(self.scene.table()) if self.scene else None

    def on_press(self, press: list[Any]) -> None:
        visit, (action, value) = None, press
        with self._running(), contextlib.suppress(ParameterError):
            visit = self.scene.act(str(action), value) if self.scene else None
            self.next_frame(is_needed=False)  # so that the next request finds this one done
        if visit and visit.path:
            origin = self.address
            self.on_open(address(visit.path, read_address(origin)[1] | dict(visit.changes)))
            self.way_back = self.texts, origin
        elif visit:
            self.on_edit(visit.changes)

    def _edit_table(self, name: str, change: Callable[[str], str]) -> None:
        (field,) = (f for fields in self.reading.fields for f in fields if f.name == name)
        self.on_edit({name: change(field.text)})

    def _show(self, texts: Texts) -> None:
        self.texts, self.scene, self.failure = texts, None, ""
        self.reading = self.page.read(texts) if self.page else Reading([], None)
        for field in (field for fields in self.reading.fields for field in fields):
            if (field.text, "Your own") in field.options and not field.error:
                self.own_options[field.name] = field.text
        if self.page and self.reading.settings:
            with self._running():
                self.scene = self._scene_for(self.page, self.reading.settings)

    def _scene_for(self, page: Page, settings: list[Any]) -> Scene:
        run = page.path, settings
        for known, scene in (self._latest, self._kept):
            if scene and known == run:
                return scene
        earlier, scene = self._latest[1], page.scene(*settings)
        if earlier:
            scene.take_over(earlier)
        self._latest = run, scene
        if scene.is_worth_keeping:
            self._kept = run, scene
        return scene

    @contextlib.contextmanager
    def _running(self) -> Iterator[None]:
        """A rule may fail in any round. The page then says so, in place of the results."""
        try:
            yield
        except Exception as error:
            self.scene, self._latest, self._kept = None, (None, None), (None, None)
            self.failure = str(error)
            if not isinstance(error, ParameterError):
                self.failure = f"{type(error).__name__}: {error}"
                _log.exception("The run at %s failed", self.address)
