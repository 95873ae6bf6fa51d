"""One chooser up close: the five steps, its reasons, and its beliefs or memory."""

import re

import numpy as np

from ca_mesa import palette
from ca_mesa.charts.parts import Axis, Chart, Panel, Series
from ca_mesa.herding.agents import Chooser
from ca_mesa.ui.herding.trace import axis_for, held_by
from ca_mesa.ui.panels import Card, Words

_STEPS = {
    "choose": "Choose",
    "experience": "Try it",
    "reinforce": "Learn",
    "rechoose": "Stay or leave",
    "observe": "Watch others",
}


def inspector(chooser: Chooser, memory: str, remark: str) -> list[Panel]:
    """``memory`` names what to chart, of all that the chooser holds."""
    model = chooser.model
    cards = [
        Card(f"{number}. {words}", lit=model.running and stage == model.stage)
        for number, (stage, words) in enumerate(_STEPS.items(), 1)
    ]
    next_up = f"next: {model._schedule.next_agent}" if model.running else ""
    lines = chooser.explain().splitlines()
    text = " ".join(line for line in lines if not line.startswith(" "))
    table = [re.split(r"\s{2,}", line.strip()) for line in lines if line.startswith(" ")]
    if table and len(table[0]) > len(table) and len(set(map(len, table))) == 1:
        table = [list(column) for column in zip(*table, strict=True)]  # a panel is narrow
    bars = _bars(chooser, memory)
    title, span = f"Why {chooser} is there", 5 if bars else 8
    return [
        Words(key="steps", title="The five steps", note=next_up, span=4, cards=cards, text=remark),
        Words(key="reasons", title=title, span=span, text=text, table=table),
        *bars,
    ]


def _bars(chooser: Chooser, name: str) -> list[Chart]:
    values, is_high = held_by(chooser).get(name), chooser.model.is_high
    if values is None or not values.ndim:
        return []
    series = [
        Series(words, np.flatnonzero(which), [values[which]], [colour], "bars")
        for words, which, colour in (
            ("high", is_high, palette.HIGH),
            ("low", ~is_high, palette.LOW),
        )
    ]
    x, y = Axis("Object", -1, len(values), "whole"), axis_for(name, values)
    return [Chart(key="now", title=f"Its {name} now", span=3, series=series, x=x, y=y)]
