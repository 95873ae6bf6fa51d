"""A study's findings as one page that opens offline, with its figures and claims.csv."""

import io
import math
import re
from collections.abc import Callable, Sequence
from concurrent.futures import as_completed
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import jinja2
import markupsafe
import pandas as pd
from matplotlib import rc_context
from matplotlib.figure import Figure
from tqdm import tqdm

import ca_mesa
from ca_mesa.experiments.pools import Pool
from ca_mesa.saving import write_whole
from ca_mesa.tables import save_table

_PLURALS: dict[Any, str] = {"agrees": "agree", "differs": "differ"}


@dataclass(frozen=True)
class Plot:
    """A figure that any worker can draw: ``draw(*arguments)``.

    Its files are named after ``name``:

    >>> Plot("Who pays", "A caption.", Figure).stem
    'who_pays'
    """

    name: str
    caption: str
    draw: Callable[..., Figure]
    arguments: tuple[Any, ...] = ()

    @property
    def stem(self) -> str:
        return re.sub(r"\W+", "_", self.name.lower())


@dataclass(frozen=True)
class Section:
    """In the paragraphs, `this` is code and *this* is stressed. Tables are also saved as CSV."""

    title: str
    paragraphs: Sequence[str] = ()
    plots: Sequence[Plot] = ()
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)


@dataclass(frozen=True)
class Report:
    """What a study returns.

    Args:
        title: The page's heading.
        lead: A sentence or two under it.
        claims: The table that ``verdicts`` gives.
        sections: What follows that table.

    >>> Report("A title", "", pd.DataFrame({"verdict": ["agrees", "agrees", "differs"]}), []).tally
    '3 claims: 2 agree, 1 differs'
    """

    title: str
    lead: str
    claims: pd.DataFrame
    sections: Sequence[Section]

    def write(self, folder: Path, pool: Pool, is_quick: bool) -> None:
        """Write index.html, the tables and the figures. ``pool`` draws the figures."""
        (folder / "figures").mkdir(exist_ok=True)
        plots = [plot for section in self.sections for plot in section.plots]
        with tqdm(desc="figures", total=len(plots), unit=" figures") as progress:
            drawings = [pool.submit(_render, plot) for plot in plots]
            for drawing in as_completed(drawings):
                for name, content in drawing.result().items():
                    _save(folder / "figures" / name, content)
                progress.update()
        save_table(self.claims, folder / "claims.csv")
        for section in self.sections:
            for name, table in section.tables.items():
                save_table(table, folder / f"{name}.csv")
        pages = jinja2.Environment(loader=jinja2.PackageLoader(__package__, "."), autoescape=True)
        pages.filters |= {"figure": _figure, "prose": _prose}
        page = pages.get_template("report.html").render(
            report=self, is_quick=is_quick, version=ca_mesa.__version__
        )
        _save(folder / "index.html", page.encode())

    @property
    def tally(self) -> str:
        """How many claims have each verdict."""
        counts = self.claims["verdict"].value_counts().items()
        parts = (f"{n} {_PLURALS.get(word, word) if n > 1 else word}" for word, n in counts)
        return f"{len(self.claims)} claims: {', '.join(parts)}"


def _save(path: Path, content: bytes) -> None:
    write_whole(path, lambda new: new.write_bytes(content))


def _render(plot: Plot) -> dict[str, bytes]:
    """As bytes, since a worker on a cluster may not see the folder."""
    figure, files = plot.draw(*plot.arguments), {}
    for suffix in ("png", "pdf"):
        with rc_context({"pdf.fonttype": 42}):  # publishers refuse Type 3 fonts
            figure.savefig(content := io.BytesIO(), format=suffix)
        files[f"{plot.stem}.{suffix}"] = content.getvalue()
        figure.set_layout_engine("none")  # once is enough
    return files


def _figure(value: Any) -> str:
    if isinstance(value, str | bool):
        return str(value)
    if value is None or math.isnan(value):
        return "\N{EN DASH}"
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{round(value, 9):.4g}"


def _prose(text: str) -> markupsafe.Markup:
    coded = re.sub(r"`([^`]+)`", r"<code>\1</code>", str(markupsafe.escape(text)))
    return markupsafe.Markup(re.sub(r"\*(\w[\w ]*)\*", r"<em>\1</em>", coded))
