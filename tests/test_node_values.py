"""Values that come with names are matched by name, and a network's numbers cannot go wrong."""

import copy
import dataclasses
import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from ca_mesa import ParameterError, learn, simulate
from ca_mesa.networks.generators import random_regular
from ca_mesa.networks.network import Links, Network

FRIENDS = nx.Graph([("cy", "ann"), ("ann", "bo")])
TRUST = {"ann": 0.1, "bo": 0.2, "cy": 0.3}


@pytest.mark.parametrize("kind", [dict, pd.Series])
@pytest.mark.parametrize(
    ("name", "rationality"),
    [
        ("epsilon", "common"),
        ("epsilon0", "custom"),
        ("epsilon1", "custom"),
        ("head_start", "optimal"),
    ],
)
def test_a_value_per_chooser_is_matched_by_node(kind, name, rationality):
    run = simulate(network=FRIENDS, rationality=rationality, max_rounds=1, **{name: kind(TRUST)})
    assert getattr(run.parameters, name) == (0.3, 0.1, 0.2)
    table = run.chooser_table(team=kind(TRUST | {"absent": 9}))
    assert dict(zip(table["node"], table["team"], strict=True)) == TRUST


def test_numbers_name_nodes_whether_they_are_text_or_not():
    values = pd.Series([0.1, 0.2, 0.3], [2, 0, 1])
    for shape, expected in [
        ({"n_choosers": 3, "k": 2}, (0.2, 0.3, 0.1)),
        ({"network": nx.path_graph(["1", "2", "0"])}, (0.3, 0.1, 0.2)),
    ]:
        assert simulate(head_start=values, max_rounds=1, **shape).parameters.head_start == expected


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        (pd.Series([0.1, 0.2, 0.3]), "no value for the node 'cy'.*give a list"),
        (TRUST | {"di": 0.1}, "'di', which is no node"),
        (pd.Series([0.1] * 4, ["ann", "bo", "cy", "bo"]), "two values for the node 'bo'"),
    ],
)
def test_names_that_do_not_fit_are_refused(values, reason):
    with pytest.raises(ParameterError, match=reason):
        simulate(network=FRIENDS, head_start=values)


def test_first_chances_are_matched_by_action():
    for start in (pd.Series({"guzzler": 0.2, "economy": 0.8}), pd.Series([0.8, 0.2])):
        assert learn(start=start, max_rounds=1).parameters.start == (0.8, 0.2)


@pytest.mark.parametrize(
    "through", [copy.copy, copy.deepcopy, lambda n: pickle.loads(pickle.dumps(n))]
)
def test_a_networks_arrays_cannot_be_written(through):
    for network in (random_regular(6, 2, 1), Network.from_networkx(nx.DiGraph(FRIENDS))):
        same = through(network)
        assert (same.watched is same.watchers) == (network.watched is network.watchers)
        for array in (same.watched.starts, same.watched.nodes, same.watchers.of(0)):
            with pytest.raises(ValueError, match="read-only"):
                array[0] = 10**9
            with pytest.raises(ValueError, match="WRITEABLE"):
                array.flags.writeable = True


def test_a_network_keeps_nothing_that_its_maker_could_change():
    labels, nodes = ["a", "b"], np.array([1, 0], np.uint32)
    links = Links(np.arange(3), nodes)
    networks = Network(labels, links, links), Network.from_edges(labels, [(0, 1)], False)
    labels.append("c")
    nodes[0] = 10**9
    assert [(len(n), n.watched.nodes.tolist()) for n in networks] == [(2, [1, 0])] * 2


@pytest.mark.parametrize(
    ("build", "reason"),
    [
        (lambda: Links([0, 1, 2], [1, 2]), "nodes=.*from 0 to 1"),
        (lambda: Links([0, 1, 2], [1, -1]), "nodes=.*from 0 to 1"),
        (lambda: Links([0, 1, 2], [1, 0.5]), "whole numbers"),
        (lambda: Links([0, 1, 9], [1, 0]), "must rise"),
        (lambda: Links([0, 2, 1, 2], [1, 0]), "must rise"),
        (lambda: Links([], []), "must rise"),
        (lambda: Network("ab", *[Links([0, 1, 1], [1])] * 2), "turned round"),
        (lambda: Network("ab", *[Links([0, 2, 4], [1, 1, 0, 0])] * 2), "no repeats"),
        (lambda: dataclasses.replace(random_regular(6, 2, 1), labels=range(99)), "each of 99"),
        (lambda: Network.from_edges("ab", [(0, 2)], True), "edges=.*from 0 to 1"),
        (lambda: Network.from_edges("ab", [(-1, 0)], False), "edges=.*from 0 to 1"),
    ],
)
def test_a_network_cannot_be_built_wrong(build, reason):
    with pytest.raises(ParameterError, match=reason):
        build()
