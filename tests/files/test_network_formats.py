import pytest

from ca_mesa import ParameterError
from tests.files.support import answered, drawn, read, shape

NODES = '<node id="a"/><node id="b"/><node id="c"/>'
TWO_PAJEK = "*Network one\n*Vertices 2\n*Arcs\n1 2\n*Network two\n*Vertices 3\n*Edges\n2 3"


def graphml(*graphs):
    return f'<graphml xmlns="http://graphml.graphdrawing.org/xmlns">{"".join(graphs)}</graphml>'


def gexf(edges, default="undirected"):
    return (
        '<?xml version="1.0"?>\n<gexf xmlns="http://gexf.net/1.3" version="1.3">'
        f'<graph defaultedgetype="{default}"><nodes>{NODES}</nodes><edges>{edges}</edges></graph>'
        "</gexf>"
    )


@pytest.mark.parametrize(
    ("text", "graph"),
    [
        (
            graphml(
                '<graph edgedefault="undirected"><node id="a"/><node id="team">'
                '<graph edgedefault="directed"><node id="b"/><node id="c"/><node id="d"/>'
                '<edge source="b" target="c"/></graph></node><edge source="a" target="b"/></graph>'
            ),
            "a-b b>c d team",
        ),
        (
            f'<graphml><graph edgedefault="directed">{NODES}<edge source="a" target="b"/>'
            '<edge source="b" target="c" directed="false"/></graph></graphml>',
            "a>b b-c",
        ),
        (gexf('<edge source="a" target="b"/>', "directed"), "a>b c"),
        (gexf('<edge source="a" target="b"/><edge source="c" target="b" type="directed"/>'), "a-b c>b"),
        (
            'Creator "igraph"\nVersion 1\ngraph\n[\n directed 1 node [ id 0 name "Zoë" ] '
            'node [ id 1 name "Bo" ] edge [ source 1 target 0 ] edge [ source 1 target 0 ] ]',
            "Bo>Zoë",
        ),
        ('% note\n*Vertices 3\n1 "O\'Neil Jr" 0.1 0.2\n3 c\n*Arcs\n1 2 1 c Blue\n*Edges\n2 3', "O'Neil_Jr>2 2-c"),
        ('*vertices 3\n1 "a"\n2 "a"\n3 "b"\n*Arcs\n*Edgeslist\n1 2 3', "1-2 1-3"),
        ("*Vertices 3\n*Matrix\n0 1 0\n1 0 1\n0 0 0", "1-2 2>3"),
        ("*Vertices 3 1\n*Matrix\n1 1", "1-2 1-3"),
        ("*Network n\n*Vertices 2\n*Arcs\n1 2\n*Partition p\n*Vertices 2\n1\n2", "1>2"),
        ("%MatrixMarket matrix coordinate pattern symmetric \n4 4 2\n2 1\n3 2", "1-2 2-3 4"),
        ("%%MatrixMarket matrix coordinate real general\n1 2 1\n1 2 .5\n", "row_1-column_2 column_1"),
        ("DL\nN=3\nFORMAT = FULLMATRIX\nDATA:\n0 1 0\n1 0 1\n0 1 0", "1-2 2-3"),
        ('dl n=3, format=lowerhalf diagonal absent\nlabels:\n"a b",c,d\ndata:\n1\n0 1', "a_b-c c-d"),
        ("dl n=3 format=edgelist1\nlabels embedded\ndata:\na b\nb A\nb c 2", "a-b b>c"),
        ("dl n=3 format=nodelist1\nlabels:\na b c\ndata:\n1 2 3\n2 1", "a-b a>c"),
        ("dl n=2 format=fullmatrix labels embedded\ndata:\na b\na 0 1\nb 1 0", "a-b"),
        ("DL\nNR=1, NC=2\nROW LABELS:\nann\nCOLUMN LABELS:\ne1\ne2\nDATA:\n0 1", "ann-e2 e1"),
    ],
)  # fmt: skip
def test_a_format_is_known_by_its_text_and_read_whole(text, graph):
    assert shape(read(text, "download.txt")) == drawn(graph)


@pytest.mark.parametrize(
    ("text", "answers", "graph"),
    [
        (TWO_PAJEK, {"part": "one"}, "1>2"),
        (TWO_PAJEK, {"part": "two"}, "1 2-3"),
        ('*Vertices 2\n*Arcs :1 "likes"\n1 2\n*Arcs :2 "fears"\n2 1', {"part": "fears"}, "2>1"),
        ("*Vertices 3\n*Arcs\n1 2 1\n2 3 -1", {"least_weight": "1"}, "1>2 3"),
        (graphml('<graph><node id="z"/></graph>', f"<graph>{NODES}</graph>"), {"part": "2"}, "a b c"),
        (gexf('<edge source="a" target="b" weight="0"/>'), {"least_weight": "0"}, "a-b c"),
        ("DL N=2 NM=2\nLEVEL LABELS:\nkin\nwork\nDATA:\n0 0\n0 0\n0 1\n1 0", {"part": "work"}, "1-2"),
    ],
)  # fmt: skip
def test_a_doubt_offers_the_answer_that_settles_it(text, answers, graph):
    assert shape(answered(lambda **given: read(text, **given), answers)) == drawn(graph)


@pytest.mark.parametrize(
    "text",
    [
        graphml(f'<graph edgedefault="undirected">{NODES}<edge source="c" target="a"/></graph>'),
        'graph [ node [ id 1 label "a" ] node [ id 2 label "b" ] node [ id 3 label "c" ] '
        "edge [ source 3 target 1 ] ]",
        "*Vertices 3\n1 a\n2 b\n3 c\n*Edges\n3 1",
    ],
)
def test_the_order_of_nodes_never_gives_a_direction(text):
    assert shape(read(text, direction="one_way")) == drawn("a-c b")


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("a.graphml", "<graphml", "cannot be read as GraphML"),
        ("a.graphml", graphml("<graph><hyperedge/></graph>"), "hyperedges"),
        ("a.gml", "graph [ node [", "cannot be read as GML"),
        ("a.gml", "graph [ node 5 ]", "cannot be read as GML"),
        ("a.net", "*Vertices 999999999999", "over the limit"),
        ("a.net", "*Vertices 2\n*Edges\n1 3", "line 3: '3' is none of the 2 vertices"),
        ("a.net", "*Vertices 2\n*Edges\n1", "line 3: a link needs two"),
        ("a.mtx", "%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2", "Matrix Market"),
        ("a.dl", "dl n=2\ndata:\n0 1 1", "3 values, and should have 4"),
        ("a.xlsx", "PK\x03\x04 damaged", "cannot be read"),
        ("a.txt", '{"nodes": [], "links": []}', "JSON file.*networkx.node_link_graph"),
        ("a.txt", "digraph G {\na -> b\n}", "Graphviz.*gv2gml"),
        ("a.RData", "RDX3", "R data file.*write.csv"),
        ("a.##h", "\0", "UCINET.*export it as DL"),
    ],
)
def test_a_damaged_or_foreign_file_is_named(name, text, reason):
    with pytest.raises(ParameterError, match=reason):
        read(text, name)


def test_an_option_for_tables_is_refused():
    with pytest.raises(ParameterError, match="Pajek format, so columns does not apply"):
        read(TWO_PAJEK, columns="1,2")
