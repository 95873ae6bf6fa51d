"""``ca-mesa run``, ``learn`` and ``spread``: one run of a model."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from ca_mesa.cli.options import (
    PICTURE,
    TABLE,
    echo_notes,
    flag_of,
    option_for,
    parameter_options,
    parsed_with_reading,
)
from ca_mesa.experiments.models import CONTAGION, HERDING, LEARNING, Model
from ca_mesa.networks.options import Reading
from ca_mesa.parameters import declarations
from ca_mesa.saving import write_whole
from ca_mesa.tables import save_table

_ANY_OPTIONS: dict[str, Any] = {
    "ignore_unknown_options": True,
    "allow_extra_args": True,
    "help_option_names": [],
}


class _WithChooserOptions(click.Command):
    """Takes the parameters of its ``--chooser-class`` as options, and lists them in its help."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        finder = click.Command(None, params=[click.Option(["--chooser-class"])])
        found = finder.make_context(None, [*args], resilient_parsing=True, **_ANY_OPTIONS).params
        stock = declarations(HERDING.parameters)
        own = [d for name, d in HERDING.parameters.declared(found).items() if name not in stock]
        ctx.meta[__name__] = {f"own_{number}": declared for number, declared in enumerate(own)}
        try:
            rest = super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            if error.possibilities:
                raise
            advice = "After a --chooser-class, --help lists that class's options too."
            raise click.UsageError(f"{error.format_message()} {advice}", ctx) from None
        texts = ((declared, ctx.params.pop(key)) for key, declared in ctx.meta[__name__].items())
        ctx.params["own"] = {d.name: d.domain.parse(text) for d, text in texts if text is not None}
        return rest

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        params = super().get_params(ctx)
        taken, own = {flag for param in params for flag in param.opts}, []
        for key, declared in ctx.meta.get(__name__, {}).items():
            flag = flag_of(declared.name)
            own.append(option_for(declared, f"--chooser{flag[1:]}" if flag in taken else flag, key))
        return [*own, *params]


def _as_json(result: Any, texts: Mapping[str, str | None]) -> str:
    """A class is named by its file, as it was typed, so that the parameters repeat the run."""
    printed = json.loads(result.as_json())
    printed["parameters"] |= {name: text for name, text in texts.items() if ".py:" in (text or "")}
    return json.dumps(printed)


def _command(name: str, model: Model, help: str) -> click.Command:
    kind = _WithChooserOptions if model is HERDING else click.Command

    @parameter_options(model.parameters)
    @parameter_options(Reading)
    @click.command(name, kind, help=f"{help} A list is written with commas: 0.1,0.5,0.4")
    @click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a summary.")
    @click.option("--history", type=TABLE, help="Save a row per round, as .csv or .parquet.")
    @click.option("--plot", type=PICTURE, help="Save charts, as .png, .svg or .pdf.")
    def command(
        as_json: bool,
        history: Path | None,
        plot: Path | None,
        choosers: Path | None = None,
        own: dict[str, Any] | None = None,
        **texts: str | None,
    ) -> None:
        given = parsed_with_reading(model.parameters, texts) | (own or {})
        parameters = model.parameters.checked(**given).as_dict()
        echo_notes(parameters["network"])
        result = model.simulate(history=bool(history or plot), **parameters)
        click.echo(_as_json(result, texts) if as_json else result.summary())
        if history:
            save_table(result.history_table(), history)
        if choosers:
            save_table(result.chooser_table(), choosers)
        if plot:
            write_whole(plot, result.plot().savefig)

    return command


run = _command("run", HERDING, "Run the herding model once.")
run.params.append(click.Option(["--choosers"], type=TABLE, help="Save a row per chooser."))
learn = _command("learn", LEARNING, "Run a learning rule in a game once.")
spread = _command("spread", CONTAGION, "Run the contagion of a new strategy once.")
