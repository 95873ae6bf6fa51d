"""The app's pages, and how each turns an address into a scene."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ca_mesa.parameters import ParameterError
from ca_mesa.ui.forms import RIGHT, Form, Texts, address
from ca_mesa.ui.herding import controls as herding
from ca_mesa.ui.herding.compare import Compare
from ca_mesa.ui.herding.many import ManyRuns
from ca_mesa.ui.herding.seat import Seat
from ca_mesa.ui.herding.watch import Watch
from ca_mesa.ui.learning import controls as learning
from ca_mesa.ui.learning import culture
from ca_mesa.ui.learning.games import Games
from ca_mesa.ui.scene import Scene


@dataclass(frozen=True)
class Page:
    """A page with ``right`` shows two runs, and the second differs by these settings at first."""

    path: str
    title: str
    form: Form
    scene: Callable[..., Scene]
    right: Mapping[str, str] | None = None
    own_presets: Mapping[str, str] | None = None

    @property
    def presets(self) -> Mapping[str, str]:
        return self.own_presets or self.form.presets

    def sides(self, texts: Texts) -> list[Texts]:
        if self.right is None:
            return [texts]
        left, own = self._split(texts)
        return [left, self.form.changed(left, own)]

    def changed(self, texts: Texts, changes: Mapping[str, str]) -> Texts:
        """The right side keeps its own settings, and follows the left in all others."""
        if self.right is None:
            return self.form.changed(texts, changes)
        left, own = self._split(texts)
        left = self.form.changed(left, {n: t for n, t in changes.items() if RIGHT not in n})
        edits = {n.removeprefix(RIGHT): text for n, text in changes.items() if RIGHT in n}
        right = self.form.changed(left | own, edits)
        return left | {RIGHT + name: right[name] for name in own | edits if name in right}

    def _split(self, texts: Texts) -> tuple[Texts, Texts]:
        left = {name: text for name, text in texts.items() if not name.startswith(RIGHT)}
        own = {name.removeprefix(RIGHT): text for name, text in texts.items() if name not in left}
        if not own:
            usual = self.right or {}
            sifted = self.form.changed(left | dict(usual), {})
            own = {name: sifted[name] for name in usual if name in sifted}
        own.pop("run_seed", None)
        return left, own

    def read(self, texts: Texts) -> "Reading":
        reading = Reading()
        for prefix, side in zip(("", RIGHT), self.sides(texts), strict=False):
            try:
                reading.settings.append(self.form.checked(side))
                reading.fields.append(self.form.fields(side, prefix=prefix))
            except ParameterError as error:
                reading.is_valid = False
                reading.fields.append(self.form.fields(side, str(error), prefix))
        return reading


@dataclass
class Reading:
    """Each side's parameters, and its fields with any error in place."""

    settings: list[Any] = field(default_factory=list)
    fields: list[list[dict[str, Any]]] = field(default_factory=list)
    is_valid: bool = True


WATCH = Page("/", "Watch", herding.FORM, Watch)
PAGES = (
    WATCH,
    Page("/compare", "Compare", herding.FORM, Compare, {"k": "64"}, herding.PAIRS),
    Page("/many", "Many runs", herding.FORM, ManyRuns),
    Page("/be-a-chooser", "Be a chooser", herding.SEAT_FORM, Seat),
    Page("/games", "Games", learning.FORM, Games, {"rule": "replicator"}),
    Page("/culture", "Culture", culture.FORM, culture.Culture),
)


def address_of(p: Any) -> str:
    """The page that replays a run, or a ParameterError if the run is too large for the app."""
    page = next(page for page in PAGES if issubclass(page.form.parameters, type(p)))
    texts = page.form.texts_of(p)
    page.form.checked(texts)
    return address(page.path, texts)
