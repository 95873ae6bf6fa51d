"""The app's pages, and how each turns an address into a scene."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ca_mesa.domains import ParameterError
from ca_mesa.ui.forms import RIGHT, Form, Texts, address, read_query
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
    """A page with ``right`` shows two runs, and the second differs by the first that can run."""

    path: str
    title: str
    form: Form
    scene: Callable[..., Scene]
    right: Sequence[str] = ()
    own_presets: Mapping[str, str] | None = None

    @property
    def presets(self) -> Mapping[str, str]:
        return self.own_presets or self.form.presets

    def sides(self, texts: Texts) -> list[Texts]:
        if not self.right:
            return [texts]
        left, own = _split(texts)
        return [left, self.form.changed(left, own or self._usual_right(left))]

    def changed(self, texts: Texts, changes: Mapping[str, str]) -> Texts:
        """The right side keeps its own settings, and follows the left in all others."""
        (left, own), (left_edits, edits) = _split(texts), _split(changes)
        left = self.form.changed(left, left_edits)
        if edits:
            own = own or self._usual_right(left)
        right = self.form.changed(left | own, edits)
        kept = [name for name in own | edits if name in right and self.right]
        return left | {RIGHT + name: right[name] for name in kept}

    def _usual_right(self, left: Texts) -> Texts:
        for changes in map(read_query, self.right):
            with contextlib.suppress(ParameterError):
                self.form.checked(self.form.changed(left, changes))
                return changes
        return {}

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


def _split(texts: Mapping[str, str]) -> tuple[Texts, Texts]:
    """Both sides always share the seed."""
    left = {name: text for name, text in texts.items() if not name.startswith(RIGHT)}
    own = {name.removeprefix(RIGHT): text for name, text in texts.items() if name not in left}
    if "run_seed" in own:
        left["run_seed"] = own.pop("run_seed")
    return left, own


@dataclass
class Reading:
    """Each side's parameters, and its fields with any error in place."""

    settings: list[Any] = field(default_factory=list)
    fields: list[list[dict[str, Any]]] = field(default_factory=list)
    is_valid: bool = True


PAGES = (
    Page("/", "Watch", herding.FORM, Watch),
    Page(
        "/compare",
        "Compare",
        herding.FORM,
        Compare,
        ("k=64", "k=0", "rationality=private"),
        herding.PAIRS,
    ),
    Page("/many", "Many runs", herding.FORM, ManyRuns),
    Page("/be-a-chooser", "Be a chooser", herding.SEAT_FORM, Seat),
    Page(
        "/games",
        "Games",
        learning.FORM,
        Games,
        ("rule=replicator", "rule=finite_replicator", "rule=ewa"),
    ),
    Page("/culture", "Culture", culture.FORM, culture.Culture),
)
PAGE_AT = {page.path: page for page in PAGES}


def address_of(p: Any) -> str:
    """The page that replays a run, or a ParameterError if the run is too large for the app."""
    page = next(page for page in PAGES if issubclass(page.form.parameters, type(p)))
    texts = page.form.texts_of(p)
    page.form.checked(texts)
    return address(page.path, texts)
