import bz2
import gzip
import io
import tarfile
import zipfile

import openpyxl
import pandas as pd
import pytest

from ca_mesa import ParameterError
from tests.files.support import answered, drawn, read, shape

CLASS = "Ann_Lee>Bo Bo>Zoë Zoë>Ann_Lee Zoë>Di"
RING = "from,to\n" + "".join(f"{i},{i + 1}\n" for i in range(20))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "from,to\nAnn Lee,Bo\nBo,Zoë\nZoë,Ann Lee\nZoë,Di",
        "My class;;\r\n;;\r\nFROM;To;Weight\r\nAnn Lee;Bo;1,5\r\nBo ; "
        "Zoë;2\r\nZoë;Ann Lee;1\r\nZoë;Di;1\r\n;;",
        "\tto\tfrom\n1\tBo\tAnn Lee\n2\tZoë\tBo\n3\tAnn Lee\tZoë\n4\tDi\tZoë\n",
        "sep=;\nWho;Zoë;Bo;Di;Ann Lee\nAnn Lee;;x;;-\nBo;X;-;;\nZoë;-;;x;x\nDi;;;-;",
    ],
)
def test_a_class_as_spreadsheets_save_it(text, encoding):
    assert shape(read(text.encode(encoding))) == drawn(CLASS)


@pytest.mark.parametrize(
    ("text", "graph"),
    [
        ("1 2\n2 3", "1-2 2-3"),
        ("0 1\n0 2\n0 3", "0-1 0-2 0-3"),
        ("1 2\n2 1\n2 3\n3 2\n4 4", "1-2 2-3 4"),
        ("1 2 0.5\n2 3 7\n3 1 2.5", "1-2 2-3 3-1"),
        ("1,2,1\n2,3,1\n3,4,1\n4,1,1", "1-2 2-3 3-4 4-1"),
        ("ann,bo,friend\nbo,cy,kin\ncy,ann,kin", "ann-bo bo-cy cy-ann"),
        ("1 2 {}\n2 3 {'weight': 5, 'kind': 'old friend'}", "1-2 2-3"),
        ("from,to\nЮлия,Bob", "Юлия>Bob"),
        # Headings, titles and comments
        ("giver taker\n1 2\n2 3", "1-2 2-3"),
        ("Who knows whom in 3b\nnode1 node2\n1 2\n2 3", "1-2 2-3"),
        ("Who knows whom\nann bo\nbo cy\ncy ann", "ann-bo bo-cy cy-ann"),
        ("Name 1,Name 2\nann,bo\nbo,cy", "ann-bo bo-cy"),
        ("user1,user2\nuser3,user2\nuser3,user1", "user1-user2 user2-user3 user1-user3"),
        ("0,1\nann,bo\nbo,cy", "ann-bo bo-cy"),
        ("1 2\n#second class\n2 3 # late\n#3 4\n% end", "1-2 2-3"),
        ("ann,bo\n# two more, by hand\n# ann,cy\nbo,cy\ncy,di\ndi,ann", "ann-bo bo-cy cy-di di-ann"),
        ("from,to\n#a,#b\n#b,#a\n#b,c\nc,#a", "#a-#b #b>c c>#a"),
        ("#,from,to\n1,a,b\n2,b,c", "a>b b>c"),
        ("# to,from\na,b\nb,c", "b>a c>b"),
        ("from,to\na,b\nfrom,to\nb,c", "a>b b>c"),
        ('"from" "to"\n"1" "a" "b"\n"2" "b" "c"', "a>b b>c"),
        ('"","V1","V2"\n"1",4,5\n"2",5,6\n"3",6,7', "4-5 5-6 6-7"),
        ("t,i,j\n0,1,2\n20,1,2\n20,2,3", "1-2 2-3"),
        ('from,to,note\na,b,"two\nlines"\nb,c,', "a>b b>c"),
        # A direction that the file declares
        ("sender,receiver\n1,2\n2,3", "1>2 2>3"),
        ("Source,Target,Type,Id\na,b,Directed,0\nb,c,Undirected,1", "a>b b-c"),
        ("# Directed graph: x.txt\n# Nodes: 3 Edges: 2\n# FromNodeId\tToNodeId\n1\t2\n2\t3", "1>2 2>3"),
        ("# Undirected graph\n# FromNodeId\tToNodeId\n1\t2\n2\t1\n2\t3", "1-2 2-3"),
        ("% asym positive\n% 2 4 4\n1 2 1 999\n2 3 2 999", "1>2 2>3 4"),
        ("% sym unweighted\n1 2 \n3 4 ", "1-2 3-4"),
        ("% bip unweighted\n1 1\n2 1", "row_1-column_1 row_2-column_1"),
        # Matrices
        ("0,0,1,0\n0,0,0,1\n1,0,0,1\n0,1,1,0", "1-3 2-4 3-4"),
        ("p q r\n0 1 0\n0 0 1\n1 0 0", "p>q q>r r>p"),
        ('"","V1","V2","V3"\n"1",0,1,0\n"2",1,0,0\n"3",0,0,0', "1-2 3"),
        ('"","X7","Ann.Lee"\n"7",NA,1\n"Ann Lee",1,NA', "7-Ann_Lee"),
        ("Class 3b,,,\n,a,b,c\na,FALSE,TRUE,FALSE\nb,TRUE,FALSE,FALSE\nc,FALSE,FALSE,FALSE", "a-b c"),
        (",i,j,k\ni,0,1,0\nj,1,0,1\nk,0,1,0", "i-j j-k"),
    ],
)  # fmt: skip
def test_a_plain_file_is_read_without_a_question(text, graph):
    assert shape(read(text)) == drawn(graph)


@pytest.mark.parametrize(
    ("text", "answers", "graph"),
    [
        ("1 2\n2 1\n2 3", {"direction": "one_way"}, "1-2 2>3"),
        ("1 2\n2 1\n2 3", {"direction": "two_way"}, "1-2 2-3"),
        ("source,target\n1,2\n2,1\n2,3", {"direction": "mutual"}, "1-2 3"),
        (RING, {"direction": "two_way"}, " ".join(f"{i}-{i + 1}" for i in range(20))),
        (",a,b,c\na,,1,\nb,,,1\nc,,,", {"direction": "two_way"}, "a-b b-c"),
        ("ego,alter,tie\n1,2,1\n2,1,0\n1,3,NA", {"least_weight": "1", "direction": "one_way"}, "1>2 3"),
        ("from,to,likes\na,b,yes\nb,c,no", {"least_weight": "1"}, "a>b c"),
        ("7,8,-1,1289241911\n8,9,4,1289241941\n9,7,2,1289243140", {"least_weight": "2"}, "8-9 9-7"),
        (",a,b,c\na,1,.2,.9\nb,.2,1,.4\nc,.9,.4,1", {"least_weight": "0.9"}, "a-c b"),
        ("from,to,kin,work\na,b,1,0\nb,c,0,1", {"columns": "from,to,work", "least_weight": "1"}, "b>c a"),
        ("20 1 2\n40 1 2\n60 2 3", {"columns": "2,3"}, "1-2 2-3"),
        ("20\t20\t31\t3B\t3B\n20\t31\t40\t3B\t5A\n40\t20\t40\t3B\t5A", {"columns": "2,3"}, "20-31 31-40 20-40"),
        ("id,person1,person2\n1,a,b\n2,b,c", {"columns": "person1,person2"}, "a-b b-c"),
        ("a -> b\nb -> c", {"columns": "1,3"}, "a-b b-c"),
        ("giver,taker\nann,bo\nbo,cy", {"heading": "yes"}, "ann-bo bo-cy"),
        ("di,ed\nann,bo\nbo,cy", {"heading": "no"}, "di-ed ann-bo bo-cy"),
        ("4 3\n1 2\n2 3\n3 1", {"heading": "yes"}, "1-2 2-3 3-1"),
        ("from to\n1 5 6\n2 6 7", {"heading": "short"}, "5>6 6>7"),
        ("0,1,2,3\n1,0,1,0\n2,1,0,1\n3,0,1,0", {"heading": "yes"}, "1-2 2-3"),
        ("id,f1,f2\n1,2,3\n2,3,1\n3,2,", {"layout": "lists"}, "1-2 1>3 2-3"),
        ("id,f1,f2\n1,2,3\n2,3,1\n3,2,99", {"layout": "lists", "missing": "no_link"}, "1-2 1>3 2-3"),
        ("id,sex,f1,f2\n1,2,2,3\n2,1,3,1\n3,2,2,", {"layout": "lists", "columns": "id,f1,f2"}, "1-2 1>3 2-3"),
        ('name,friends\nann,"bo, cy"\nbo,ann\ncy,bo', {"layout": "lists"}, "ann-bo ann>cy cy>bo"),
        ("1: 2 3\n2: 1\n3: 2", {"layout": "lists"}, "1-2 1>3 3>2"),
        ('Time,Who,Whom\n9:00,ann,"bo, cy"\n9:01,bo,ann\n9:02,cy,bo', {"heading": "yes", "columns": "Who,Whom", "layout": "lists"}, "ann-bo ann>cy cy>bo"),
        ("b c x\nc x\nx", {"layout": "lists", "direction": "two_way"}, "b-c b-x c-x"),
        ("a b c\nb c\nc\nd", {"layout": "lists", "direction": "two_way"}, "a-b a-c b-c d"),
        (",c1,c2,c3\nr1,1,0,1\nr2,0,1,0", {"layout": "two_mode_matrix"}, "r1-c1 r1-c3 r2-c2"),
        ("id,c1,c2\n1,1,0\n2,1,1\n3,0,0", {"layout": "two_mode_matrix"}, "1-c1 2-c1 2-c2 3"),
        ("userId,movieId\n1,1\n2,1", {"layout": "two_mode_edges"}, "row_1-column_1 row_2-column_1"),
        ("0 2 5\n2 0 3\n5 3 0", {"layout": "matrix", "least_weight": "3"}, "1-3 2-3"),
        (",a,b,c\na,0,1,1\nb,1,0,0", {"layout": "matrix"}, "a-b a>c"),
        ("source,target\na,b\nc,NA", {"missing": "no_link"}, "a-b c"),
        ("source,target\nEU,NA\nNA,SA", {"missing": "name"}, "EU-NA NA-SA"),
        ("from,to\nann,bo\ncy,", {"missing": "no_link"}, "ann>bo cy"),
        ("from,to\nAnn,bo\nbo,ann", {"spelling": "merge"}, "Ann-bo"),
        ("from,to\n1,2\n2,1E+00", {"spelling": "merge"}, "1-2"),
        ("from,to\n1,2\n#REF!,1", {"missing": "no_link"}, "1>2"),
        ("Class 3b\nid,f1,f2\na,b,c\nb,c,a\nc,b,", {"layout": "lists"}, "a-b a>c b-c"),
        ("from,to\n1,2.0\n2,1", {"spelling": "keep"}, "1>2.0 2>1"),
        ("from,to\nann,bo\n#metoo,ann", {"comments": "no"}, "ann>bo #metoo>ann"),
        ("from,to\nann,bo\n#cy,ann", {"comments": "yes"}, "ann>bo"),
    ],
)  # fmt: skip
def test_a_doubt_offers_the_answer_that_settles_it(text, answers, graph):
    assert shape(answered(lambda **given: read(text, **given), answers)) == drawn(graph)


@pytest.mark.parametrize(
    ("options", "graph"),
    [
        ({"direction": "reversed"}, "b>a c>b"),
        ({"direction": "Two-Way", "least_weight": 2}, "b-c a"),
        ({"columns": ["TO", "via"]}, "b-c c-a"),
        ({"columns": (2, 1, 4), "least_weight": "2"}, "c>b a"),
    ],
)
def test_an_option_overrules_the_file(options, graph):
    assert shape(read("from,to,via,weight\na,b,c,1\nb,c,a,2", **options)) == drawn(graph)


@pytest.mark.parametrize(
    ("text", "options", "reason"),
    [
        ("", {}, "there are no links"),
        ("from,to", {}, "there are no links"),
        ("ann\nbo\ncy", {}, "there are no links"),
        (b"\0\1\2\xff", {}, "not plain text"),
        ('source,target\na,b\nb,"c\nc,d', {}, "line 3: a quote"),
        ('source,target\na,b\nb,"c\nc,"d\nd,a', {}, "line 3: a name runs on"),
        ("ann,bo\nfrom,to\nbo,cy\ncy,ann", {}, "line 1: this could be a link"),
        ("".join(f"{i} {i % 3}\n" for i in range(40)), {}, "as in a list of groups"),
        ("1,2\n2,3\n3,1\nTotal,3", {}, "line 4: 'Total 3' has words"),
        ("Ann Lee Bo\nBo Cy\nCy Di\nDi Ann Lee", {}, "later columns hold names|in quotes"),
        (",a,b\na,0,1\nb,one,0", {}, "line 3: 'one' is in a matrix"),
        (",a,b,Total\na,0,1,1\nb,1,0,1\nTotal,1,1,2", {}, "delete the totals"),
        ("name,sex,a,b\na,f,0,1\nb,m,1,0", {}, "'sex' does not name both"),
        ("1 2\n2 3\n3 4", {"least_weight": 1}, "without weights"),
        ("1 2 .5\n2 3 .5", {"least_weight": 1}, "leaves no link: the most is 0.5"),
        ("1 2\n2 3\n3 4\n4 5", {"layout": "matrix"}, "no square matrix"),
        ("from,to\n1,2", {"columns": "from,whom"}, "no one column 'whom'; the columns are from, to"),
        ("1 2", {"part": 2}, "part does not apply"),
        ("1 2", {"directon": "one_way"}, "did you mean direction"),
        ("1 2", {"direction": "up"}, "must be one of one_way"),
    ],
)  # fmt: skip
def test_a_bad_file_or_option_names_the_cause(text, options, reason):
    with pytest.raises(ParameterError, match=reason):
        read(text, **options)


def test_a_workbook_asks_for_its_sheet():
    with pd.ExcelWriter(stream := io.BytesIO()) as book:
        pd.DataFrame({"name": ["a", "b"], "age": [9, 10]}).to_excel(book, sheet_name="People")
        ties = pd.DataFrame({"from": [1, 2.0], "to": ["NA ", 1]})
        ties.to_excel(book, sheet_name="Ties", startrow=2, startcol=1)
        pd.DataFrame().to_excel(book, sheet_name="Empty")
    answers = {"part": "Ties", "missing": "name"}
    network = answered(lambda **given: read(stream.getvalue(), "a.xlsx", **given), answers)
    assert shape(network) == drawn("1>NA 2>1")


def test_a_stray_cell_or_a_long_row_does_not_fill_the_memory():
    (book := openpyxl.Workbook()).active["XFD1000000"] = "oops"
    book.save(stream := io.BytesIO())
    for content in (stream.getvalue(), "1 2\n" * 5000 + "1 " * 5000):
        with pytest.raises(ParameterError, match="too many to hold"):
            read(content)


def zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(stream := io.BytesIO()), mode="w") as archive:
        for name, content in files.items():
            (member := tarfile.TarInfo(name)).size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return bz2.compress(stream.getvalue())


@pytest.mark.parametrize(
    "pack",
    [
        gzip.compress,
        lambda content: zipped({"readme.html": b"Hello", "a.edges": content}),
        lambda content: tarred({"a/README.a": b"Hello", "a/meta.a": b"", "a/out.a": content}),
    ],
)
def test_a_download_is_read_as_it_comes_and_within_a_limit(pack):
    assert shape(read(pack(b"1 2\n2 3"), "download")) == drawn("1-2 2-3")
    with pytest.raises(ParameterError, match=r"unpacked, it is over the limit of 0\.02 MB"):
        read(pack(b"1 2\n" * 10_000), max_bytes=20_000)


def test_an_archive_of_several_files_is_refused():
    with pytest.raises(ParameterError, match=r"holds 2 files \(a, b\); unpack it"):
        read(zipped({"a": "1 2", "b": "2 3"}))
