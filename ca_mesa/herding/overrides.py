"""The changes that a chooser's own methods may make to the state."""

from ca_mesa.compiled.kernels import kernel
from ca_mesa.herding import beliefs, stages
from ca_mesa.herding.state import CHOOSE, State


@kernel
def move_to(s: State, i: int, o: int) -> None:
    stages.move(s, i, o)


@kernel
def add_evidence(s: State, i: int, o: int, weight: int) -> None:
    beliefs.add_evidence(s, i, o, weight)
    # Step 1 trusts the favourites that it finds. Every later stage checks them again.
    beliefs.update_favourites(s, i, i + 1, stages.draws_for(s, CHOOSE))
