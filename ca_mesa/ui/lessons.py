"""The lessons of lessons.toml. Their words belong to one setting each, and show only with it."""

import functools
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import resources
from typing import Any

from ca_mesa.ui.addresses import address, read_address
from ca_mesa.ui.pages import PAGE_AT, Page


@dataclass(frozen=True)
class Example:
    """A setting, and what to notice in it: a lesson's start, or a thing to try."""

    lesson: str
    address: str
    chart: str  # the key of the panel to look at
    notice: str
    words: str = ""  # of the link to it
    rare: str = ""  # if its seed is not a typical one, how often the outcome happens

    @property
    def page(self) -> Page:
        return PAGE_AT[read_address(self.address)[0]]

    @property
    def link(self) -> str:
        path, texts = read_address(self.address)
        return address(path, texts | {"lesson": self.lesson})

    @property
    def seed_in_words(self) -> str:
        return self.rare and f"This seed is not typical: {self.rare}"

    @functools.cached_property
    def settings(self) -> list[Any] | None:
        return self.page.read(self.page.opened(read_address(self.address)[1])).settings


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    point: str
    start: Example
    tries: Sequence[Example]

    def example_of(self, page: Page | None, settings: list[Any] | None) -> Example | None:
        """The example that has exactly these settings, if any has."""
        examples = self.start, *self.tries
        return next((e for e in examples if e.page is page and e.settings == settings), None)


def _lesson(name: str, title: str, point: str, tries: list[Any], **start: str) -> Lesson:
    return Lesson(name, title, point, Example(name, **start), [Example(name, **t) for t in tries])


_TEXT = resources.files(__package__).joinpath("lessons.toml").read_text(encoding="utf-8")
LESSONS = {name: _lesson(name, **table) for name, table in tomllib.loads(_TEXT).items()}
