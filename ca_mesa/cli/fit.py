"""``ca-mesa fit``: fit learning rules to people's choices."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ca_mesa.cli.options import OutputFile, listed
from ca_mesa.domains import refuse
from ca_mesa.tables import number_in, save_table


def _list_option(name: str, metavar: str, help: str) -> Callable[[Any], Any]:
    return click.option(name, metavar=metavar, multiple=True, callback=listed, help=help)


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@_list_option("--rules", "NAMES", "Or FILE.py:CLASS. Default: the usual ones for such data.")
@click.option("--subject", metavar="COLUMN", help="Who chose. Default: subject, id, player ...")
@click.option("--period", metavar="COLUMN", help="When. Default: period, round or trial.")
@click.option("--choice", metavar="COLUMN", help="The action. Default: choice or action.")
@click.option("--payoff", metavar="COLUMN", help="What it paid. Default: payoff or reward.")
@click.option("--opponent", metavar="COLUMN", help="The other's action, for foregone payoffs.")
@click.option("--session", metavar="COLUMN", help="Learning starts afresh in each of these.")
@click.option("--room", metavar="COLUMN", help="Who played together. Default: room.")
@_list_option("--seen", "COLUMNS", "For each neighbour, the action seen before choosing.")
@_list_option("--counts", "COLUMNS", "Or, for each action in order, how many were seen there.")
@_list_option("--stayed", "COLUMNS", "For each of those columns, whether or how many stayed.")
@_list_option("--chart", "COLUMNS", "For each action in order, everyone's total as it was shown.")
@click.option("--part", help="Which sheet of a workbook, or which treatment of a z-Tree file.")
@click.option("--people", help="per_session if each numbers its people afresh, or across_sessions.")
@click.option("--missed", help="What the choice column holds in a missed round, if not a blank.")
@click.option("--game", help="A game's name, table or file, which gives actions and payoffs.")
@_list_option("--actions", "NAMES", "Default: those in the file.")
@_list_option("--values", "PAIRS", "Payoffs for words, such as win=2,tie=1,lose=0.")
@_list_option("--fixed", "PAIRS", "Parameters to hold, such as p_low=0.4,p_high=0.7.")
@click.option("--intervals/--no-intervals", default=True, help="Without them it is quicker.")
@click.option("--csv", type=OutputFile(".csv"), help="Save the estimates with each model's fit.")
def fit(file: Path, values: list[str], fixed: list[str], csv: Path | None, **options: Any) -> None:
    """Fit rules of learning, alone or from others, to a table with a row per choice."""
    options["values"] = _numbers("values", values, "win=2,tie=1,lose=0")
    options["fixed"] = _numbers("fixed", fixed, "p_low=0.4,p_high=0.7")

    from ca_mesa.fitting import fits

    result = fits.fit(file, **options)
    click.echo(result)
    if csv:
        save_table(result.models.merge(result.estimates, how="left"), csv)


def _numbers(option: str, pairs: list[str], example: str) -> dict[str, float]:
    numbers = {}
    for word, _, text in (pair.partition("=") for pair in pairs):
        if (number := number_in(text)) is None or word.strip() in numbers:
            raise refuse(option, ",".join(pairs), f"must be like {example}, with each name once")
        numbers[word.strip()] = number
    return numbers
