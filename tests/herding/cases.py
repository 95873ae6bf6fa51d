"""Hypothesis strategies for small runs of every kind."""

import networkx as nx
from hypothesis import strategies as st

seeds = st.integers(0, 2**63 - 1)


def hundredths(least, most):
    return st.integers(least, most).map(lambda n: n / 100)


@st.composite
def networks(draw, n):
    if draw(st.booleans()):
        degrees = [k for k in range(n) if k != 1 and n * k % 2 == 0]
        return {"n_choosers": n, "k": draw(st.sampled_from(degrees[::-1]))}
    graph = nx.gnp_random_graph(
        n, draw(hundredths(20, 90)), seed=draw(st.integers(0, 999)), directed=draw(st.booleans())
    )
    return {"network": nx.relabel_nodes(graph, lambda i: f"node {(7 * i + 3) % 101}")}


@st.composite
def scenarios(draw, n):
    def one_or_each(values):
        return draw(values | st.lists(values, min_size=n, max_size=n))

    rationality = draw(st.sampled_from(["optimal", "common", "private", "custom", "custom"]))
    if rationality == "optimal":
        return {}
    if rationality != "custom":
        epsilon = one_or_each(hundredths(0, 99 if rationality == "common" else 50))
        return {"rationality": rationality, "epsilon": epsilon}
    epsilon0 = one_or_each(st.none() | hundredths(0, 100))
    custom = {"epsilon0": epsilon0, "epsilon1": one_or_each(hundredths(0, 99))}
    if epsilon0 is None or (isinstance(epsilon0, list) and None in epsilon0):
        trajectories = st.lists(hundredths(0, 100), min_size=1, max_size=8)
        custom["epsilon0_trajectory"] = draw(st.none() | trajectories)
    return {"rationality": "custom", **custom}


@st.composite
def small_runs(draw, most_choosers=9, most_rounds=25):
    n = draw(st.sampled_from(range(most_choosers, 0, -1)))
    n_objects, low = draw(st.integers(2, 6)), draw(st.integers(15, 80))
    return {
        **draw(networks(n)),
        **draw(scenarios(n)),
        "n_objects": n_objects,
        "n_high": draw(st.integers(1, n_objects - 1)),
        "p_low": low / 100,
        "p_high": draw(hundredths(low + 1, 90)),
        "certainty": draw(st.sampled_from([0.99, None, 0.9173])),
        "max_rounds": draw(st.sampled_from(range(most_rounds, 0, -1))),
        "run_seed": draw(seeds),
    }
