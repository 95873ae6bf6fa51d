"""Two settings side by side, on one seed."""

from collections.abc import Sequence

from ca_mesa.charts import herding as charts
from ca_mesa.charts.parts import SHARE, Panel
from ca_mesa.herding.parameters import Parameters
from ca_mesa.herding.summaries import population_in_words
from ca_mesa.ui.herding.watch import HerdingPlayback
from ca_mesa.ui.panels import SIDES, side_by_side
from ca_mesa.ui.typed import as_shown


class Compare(HerdingPlayback):
    def __init__(self, left: Parameters, right: Parameters) -> None:
        super().__init__([left, right])
        self._names = [_difference(left, right), _difference(right, left)]

    def ending(self) -> str:
        left, right = (recording.model for recording in self.recordings)
        return (
            f"The left run ended in round {left.round:,} with {left.share_high:.1%} on high "
            f"quality, and the right in round {right.round:,} with {right.share_high:.1%}."
        )

    def panels(self) -> Sequence[Panel]:
        x, histories = self.time_axis(), [recording.history for recording in self.recordings]
        models = [recording.model for recording in self.recordings]
        shares, dots = [], []
        for at, (side, crowd, model) in enumerate(zip(SIDES, self.crowds, models, strict=True)):
            title = f"{side}: {self._names[at]}"
            chart = {"key": f"shares {side}", "title": title, "span": 6, "x": x, "y": SHARE}
            shares.append(charts.shares(model, histories[at], **chart))
            note = "" if model.running else f"ended in round {model.round:,}"
            dots.append(crowd.dots(model, key=f"dots {side}", title=side, note=note, span=3))

        settings = [model.parameters for model in models]
        fewer = min(settings, key=lambda own: own.n_high)
        column = charts.gini_column(fewer)
        ginis = "left {}, right {}".format(*(charts.gini_in_words(m, column) for m in models))
        totals = "left {:,.0f}, right {:,.0f}".format(
            *(m.total_expected_search_cost for m in models)
        )
        gini = charts.gini(settings, column, side_by_side(histories, column), x, ginis)
        cost = charts.cost(settings, side_by_side(histories, "expected_search_cost"), x, totals)
        return [*shares, dots[0], gini, cost, dots[1]]


def _difference(p: Parameters, other: Parameters) -> str:
    """A run's name: how it differs from the other. What follows from its rule is left out."""
    own, others, words = p.as_dict(), other.as_dict(), []
    if own.pop("chooser_class") != others["chooser_class"]:
        words.append(population_in_words(p).replace("_", " "))
        del own["certainty"], own["max_rounds"]
    for name, value in own.items():
        if value is not None and value != others.get(name, value):
            text = as_shown(getattr(value, "name", value))
            words.append(f"{name.replace('_', ' ')} = {text[:30]}{'…' * bool(text[30:])}")
    return ", ".join(words) or ("the same setting" if p == other else "as usual")
