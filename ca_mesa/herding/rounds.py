"""A round: the five stages, and what happens to everyone at once between them."""

from ca_mesa.compiled.kernels import inlined, kernel, long_kernel
from ca_mesa.herding import beliefs, interventions, measures, news, stages, trust
from ca_mesa.herding.state import CHOOSE, State


@long_kernel
def play(s: State, most_rounds: int, measured: bool, with_confidence: bool) -> int:
    """Play rounds until the run ends, or ``most_rounds`` of them. Returns how many."""
    played = 0
    while played < most_rounds and not s.finished:
        act(s)
        _observe(s)
        if measured:
            measures.measure(s, played, with_confidence)
        played += 1
    return played


@kernel
def act(s: State) -> None:
    """Steps 1 to 4."""
    begin(s)
    stages.choose(s, 0, s.n_choosers)
    stages.experience(s, 0, s.n_choosers)
    stages.reinforce(s, 0, s.n_choosers)
    stages.rechoose(s, 0, s.n_choosers)
    reveal(s)


@inlined
def _observe(s: State) -> None:
    stages.observe(s, 0, s.n_choosers)
    finish(s)


@kernel
def observe_with(s: State, epsilon0: float) -> None:
    """The rest of the round, with an e0 that was chosen after seeing who stayed."""
    trust.share_epsilon0(s, epsilon0)
    _observe(s)


@kernel
def begin(s: State) -> None:
    interventions.change_quality_if_due(s)


@kernel
def reveal(s: State) -> None:
    """Between steps 4 and 5: set e0, and show who stays and who leaves."""
    measures.tally_experiences(s)
    trust.update_shared_epsilon0(s)
    news.show_moves(s)
    news.show_leaves(s)


@kernel
def finish(s: State) -> None:
    """After step 5: find everyone's favourite for the next round, and test for the stop."""
    s.round += 1
    news.empty_inboxes(s)
    beliefs.update_favourites(s, 0, s.n_choosers, stages.draws_for(s, CHOOSE))
    measures.tally_herding(s)
    s.converged = s.stops_when_sure and measures.everyone_is_sure(s)
    s.finished = s.converged or s.round >= s.max_rounds
