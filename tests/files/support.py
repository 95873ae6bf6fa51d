from ca_mesa import Doubt
from ca_mesa.networks.files import parse_network


def read(content, name="a.csv", **options):
    return parse_network(name, content.encode() if type(content) is str else content, **options)


def links(network):
    """Every one-way link, by the nodes' names as text."""
    names = list(map(str, network.labels))
    return {(u, names[j]) for i, u in enumerate(names) for j in network.watched.of(i)}


def drawn(text):
    """The nodes and links of "a>b b-c d": a watches b, b and c each other, and d nobody."""
    nodes, pairs = set(), set()
    for item in text.split():
        ends = tuple(item.replace("_", " ").replace(">", "-").split("-"))
        nodes.update(ends)
        pairs.update([ends] * (">" in item) + [ends, ends[::-1]] * ("-" in item))
    return nodes, pairs


def shape(network):
    return set(map(str, network.labels)), links(network)


def answered(reader, answers):
    """Read, giving each answer only once a Doubt has asked for it and offered it."""
    given = {}
    while True:
        try:
            result = reader(**given)
        except Doubt as doubt:
            asked = doubt
        else:
            assert given == answers, "not every doubt was raised"
            return result
        assert asked.option not in given, str(asked)
        assert answers.get(asked.option) in asked.values, str(asked)
        given[asked.option] = answers[asked.option]
