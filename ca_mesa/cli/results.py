"""``ca-mesa summary``, ``export`` and ``replay``: use a sweep's results."""

from pathlib import Path
from typing import Any

import click

from ca_mesa.cli.app import serve, server_options
from ca_mesa.cli.options import PICTURE, Folder, OutputFile, listed
from ca_mesa.saving import write_whole

_folder = click.argument("folder", type=Folder(exists=True))


@click.command()
@_folder
@click.option("--by", multiple=True, callback=listed, help="Default: the parameters that vary.")
@click.option("--outcome", multiple=True, callback=listed, help="Default: the main ones.")
@click.option("--confidence", default=0.95, show_default=True)
@click.option("--csv", type=OutputFile(".csv"), help="Save the table.")
@click.option("--plot", type=PICTURE, help="Save a plot against the first --by.")
def summary(
    folder: Path,
    by: list[str],
    outcome: list[str],
    confidence: float,
    csv: Path | None,
    plot: Path | None,
) -> None:
    """Show a sweep's means with confidence intervals. Names may be listed with commas."""
    from ca_mesa.domains import as_name
    from ca_mesa.experiments.results import Results
    from ca_mesa.experiments.summaries import columns_for, main_outcomes, summarise
    from ca_mesa.tables import save_table

    results = Results(folder)
    design, columns = results.design, results.columns
    by, outcome = ([n if n in columns else as_name(n) for n in names] for names in (by, outcome))
    by = by or [*design["grid"], *dict.fromkeys(name for case in design["cases"] for name in case)]
    outcome = outcome or main_outcomes(columns)
    runs = results.read(list(dict.fromkeys([*by, *columns_for(outcome, columns)])))
    _echo_if_unfinished(results)
    table = summarise(runs, by, outcome, confidence)
    click.echo(table.to_string(index=False, float_format="{:.4g}".format, max_rows=400))
    if csv:
        save_table(table, csv)
    if plot:
        from ca_mesa.figures.summary import plot_summary

        write_whole(plot, plot_summary(table).savefig)


@click.command()
@_folder
@click.argument("file", type=OutputFile(".csv"), required=False)
@click.option("--histories", type=OutputFile(".csv"), help="Save a row per run and round.")
def export(folder: Path, file: Path | None, histories: Path | None) -> None:
    """Save a sweep's runs in FILE as CSV, for R or a spreadsheet.

    Runs and histories join on cell and replicate.
    """
    if not file and not histories:
        raise click.UsageError("name a file for the runs, or give --histories, or both")

    from ca_mesa.experiments.results import Results

    results = Results(folder)
    results.export(file, histories)
    _echo_if_unfinished(results)
    if results.design["history"] and not histories:
        click.echo("This sweep also has histories, which --histories FILE saves.", err=True)


@click.command()
@_folder
@click.argument("row", type=int)
@click.option("--app", "in_app", is_flag=True, help="Open the run in the app.")
@server_options
def replay(folder: Path, row: int, in_app: bool, **server: Any) -> None:
    """Make one of a sweep's runs again. Rows count from 0, as in pandas.

    If the run had a class of its author's own, this runs the copy in the folder's code/.
    """
    from ca_mesa.experiments.results import Results

    results = Results(folder)
    settings = results.parameters(row)
    if in_app:
        from ca_mesa.ui.pages import address_of

        serve(address_of(results.model.parameters.checked(**settings)), **server)
    else:
        click.echo(results.model.simulate(**settings).summary())


def _echo_if_unfinished(results: Any) -> None:
    if (n_saved := results.n_saved) < (n_runs := results.manifest["n_runs"]):
        click.echo(f"Only {n_saved:,} of {n_runs:,} runs are done.", err=True)
