"""All that a fit knows of its data: the choices, who made them, and what those people saw."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ca_mesa.fitting.choices import Choices
from ca_mesa.fitting.seen import Seen


@dataclass(frozen=True)
class Sample:
    """A choice that is not ``scored`` was made for its person, who still learns from it.

    ``told`` has what each spell's person was told of the objects, such as ``p_high``.
    """

    choices: Choices
    scored: NDArray[np.bool_]
    spell_rooms: NDArray[np.int64]
    seen: Seen | None
    told: Mapping[str, NDArray[np.float64]]
    description: str

    @property
    def n_people(self) -> int:
        return int(self.choices.spell_subjects.max()) + 1

    @property
    def n_rooms(self) -> int:
        return int(self.spell_rooms.max()) + 1

    def per_spell(self, counted: NDArray[np.bool_] | bool = True) -> NDArray[np.int64]:
        """How many of each spell's scored choices are among those counted."""
        starts = self.choices.spell_starts[:-1]
        return np.add.reduceat(self.scored & counted, starts, dtype=np.int64)
