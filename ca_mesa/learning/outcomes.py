"""What is measured in a round of a learning model."""

from ca_mesa.records import Measure, history_columns, run_columns


class Outcomes:
    """An action's share is its mean chance of being played in the next round."""

    _record: tuple[int | float | bool, ...]

    round = Measure(int, "Rounds finished")
    mean_payoff = Measure(float, "This round's mean payoff")
    total_payoff = Measure(float, "`mean_payoff` summed over the rounds so far")
    first_share = Measure(float, "The share of the game's first action")
    top_action = Measure(int, "The number of the action with the largest share (the row player's)")
    top_share = Measure(float, "That action's share")
    share_efficient = Measure(
        float, "The chance that a meeting has the highest total payoff, or a choice is the best"
    )
    efficient = Measure(bool, "`share_efficient` is over a half")
    settled_at = Measure(float, "The first round after which an action's share was 99%, or NaN")
    total_expected_search_cost = Measure(
        float, "Among alternatives, the mean rounds spent off the best, as in the herding model"
    )


RUN_COLUMNS = run_columns(Outcomes)
HISTORY_COLUMNS = history_columns(Outcomes) | {"shares": list}
