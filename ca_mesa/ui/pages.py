"""The app's pages, and how each reads an address."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ca_mesa.ui import sides
from ca_mesa.ui.addresses import Texts, address
from ca_mesa.ui.fields import Field, fields_of
from ca_mesa.ui.forms import Form
from ca_mesa.ui.herding import controls as herding
from ca_mesa.ui.herding.compare import Compare
from ca_mesa.ui.herding.many import ManyRuns
from ca_mesa.ui.herding.watch import Watch
from ca_mesa.ui.learning import controls as learning
from ca_mesa.ui.learning import culture
from ca_mesa.ui.learning.games import Games
from ca_mesa.ui.scene import Scene


@dataclass(frozen=True)
class Reading:
    """Each side's fields, and its parameters. There are none while any field is refused."""

    fields: list[list[Field]]
    settings: list[Any] | None


@dataclass(frozen=True)
class Page:
    """A page with ``right`` shows two runs. These are the ways in which they differ at first."""

    path: str
    title: str
    form: Form
    scene: Callable[..., Scene]
    right: Sequence[str] = ()
    own_presets: Mapping[str, str] | None = None

    @property
    def presets(self) -> Mapping[str, str]:
        return self.own_presets or self.form.presets

    def opened(self, texts: Texts) -> Texts:
        """A link's settings, as the page keeps them."""
        if self.right:
            return sides.with_a_right(self.form, texts, self.right)
        return self.form.plain(texts)

    def changed(self, texts: Texts, changes: Texts, unused: Texts) -> tuple[Texts, Texts]:
        if self.right:
            return sides.changed(self.form, texts, changes, unused)
        return self.form.changed(texts, changes, unused)

    def read(self, texts: Texts) -> Reading:
        left, own = sides.split(texts) if self.right else (texts, {})
        p, errors = self.form.read(left)
        fields, settings = [fields_of(self.form, left, p, errors)], [p]
        if self.right:
            right = sides.right_of(self.form, left, own)
            p, own_errors = self.form.read(right)
            own_errors = [e for e in own_errors if str(e) not in map(str, errors)]
            fields.append(fields_of(self.form, right, p, own_errors))
            settings.append(p)
            for field in fields[1]:
                field.name, field.is_own = sides.RIGHT + field.name, field.name in own
        return Reading(fields, None if None in settings else settings)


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
LESSONS_PATH = "/lessons"
OTHER_LINKS = {"Be a chooser": "/be-a-chooser", "Rooms": "/rooms"}  # served beside these


def address_of(p: Any) -> str:
    """The page that replays a run, or a ParameterError if the run is too large for the app."""
    page = next(page for page in PAGES if issubclass(page.form.parameters, type(p)))
    texts = page.form.texts_of(p)
    page.form.checked(texts)
    return address(page.path, texts)
