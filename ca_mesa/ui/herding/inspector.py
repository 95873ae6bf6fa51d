"""One chooser up close: the five steps, its reasons, and its beliefs."""

import re

import numpy as np

from ca_mesa import palette
from ca_mesa.charts.parts import Axis, Chart, Panel, Series
from ca_mesa.herding.agents import Chooser
from ca_mesa.ui.herding.trace import belief_axis
from ca_mesa.ui.panels import Card, Words

_STEPS = {
    "choose": "Choose",
    "experience": "Try it",
    "reinforce": "Learn",
    "rechoose": "Stay or leave",
    "observe": "Watch others",
}


def inspector(chooser: Chooser, remark: str) -> list[Panel]:
    model = chooser.model
    cards = [
        Card(f"{number}. {words}", lit=model.running and stage == model.stage)
        for number, (stage, words) in enumerate(_STEPS.items(), 1)
    ]
    next_up = f"next: {model._schedule.next_agent}" if model.running else ""
    sentences, _, table = chooser.explain().partition("\n\n")
    objects, beliefs = np.arange(model.n_objects), chooser.beliefs
    bars = [
        Series(name, objects[which], [beliefs[which]], [colour], "bars")
        for name, which, colour in (
            ("high quality", model.is_high, palette.HIGH),
            ("low quality", ~model.is_high, palette.LOW),
        )
    ]
    return [
        Words(key="steps", title="The five steps", note=next_up, span=4, cards=cards, text=remark),
        Words(
            key="reasons",
            title=f"Why {chooser} is there",
            span=5,
            text=sentences.replace("\n", " "),
            table=[re.split(r"\s{2,}", row.strip()) for row in table.splitlines()],
        ),
        Chart(
            key="beliefs",
            title="Its belief that each is high",
            span=3,
            series=bars,
            x=Axis("Object", -1, model.n_objects, "whole"),
            y=belief_axis(beliefs),
        ),
    ]
