"""Be a chooser: a room of one, with the settings that its address gives."""

from collections.abc import Mapping

from ca_mesa.domains import Whole, refuse
from ca_mesa.herding.parameters import Parameters
from ca_mesa.parameters import SEED, declarations
from ca_mesa.rooms.limits import MAX_NEIGHBOURS
from ca_mesa.rooms.settings import Game, Treatment

_USUAL_SEATS = "24"
_COMPLETE = Whole(3, MAX_NEIGHBOURS + 1)  # the sizes at which all can watch all
_NO_EFFECT = {"certainty"}  # a game lasts for all its rounds


def solo_game(query: Mapping[str, str]) -> tuple[Game, int | None]:
    """The game and the public seed that a link's ``query`` asks for.

    Names that are no setting, such as a mail program adds, are passed over.

    >>> game, seed = solo_game({"k": "0", "run_seed": "7"})
    >>> game.worlds[0].k, seed
    (0, 7)
    """
    world = {name: text for name, text in query.items() if name in declarations(Treatment)}
    shared = {name: text for name, text in query.items() if name in declarations(Game)}
    shared.setdefault("seats", query.get("n_choosers", _USUAL_SEATS))
    known = {*world, *shared, *_NO_EFFECT, "n_choosers", "run_seed"} - {"seconds"}
    for name in query.keys() & {*declarations(Parameters), "seconds"} - known:
        raise refuse(name, query[name], "cannot be used in Be a chooser")
    if world.get("network") == "complete":
        seats = _COMPLETE.clean("n_choosers", _COMPLETE.parse(shared["seats"]))
        world |= {"network": "regular", "k": str(seats - 1)}
    if shared.get("rationality") in ("common", "private"):
        shared.setdefault("epsilon", "0.5")
    seed = SEED.clean("run_seed", SEED.parse(query["run_seed"])) if "run_seed" in query else None
    return Game.checked(worlds=[world], **{"title": "Be a chooser"} | shared), seed
