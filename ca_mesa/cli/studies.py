"""``ca-mesa reproduce`` and ``study``: a ready experiment, and its report."""

from pathlib import Path
from typing import Any

import click

from ca_mesa.cli.options import work_options
from ca_mesa.studies import REPRODUCTIONS, STUDIES


def _report_command(name: str, choices: tuple[str, ...], help: str) -> click.Command:
    @click.command(name, help=help)
    @click.argument("study", type=click.Choice(choices, case_sensitive=False))
    @work_options
    @click.option("--quick", is_flag=True, help="Make a fifth of the runs.")
    @click.option("--times", default=1, help="Make this many times the runs, up to 25.")
    @click.option("--seed", default=1, show_default=True)
    def command(study: str, out: Path, **options: Any) -> None:
        from ca_mesa.studies.runner import run_study

        report = run_study(study, out, **options)
        click.echo(f"{report.tally}. Open {out / 'index.html'}")

    return command


reproduce = _report_command(
    "reproduce",
    REPRODUCTIONS,
    "Check a source claim by claim, and draw its figures. "
    "rounding runs the paper's equations on plain probabilities, beside ours.",
)
study = _report_command(
    "study",
    STUDIES,
    "Answer a question that the paper left open. "
    "rivals compares the library's choosers, and experiment says how many people a test needs.",
)
