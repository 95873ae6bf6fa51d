"""The herding model's settings in plain words, with presets and the app's caps."""

from ca_mesa.domains import refuse
from ca_mesa.herding.parameters import Parameters
from ca_mesa.networks.choice import NAMES
from ca_mesa.ui.controls import MAX_AGENTS, SET, UNSET, Control, steps
from ca_mesa.ui.herding.population import HerdingForm
from ca_mesa.ui.networks import DEGREES, network_controls
from ca_mesa.ui.playback import MAX_ROUNDS

_MAX_OBJECTS, _MAX_BELIEFS = 500, 250_000
_WORLD, _END, _INTERVENTIONS = "Choosers and objects", "When to stop", "Interventions"
_CUSTOM = "rationality", ("custom",)
_RATIONALITIES = {
    "optimal": "Optimal: knowing the true rate",
    "common": "Common: a fixed guess at it",
    "private": "Private: others may err both ways",
    "custom": "Custom",
}

_CONTROLS = (
    *network_controls(),
    Control("rationality", "How they read a stay", options=_RATIONALITIES),
    Control(
        "epsilon",
        "Doubt in others (ε)",
        (*steps(0, 0.95), 0.99),
        only_if=("rationality", ("common", "private")),
        start="0.5",
    ),
    Control(
        "epsilon0", "Stays after a failure (ε₀)", steps(0, 1), only_if=_CUSTOM, blank="true rate"
    ),
    Control("epsilon1", "Leaves after a success (ε₁)", steps(0, 1), only_if=_CUSTOM, blank="never"),
    Control("epsilon0_trajectory", "ε₀ by round, with commas", only_if=_CUSTOM),
    Control("run_seed", "Seed", start="1"),
    Control(
        "n_choosers",
        "Choosers (I)",
        (6, 12, 24, 50, 100, 200, 400, 1000, 2000, 4000),
        only_if=("network", NAMES),
        most=MAX_AGENTS,
        group=_WORLD,
    ),
    Control("qualities", "Each object's quality, with commas", blank="two levels", group=_WORLD),
    Control(
        "n_objects",
        "Objects (O)",
        (2, 3, 4, 6, 10, 20, 40, 100),
        only_if=("qualities", UNSET),
        most=_MAX_OBJECTS,
        group=_WORLD,
    ),
    Control(
        "n_high",
        "High-quality objects (h)",
        (1, 2, 3, 5, 10, 15),
        most=_MAX_OBJECTS - 1,
        group=_WORLD,
    ),
    Control("p_high", "Success if high (pH)", steps(0.05, 0.95), group=_WORLD),
    Control("p_low", "Success if low (pL)", steps(0.05, 0.95), group=_WORLD),
    Control(
        "certainty",
        "All are this sure (or none)",
        (0.8, 0.9, 0.95, 0.99, 0.999, "none"),
        only_if=("change_round", UNSET),
        group=_END,
    ),
    Control(
        "max_rounds", "Rounds at most", [10**n for n in range(1, 7)], most=MAX_ROUNDS, group=_END
    ),
    Control(
        "head_start",
        "Head start, in nats",
        ("none", *steps(0.1, 2, 0.1)),
        blank="off",
        group=_INTERVENTIONS,
    ),
    Control(
        "head_start_object",
        "For: low, high or a number",
        only_if=("head_start", SET),
        start="low",
        most=_MAX_OBJECTS - 1,
        group=_INTERVENTIONS,
    ),
    Control(
        "head_start_share",
        "Share who get it",
        steps(0, 1),
        only_if=("head_start", SET),
        start="1",
        group=_INTERVENTIONS,
    ),
    Control(
        "change_round",
        "Change a quality in round",
        ("none", 10, 30, 100, 300, 1000),
        most=MAX_ROUNDS,
        blank="off",
        group=_INTERVENTIONS,
    ),
    Control(
        "change_object",
        "Of: leader, low, high or a number",
        only_if=("change_round", SET),
        start="leader",
        most=_MAX_OBJECTS - 1,
        group=_INTERVENTIONS,
    ),
    Control(
        "n_deviators", "Deviators", (0, 1, 8, 40, 200, 400), most=MAX_AGENTS, group=_INTERVENTIONS
    ),
    Control(
        "deviator_k",
        "They watch",
        DEGREES,
        only_if=("n_deviators", SET),
        most=MAX_AGENTS - 1,
        blank="as others",
        group=_INTERVENTIONS,
    ),
    Control(
        "deviator_epsilon0",
        "Their ε₀",
        steps(0, 1),
        only_if=("n_deviators", SET),
        blank="as others",
        group=_INTERVENTIONS,
    ),
)


def _check_size(p: Parameters) -> None:
    if p.n_objects > (most := min(_MAX_OBJECTS, _MAX_BELIEFS // p.n_choosers)):
        name, unit = ("qualities", " numbers") if p.qualities else ("n_objects", "")
        reason = f"must be at most {most:,}{unit} for {p.n_choosers:,} choosers in the app"
        raise refuse(name, p.n_objects, reason)


FORM = HerdingForm(
    Parameters,
    _CONTROLS,
    "n_choosers",
    _check_size,
    presets={
        "The paper's setting": "",
        "Twelve choosers, to follow by eye": (
            "k=2&n_choosers=12&n_objects=4&n_high=1&p_high=0.8&p_low=0.4"
        ),
        "Learning alone": "k=0",
        "Many neighbours": "k=64",
        "Quick to trust": "k=64&rationality=common&epsilon=0.5",
        "The paper's restraint": "k=2&rationality=common&epsilon=0.95",
        "A bad object's head start": "k=32&head_start=0.3&head_start_share=0.25",
        "The leader turns bad": "k=16&change_round=300&max_rounds=100000",
        "Objects of many qualities": "qualities=0.9,0.8,0.7,0.6,0.5,0.4&chooser_class=conformist",
        "One in ten only copies": "share_of_copier=0.1&max_rounds=3000",
        "Five communities": "network=communities&rewiring=0.02&rationality=common&epsilon=0.5",
    },
)
PAIRS = {
    "Two neighbours, and 64": "k=2&right.k=64",
    "Alone, and with neighbours": "k=0&right.k=8",
    "Trusting, and doubting": "k=64&rationality=common&epsilon=0.5&right.epsilon=0.95",
    "Reasoning, and copying": "max_rounds=1000&right.chooser_class=copier",
    "A ring lattice, and a random network": "network=ring&right.network=regular",
}
