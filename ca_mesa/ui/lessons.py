"""The lessons of lessons.toml, and how often a lesson's chosen outcome happens."""

import functools
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import resources

from ca_mesa.herding.simulation import simulate
from ca_mesa.ui.forms import Texts, address, read_query
from ca_mesa.ui.pages import PAGE_AT, Page

N_SEEDS = 200


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    path: str
    settings: str
    notice: str
    tries: Mapping[str, str]  # what to try, and the settings to change or another page's address
    chosen_for: str = ""  # the yes-or-no outcome for which the seed was picked
    outcome: str = ""  # the same in words

    @property
    def page(self) -> Page:
        return PAGE_AT[self.path]

    @property
    def texts(self) -> Texts:
        return read_query(self.settings)

    def link(self, change: str = "") -> str:
        if change.startswith("/"):
            path, _, query = change.partition("?")
            texts = read_query(query)
        else:
            path, texts = self.path, self.page.changed(self.texts, read_query(change))
        return address(path, texts | {"lesson": self.name})

    @functools.cached_property
    def how_often(self) -> str:
        if not self.chosen_for:
            return ""
        settings = self.page.form.checked(self.page.sides(self.texts)[-1]).as_dict()
        runs = (simulate(**settings | {"run_seed": seed}) for seed in range(1, N_SEEDS + 1))
        count = sum(getattr(run, self.chosen_for) for run in runs)
        return f"This seed was chosen. Of seeds 1 to {N_SEEDS}, {count} end {self.outcome}."


_TEXT = resources.files(__package__).joinpath("lessons.toml").read_text(encoding="utf-8")
LESSONS = {name: Lesson(name, **table) for name, table in tomllib.loads(_TEXT).items()}
