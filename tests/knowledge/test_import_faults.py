"""Whatever goes wrong in `ontology load`, the message is clear and the store is unharmed."""

import gzip
import os
import random
import signal
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kg_hashtag import Recommender
from kg_hashtag.errors import InputError, StoreError
from kg_hashtag.knowledge.importers import ontology, statements
from kg_hashtag.knowledge.importers.loading import import_file
from kg_hashtag.knowledge.sources import built_in
from tests.store.test_faults import with_own_mounts

SUBCLASS = "<http://www.w3.org/2000/01/rdf-schema#subClassOf>"
RDF_XML = """<?xml version="1.0"?>{doctype}
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
    xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#" xmlns:owl="http://www.w3.org/2002/07/owl#">
  <owl:Ontology rdf:about=""><owl:imports rdf:resource="{imported}"/></owl:Ontology>
  <owl:Class rdf:about="#c"><rdfs:label>zyxgrob{entity}</rdfs:label></owl:Class>
</rdf:RDF>"""
OWL_XML = """<?xml version="1.0"?>{doctype}
<Ontology xmlns="http://www.w3.org/2002/07/owl#" ontologyIRI="http://example.org/o">
  <Import>{imported}</Import><Declaration><Class IRI="#c"/></Declaration>
  <AnnotationAssertion><AnnotationProperty IRI="http://www.w3.org/2000/01/rdf-schema#label"/>
    <IRI>http://example.org/o#c</IRI><Literal>zyxgrob{entity}</Literal></AnnotationAssertion>
</Ontology>"""
WN_LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/"></LexicalResource>"""
LAUGHS = "<!DOCTYPE r [<!ENTITY e0 'laugh'>{}]>".format(
    "".join(f"<!ENTITY e{n + 1} '{f'&e{n};' * 10}'>" for n in range(10))
)


def chain(length):
    return "".join(f"<urn:t:zq{n}> {SUBCLASS} <urn:t:zq{n + 1}> .\n" for n in range(length))


BAD_FILES = {
    "empty.ttl": (lambda: "", "no classes"),
    "posts.json": (lambda: '{"text": "a post"}', "neither JSON-LD nor IPTC"),
    "cut.owl": (lambda: RDF_XML[:200], "Cannot read"),
    "cut.ttl.gz": (lambda: gzip.compress(chain(500).encode())[:-40], "Cannot read"),
    "cut.nt": (lambda: chain(20_000)[:-20], "Line 20000 of cut.nt"),
    "columns.tsv": (lambda: "a\tb\tpart\na\tb\n", "Line 2 of columns.tsv has 2 values"),
    "latin.txt": (lambda: "café au lait".encode("latin-1"), "not UTF-8"),
    "binary.txt": (lambda: "coffee and\0 milk", "not UTF-8"),
    "short.txt": (lambda: "three words only", "longer text"),
    "line.txt": (lambda: "word " * 4_000_000, "longer than 16 MB"),
    "bomb.ttl.gz": (lambda: gzip.compress((b" " * 9_999 + b"\n") * 4_000), "expands to over"),
    "nested.ttl": (lambda: "<a> <b> " + "[ <b> " * 50_000, "Cannot read"),
    "laughs.owl": (lambda: RDF_XML.format(doctype=LAUGHS, imported="", entity="&e10;"), "entit"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_refused_in_one_line(cli, recommender, write, name):
    content, cause = BAD_FILES[name]
    before = recommender.corpus.store.revision()
    refused = cli("ontology", "load", write(name, content()))
    assert refused.returncode == 1
    assert cause in refused.stderr and refused.stderr.count("\n") == 1
    assert recommender.corpus.store.revision() == before


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.ttl", "<a> <b> <c> .\n<a> <b> .", "Line 2 of a.ttl .* as RDF/XML"),
        ("a.owl", "Prefix(:=<http://example.org/>)", "functional syntax.* as RDF/XML"),
        ("a.omn", "Prefix: : <http://example.org/>", "Manchester syntax.* as RDF/XML"),
        ("a.xml", WN_LMF, "a wordnet in WN-LMF.* database files"),
        ("a.json", '{"graphs": [{"nodes": []}]}', "is JSON, but neither"),
        ("a.tsv", "ann\t2024-03-14\tFresh bread #baking\n", "For posts, use"),
    ],
)
def test_another_format_is_told_what_would_do(recommender, write, name, content, message):
    with pytest.raises(InputError, match=message):
        recommender.load_ontology(write(name, content))


def test_a_missing_file_and_a_wrong_folder(recommender, tmp_path):
    with pytest.raises(InputError, match="No such file"):
        recommender.load_ontology(tmp_path / "absent.ttl")
    with pytest.raises(InputError, match="not a WordNet folder"):
        recommender.load_ontology(tmp_path)


@pytest.mark.parametrize(
    ("module", "limit", "remedy"),
    [(statements, "MAX_WHOLE_BYTES", "N-Triples"), (ontology, "MAX_KEPT_STATEMENTS", "the part")],
)
def test_limits(recommender, write, monkeypatch, module, limit, remedy):
    monkeypatch.setattr(module, limit, 10)
    with pytest.raises(InputError, match=remedy):
        recommender.load_ontology(write("chain.ttl", chain(11)))


def test_an_xml_text_of_many_lines_is_read(recommender, write):
    text = RDF_XML.format(doctype="", imported="", entity="&#32;\n" * 500_000)
    assert recommender.load_ontology(write("long.owl", text)).concepts == 1


def test_half_an_emoji_does_no_harm(recommender, write):
    text = (
        chain(1)
        + r"""<urn:t:zq0> <http://www.w3.org/2000/01/rdf-schema#label> "zyx \ud83d" ;
        <urn:t:p\ud83d> 1, <urn:t:zq1> ; <http://www.w3.org/2002/07/owl#imports> <urn:\ud83d> ."""
    )
    assert recommender.load_ontology(write("cut.ttl", text)).relations == {"IS_A": 1, "RELATED": 1}
    assert recommender.word("zyx").concepts[0].related == {"p": ["zq 1"]}


def test_a_very_deep_hierarchy_is_usable(recommender, write):
    recommender.load_ontology(write("chain.nt", chain(20_000)))
    assert recommender.similar("zq 5", "zq 6").bridges == ["“zq 5” is a kind of “zq 6”."]


@pytest.fixture
def address():
    """Of a server that nothing may ask."""
    asked = []

    class Listener(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Listener) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
    assert asked == []


@pytest.mark.parametrize("document", [RDF_XML, OWL_XML], ids=["rdf-xml", "owl-xml"])
def test_imports_and_entities_are_never_fetched(recommender, write, address, document):
    doctype = (
        f'<!DOCTYPE r SYSTEM "{address}/dtd" [<!ENTITY far SYSTEM "{address}/entity">'
        f'<!ENTITY near SYSTEM "{write("private.txt", " private").as_uri()}">]>'
    )
    text = document.format(doctype=doctype, imported=f"{address}/more", entity="&far;&near;")
    report = recommender.load_ontology(write("outside.owl", text))
    assert report.imports_not_followed == [f"{address}/more"]
    assert [concept.label for concept in recommender.word("zyxgrob").concepts] == ["zyxgrob"]


@pytest.mark.parametrize(
    "document",
    [
        '{"@context": "THERE"}',
        '{"@context": [{}, ["THERE"]]}',
        '{"\\u0040context": {"@import": "THERE"}}',
        '{"@context": {"p": {"@id": "urn:p", "@context": "THERE"}}, "p": {"@id": "urn:a"}}',
        '[{"@graph": [{"@context": "THERE", "@id": "urn:a"}]}]',
        '{"conceptSet": [{"@context": "THERE", "uri": "urn:a"}]}',
    ],
)
def test_a_json_ld_context_is_never_fetched(recommender, write, address, document):
    for place in (f"{address}/context", write("context.json", '{"@context": {}}').as_uri()):
        with pytest.raises(InputError, match="JSON-LD that takes its context from"):
            recommender.load_ontology(write("a.jsonld", document.replace("THERE", place)))


@settings(
    max_examples=60,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    st.sampled_from(
        [("a.ttl", chain(3)), ("a.owl", RDF_XML), ("a.owx", OWL_XML), ("a.tsv", "a\tb\tpart\n")]
    ),
    st.integers(0, 400),
    st.binary(max_size=6),
)
def test_any_damage_gives_concepts_or_a_clear_error(write, sample, place, damage):
    name, text = sample
    content = text.format(doctype="", imported="urn:other", entity="").encode()
    place %= len(content)
    try:
        report, _ = import_file(
            write(name, content[:place] + damage + content[place + 2 :]), "a", built_in()
        )
    except InputError as error:
        assert name in str(error) and "\n" not in str(error)
    else:
        assert report.concepts > 0


def test_a_read_only_folder_is_refused_but_still_answers(recommender, write, monkeypatch):
    file, folder = write("chain.ttl", chain(2)), recommender.corpus.folder
    recommender.load_ontology(file)
    recommender.close()
    # Permissions do not bind root, who may be running this.
    access = os.access
    monkeypatch.setattr(
        os, "access", lambda path, mode, **more: Path(path) != folder and access(path, mode, **more)
    )
    with Recommender() as read_only:
        with pytest.raises(StoreError, match="read-only"):
            read_only.load_ontology(file, "again")
        assert read_only.word("zq 0").concepts[0].parents == ["zq 1"]
    assert not (folder / "cache").exists()


FULL_DISK = """
import contextlib, pathlib, sys
from kg_hashtag import KgHashtagError, Post, Recommender
folder, old, new = map(pathlib.Path, sys.argv[1:])
with Recommender(folder) as recommender:
    recommender.add([Post("zq 1 #kept")])
    recommender.load_ontology(old, "chain")
    with contextlib.suppress(OSError):
        (folder / "filler").write_bytes(bytes(2**24))
    try:
        recommender.load_ontology(new, "chain")
    except KgHashtagError as error:
        print(error)
    [found] = recommender.suggest("zq 0", method="semantic")
    print(recommender.ontologies()[1].concepts, found.tag)
    (folder / "filler").unlink()
    print(recommender.load_ontology(new, "chain").concepts)
"""


def test_a_full_disk_keeps_the_old_import(write, tmp_path):
    (disk := tmp_path / "disk").mkdir()
    files = write("old.ttl", chain(2)), write("new.ttl", chain(300))
    error, *after = with_own_mounts('mount -t tmpfs -o size=8m small "$0"', disk, FULL_DISK, *files)
    assert error.endswith("Free some space and try again.")
    assert after == ["3 kept", "301"]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_killed_load_leaves_the_old_import_or_the_new(write, tmp_path):
    files = {length + 1: write(f"chain{length}.ttl", chain(length)) for length in (150, 300)}
    folder, chance = tmp_path / "killed", random.Random(0)

    def load(size):
        with Recommender(folder) as recommender:
            return recommender.load_ontology(files[size], "chain")

    clean = {size: load(size) for size in files}
    started = time.perf_counter()
    load(151)
    seconds, size = time.perf_counter() - started, 151
    for _ in range(50):
        if (child := os.fork()) == 0:
            try:
                while True:
                    size = 452 - size
                    load(size)
            finally:
                os._exit(1)
        time.sleep(chance.uniform(0, 3 * seconds))
        os.kill(child, signal.SIGKILL)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
        with Recommender(folder) as recommender:
            [_, found, _] = recommender.ontologies()
            with recommender.corpus.store.reading() as sql:
                assert sql.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert found == clean[found.concepts]
        size = found.concepts
    assert load(301) == clean[301]
