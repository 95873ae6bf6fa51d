"""What is measured in a round. A run's outcomes are the measures of its last round."""

from ca_mesa.records import Measure, history_columns, run_columns


class Outcomes:
    """Shares count a chooser on the object that it took.

    One that left the choice to its beliefs counts on its favourite after step 5, as in the paper.
    High objects are those of the best true quality, and all others are low.
    """

    round = Measure(int, "Rounds finished")
    gini = Measure(float, "Inequality among the high objects; NaN when nobody is on one")
    gini_all = Measure(float, "Inequality among all objects")
    quality_correlation = Measure(
        float, "The rank correlation of share with true quality; NaN if either is all alike"
    )
    search_cost = Measure(
        float,
        "Equation 5 on this round's successes, from best to worst quality; it can be negative",
    )
    total_search_cost = Measure(float, "`search_cost` summed over the rounds so far")
    expected_search_cost = Measure(
        float, "Mean regret in this round: 0 on the best object, and 1 on the worst"
    )
    total_expected_search_cost = Measure(float, "`expected_search_cost` summed likewise")
    share_high = Measure(float, "The share on high objects")
    top_share = Measure(float, "The share on the most popular object")
    concentration = Measure(float, "The chance that two choosers drawn at random share an object")
    local_concentration = Measure(
        float, "The share of links on which the neighbour took the watcher's object"
    )
    deviator_cost = Measure(float, "`total_expected_search_cost` of the deviators; NaN if none")
    others_cost = Measure(float, "`total_expected_search_cost` of everyone else")
    epsilon0 = Measure(float, "The e0 used in this round, as a mean; NaN if none is used")
    false_stay_rate = Measure(float, "The share of failures who stayed; NaN if nobody failed")
    mean_confidence = Measure(float, "The mean highest belief of those who have beliefs")
    sure_but_wrong = Measure(
        float, "Of those, the share on a low object with a belief of `certainty` or more"
    )
    peak_low_share = Measure(float, "The largest share that one low object has held so far")
    low_majority_rounds = Measure(int, "Rounds so far in which one low object held over half")
    all_high = Measure(bool, "Everyone is on a high object")
    all_low = Measure(bool, "Everyone is on a low object: the paper's herding")
    converged = Measure(bool, "Every highest belief has reached `certainty`")


RUN_COLUMNS = run_columns(Outcomes)
HISTORY_COLUMNS = history_columns(Outcomes) | {"shares": list}
