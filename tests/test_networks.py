import collections
import copy

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from ca_mesa import CumulativeAdvantage, simulate
from ca_mesa.networks.generators import random_regular
from tests.support import assert_same_run


@settings(max_examples=300)
@given(st.data())
def test_connected_simple_and_regular(data):
    n = data.draw(st.integers(3, 40))
    k = data.draw(st.sampled_from([k for k in range(2, n) if n * k % 2 == 0]))
    network = random_regular(n, k, data.draw(st.integers(0, 2**63 - 1)))
    graph = network.to_networkx()
    assert nx.is_connected(graph)
    assert nx.number_of_selfloops(graph) == 0
    assert all(sorted(network.watched.of(i)) == sorted(graph[i]) for i in range(n))
    assert {degree for _, degree in graph.degree} == {k}


def test_disconnected_draws_are_rejected():
    """About one 3-regular graph on 8 nodes in 550 is two separate cliques."""
    assert all(nx.is_connected(random_regular(8, 3, seed).to_networkx()) for seed in range(3000))


def test_a_graph_built_over_several_calls():
    rows = random_regular(60_000, 40, 1).watched.nodes.reshape(-1, 40).astype(np.int64)
    own = np.arange(60_000)[:, None]
    forward, backward = (np.sort(codes.ravel()) for codes in (own << 20 | rows, rows << 20 | own))
    assert (rows != own).all()
    assert (np.diff(forward) > 0).all()
    np.testing.assert_array_equal(forward, backward)


@pytest.mark.parametrize(("n", "k"), [(12, 2), (12, 3), (12, 8)])
def test_every_edge_is_equally_likely(n, k):
    graphs = (random_regular(n, k, seed).to_networkx() for seed in range(1500))
    counts = collections.Counter(frozenset(edge) for graph in graphs for edge in graph.edges)
    assert len(counts) == n * (n - 1) // 2
    share = k / (n - 1)
    assert min(stats.binomtest(c, 1500, share).pvalue for c in counts.values()) > 0.001 / len(
        counts
    )


@pytest.mark.parametrize(("n", "k"), [(40, 4), (40, 12), (20, 12)])
def test_the_structure_is_like_networkxs(n, k):
    def triangles_and_second_eigenvalue(graph):
        spectrum = np.linalg.eigvalsh(nx.to_numpy_array(graph))
        return round((spectrum**3).sum() / 6), spectrum[-2]

    def networkxs(seed):  # its pairing is biased on dense graphs, as ours would be
        if 2 * k < n:
            return nx.random_regular_graph(k, n, seed)
        return nx.complement(nx.random_regular_graph(n - 1 - k, n, seed))

    ours = [
        triangles_and_second_eigenvalue(random_regular(n, k, s).to_networkx()) for s in range(400)
    ]
    theirs = [triangles_and_second_eigenvalue(networkxs(seed)) for seed in range(400)]
    assert stats.mannwhitneyu(ours, theirs).pvalue.min() > 0.001


def test_a_users_graph_is_left_unchanged_and_keeps_its_labels():
    graph = nx.les_miserables_graph()
    graph.add_node(("a", 1), agent="mine")
    before = copy.deepcopy(nx.node_link_data(graph, edges="edges"))
    one, other = (CumulativeAdvantage(network=graph, max_rounds=20, run_seed=1) for _ in range(2))
    one.run_model()
    assert one.grid is not other.grid
    assert nx.node_link_data(graph, edges="edges") == before
    assert one.agents.get("pos") == list(graph)
    for chooser in one.agents:
        assert set(one.grid.get_neighbors(chooser.pos)) == set(chooser.neighbours)
        assert {other.pos for other in chooser.neighbours} == set(graph[chooser.pos])


def test_changing_the_graph_later_does_not_change_the_run():
    graph = nx.karate_club_graph()
    model = CumulativeAdvantage(network=graph, max_rounds=20, run_seed=1)
    graph.clear()
    model.run_model()
    model.rewind(10)
    model.run_model()
    assert_same_run(model, simulate(network=nx.karate_club_graph(), max_rounds=20, run_seed=1))


def test_loops_repeats_and_weights_count_for_nothing():
    messy = nx.MultiGraph(nx.wheel_graph(9))
    messy.add_edges_from([(0, 0), (0, 1), (2, 1)], weight=7)
    runs = (simulate(network=g, max_rounds=50, run_seed=1) for g in (messy, nx.wheel_graph(9)))
    assert_same_run(*runs)


def test_the_generated_graph_given_back_is_the_same_run():
    model = CumulativeAdvantage(run_seed=3)
    assert_same_run(simulate(network=model.grid.G, run_seed=3), simulate(run_seed=3))
