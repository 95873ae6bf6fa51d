"""A NetworkGrid that cannot drift from the network that the compiled model runs on."""

from collections.abc import Hashable
from typing import Any

import networkx as nx
from mesa.space import NetworkGrid

from ca_mesa.networks.network import Network


class FixedGrid(NetworkGrid):
    """It shows the agents in their seats. Its graph is a frozen copy."""

    def __init__(self, network: Network, agents: list[Any]) -> None:
        super().__init__(nx.freeze(network.to_networkx()))
        for agent in filter(None, agents):
            self.show(agent)

    def show(self, agent: Any) -> None:
        self.G.nodes[agent.pos]["agent"] = [agent]

    def hide(self, agent: Any) -> None:
        cell = self.G.nodes[agent.pos]
        cell["agent"] = [other for other in cell["agent"] if other is not agent]

    def place_agent(self, agent: Any, node_id: Hashable) -> None:
        if agent.pos != node_id:
            raise ValueError(f"{agent} cannot go to node {node_id!r}: the network is fixed")

    move_agent = place_agent

    def remove_agent(self, agent: Any) -> None:
        agent.remove()
