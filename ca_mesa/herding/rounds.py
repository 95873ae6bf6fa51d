"""A round: the order of the five stages, and what happens to everyone at once between them."""

from ca_mesa.compiled.kernels import kernel
from ca_mesa.compiled.loops import span
from ca_mesa.engine import Round, Stage
from ca_mesa.herding import confidence, interventions, measures, stages, world
from ca_mesa.herding.bayesian import news, store, trust
from ca_mesa.herding.state import State
from ca_mesa.herding.world import CHOOSE


@kernel
def begin(s: State) -> None:
    interventions.change_quality_if_due(s)
    if s.has_own_rules:  # until the stock step 1 says otherwise
        for i in span(0, s.n_choosers):
            s.by_own_rule[i] = True


@kernel
def count_choices(s: State) -> None:
    if s.has_own_rules:
        world.publish_choices(s)
        for i in span(0, s.n_choosers):  # so that a rule that sets nothing has no success
            s.success[i] = False


@kernel
def presume_stays(s: State) -> None:
    if s.has_own_rules:
        for i in span(0, s.n_choosers):
            s.stayed[i] = True


@kernel
def reveal(s: State) -> None:
    """Between steps 4 and 5: set e0, and show who stays and who leaves."""
    measures.tally_experiences(s)
    if s.uses_trust:
        trust.update_shared_epsilon0(s, s.false_stay_rate)
    if s.has_store:
        news.show_moves(s)
        news.show_leaves(s)


@kernel
def finish(s: State) -> None:
    """After step 5: find the favourites for the next round, and test for the stop."""
    s.round += 1
    if s.has_store:
        news.empty_inboxes(s)
        store.update_favourites(s, 0, s.n_choosers, world.draws_for(s, CHOOSE))
    measures.tally_shares(s)
    s.stopped = s.stops_when_sure and confidence.everyone_is_sure(s)


ROUND = Round(
    stages=(
        Stage(stages.choose, before=begin),
        Stage(stages.experience, before=count_choices),
        Stage(stages.reinforce),
        Stage(stages.rechoose, before=presume_stays),
        Stage(stages.observe, before=reveal),
    ),
    finish=finish,
    measure=measures.measure,
)
