"""``ca-mesa game``: analyse games, and try every rule on them."""

from pathlib import Path

import click

from ca_mesa.cli.options import OutputFile
from ca_mesa.learning.choices import as_game
from ca_mesa.learning.games import GAMES
from ca_mesa.tables import save_table


@click.command(epilog=f"The games with a name: {', '.join(GAMES)}.")
@click.argument("games", nargs=-1)
@click.option("--rules", is_flag=True, help="Show how often each rule ends up efficient.")
@click.option("--replicates", default=50, show_default=True)
@click.option("--max-rounds", default=1000, show_default=True)
@click.option("--csv", type=OutputFile(".csv"), help="Save that table, with intervals.")
def game(games: tuple[str, ...], rules: bool, csv: Path | None, **effort: int) -> None:
    """Show equilibria and tipping points. A game is a name, a file, or like [[3,0],[2,2]]."""
    chosen = [as_game(one) for one in games or GAMES]

    from ca_mesa.learning.analysis import analyse

    for one in chosen:
        click.echo(f"{one.name}\n  " + str(analyse(one)).replace("\n", "\n  "))
    if rules or csv:
        from ca_mesa.studies.rule_table import as_text, compare_rules

        table = compare_rules(chosen, **effort)  # type: ignore[arg-type]
        click.echo(f"\n{as_text(table)}")
        if csv:
            save_table(table, csv)
