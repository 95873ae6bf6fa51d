import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ca_mesa import CumulativeAdvantage, ParameterError
from ca_mesa.herding.parameters import Parameters
from ca_mesa.networks.choice import NAMES
from ca_mesa.networks.generators import network_for


def graph(seed=1, **shape):
    p = Parameters.checked(run_seed=seed, **shape)
    network = network_for(p, p.n_choosers, seed)
    made = network.to_networkx()
    assert 2 * made.number_of_edges() == network.n_links == p.n_links(p.n_choosers)
    assert not nx.number_of_selfloops(made)
    return made


@given(
    st.sampled_from(NAMES[:-1]),
    st.integers(1, 40),
    st.integers(0, 12),
    st.floats(0, 1),
    st.integers(0, 999),
)
def test_a_setting_is_refused_or_gives_a_simple_graph_of_that_degree(name, n, k, rewiring, seed):
    more = {
        "small_world": {"rewiring": rewiring},
        "communities": {"rewiring": rewiring, "n_communities": 2},
    }
    try:
        made = graph(seed, network=name, n_choosers=n, k=k, **more.get(name, {}))
    except ParameterError:
        return
    assert name == "scale_free" or {degree for _, degree in made.degree} == {k}
    assert name == "communities" or k == 0 or nx.is_connected(made)


def test_the_ring_and_the_complete_graph_are_networkxs():
    assert nx.utils.edges_equal(
        graph(network="ring").edges, nx.watts_strogatz_graph(400, 8, 0).edges
    )
    assert nx.utils.edges_equal(
        graph(network="complete", n_choosers=9).edges, nx.complete_graph(9).edges
    )


@pytest.mark.parametrize("rewiring", [0.05, 0.3, 1])
def test_rewiring_lowers_clustering_as_in_watts_and_strogatz(rewiring):
    ours = [
        nx.transitivity(graph(seed, network="small_world", rewiring=rewiring)) for seed in range(5)
    ]
    theirs = [nx.transitivity(nx.watts_strogatz_graph(400, 8, rewiring, seed)) for seed in range(5)]
    assert np.mean(ours) == pytest.approx(np.mean(theirs), abs=0.03)


def test_communities_can_be_found_again():
    found = nx.community.louvain_communities(graph(network="communities"), seed=1)
    assert sorted(map(sorted, found)) == np.arange(400).reshape(5, 80).tolist()


def test_hubs_are_as_large_as_networkxs():
    def spread(graphs):
        return np.mean([np.std([degree for _, degree in one.degree]) for one in graphs])

    ours = (graph(seed, network="scale_free") for seed in range(20))
    theirs = (nx.barabasi_albert_graph(400, 4, seed, nx.complete_graph(9)) for seed in range(20))
    assert spread(ours) == pytest.approx(spread(theirs), rel=0.05)


@pytest.mark.parametrize("n", [1, 2, 3])
def test_the_smallest_complete_graphs(n):
    assert graph(network="complete", n_choosers=n).number_of_edges() == n * (n - 1) // 2


def test_a_directed_edge_is_who_watches_whom():
    fan, star = CumulativeAdvantage(network=nx.DiGraph([("fan", "star")])).choosers
    assert (fan.neighbours, star.neighbours) == ([star], [])
