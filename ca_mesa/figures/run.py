"""One run's history in four charts."""

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from ca_mesa import palette
from ca_mesa.figures.style import log_axis, panels
from ca_mesa.herding.simulation import Run
from ca_mesa.herding.summaries import ending_in_words, setting_in_words


def run_figure(run: Run) -> Figure:
    history, rounds = run.history, run.history["round"]
    figure, (shares, epsilon, gini, cost) = panels(2, 2, (10, 6.5), sharex=True)
    figure.suptitle(f"{setting_in_words(run.parameters)}\n{ending_in_words(run)}", fontsize=11)
    dot = "o" if run.rounds == 1 else None

    colours = palette.object_colours(run.is_high)
    for share, colour, high in zip(run.share_history.T, colours, run.is_high, strict=True):
        shares.plot(
            rounds, share, color=colour, lw=1.5 if high else 0.8, zorder=2 + high, marker=dot
        )
    keys = [Line2D([], [], color=palette.HIGH), Line2D([], [], color=palette.LOW, lw=0.8)]
    shares.legend(keys, ["high quality", "low quality"], frameon=False, loc="upper left")
    shares.set(title="Share of choosers on each object", ylim=(0, None))
    shares.yaxis.set_major_formatter(PercentFormatter(1))

    for ax, column, label, colour, width in [
        (epsilon, "false_stay_rate", "true false-stayer rate", "#bbbbbb", 3.0),
        (epsilon, "epsilon0", "e0 in use", palette.INK, 0.8),
        (gini, "gini", None, palette.INK, 1.5),
        (cost, "total_expected_search_cost", "expected", "#bbbbbb", 3.0),
        (cost, "total_search_cost", "real (equation 5)", palette.INK, 0.8),
    ]:
        ax.plot(rounds, history[column], label=label, color=colour, lw=width, marker=dot)
    epsilon.set(title="Staying after a failure", ylim=(-0.02, 1.02))
    gini.set(title="Gini among high-quality objects", ylim=(0, 1))
    cost.set(title="Total search cost")
    epsilon.legend(frameon=False, loc="lower right")
    cost.legend(frameon=False, loc="upper left")
    for ax in (gini, cost):
        ax.set_xlabel("Round (log scale)")
        log_axis(ax, "x")
    return figure
