"""XML as editors save it, and XML that must be refused."""

import gzip
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import roughevalkit


def declaring(text, encoding):
    return text.replace('encoding="UTF-8"', f'encoding="{encoding}"').encode(encoding)


def in_namespace(text, prefix):
    text = re.sub(r"<(/?)(?=\w)", rf"<\1{prefix}:", text) if prefix else text
    name = f"xmlns:{prefix}" if prefix else "xmlns"
    return re.sub(r"(?i)(<[\w:]*document)", rf'\1 {name}="urn:example"', text)


WORD = r"(<[TF] [^>]*>)([^<]*)"
SAVED = {
    "latin-1": lambda text: declaring(text, "ISO-8859-1"),
    "utf-16": lambda text: declaring(text, "UTF-16"),
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "blank lines": lambda text: "\n\n" + text.replace("\n", "\n\n").rstrip(),
    "one line": lambda text: text.replace("\n", ""),
    "reindented": lambda text: re.sub(WORD, r"\n\t\1\n\t\t\2\n\t", text),
    "comments": lambda text: re.sub(r"(<[TF] [^>]*>.)", r"<?pi <E>?>\1<!-- <F>x</F> -->", text),
    "cdata": lambda text: re.sub(WORD, r"\1<![CDATA[\2]]>", text),
    "references": lambda text: text.encode("ascii", "xmlcharrefreplace"),
    "default namespace": lambda text: in_namespace(text, ""),
    "prefix": lambda text: in_namespace(text, "p"),
    "own entity": lambda text: text.replace("é", "&e;").replace(
        "?>", '?><!DOCTYPE d [<!ENTITY e "&#233;">]>', 1
    ),
}


@pytest.mark.parametrize("name", ["cautious.xml", "hasty.xml"])
@pytest.mark.parametrize("saved", SAVED)
def test_saved_differently(corpora, write, name, saved):
    clean = corpora / "french" / name
    other = roughevalkit.read(write(name, SAVED[saved](clean.read_text("utf-8"))))
    assert other.warnings == ()
    wanted = roughevalkit.read(clean).items().drop(columns="line")
    assert other.items().drop(columns="line").equals(wanted)


def document(word="x", prolog="", root=""):
    return f'{prolog}\n<DOCUMENT {root}><E><Groupe type="GN"><F>{word}</F></Groupe></E></DOCUMENT>'


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("<E><Groupe><F>x</F></Groupe></E>", "chunk has no type"),
        ("<E><F>x</E>", "not well-formed"),
        ("<p><E/></p>", "<E> is inside <p>"),
        ("<note/>", "unknown element"),
    ],
)
def test_lines_past_65535(write, fault, message):
    sentence = '<E><!-- <F> -->\n<Groupe type="GN"><F>x</F></Groupe></E>' + "\n" * 699
    path = write("long.xml", f"<DOCUMENT>{sentence * 100}{fault}\n\n</DOCUMENT>")
    [problem] = roughevalkit.validate(path)
    assert problem.line == 70_001
    assert message in problem.message


def test_an_undeclared_encoding_is_refused_until_it_is_named(write):
    path = write("old.xml", document("été").encode("latin-1"))
    with pytest.raises(roughevalkit.InputError, match=r"old.xml:2: .*--encoding"):
        roughevalkit.read(path)
    assert list(roughevalkit.read(path, encoding="latin-1").items()["words"]) == ["été"]


@pytest.mark.parametrize(
    "prolog",
    [
        '<!DOCTYPE DOCUMENT SYSTEM "{dtd}">',
        '<!DOCTYPE DOCUMENT [<!ENTITY e SYSTEM "{text}">]>',
        '<!DOCTYPE DOCUMENT [<!ENTITY % p SYSTEM "{dtd}"> %p;]>',
    ],
)
def test_no_other_file_is_loaded(write, prolog):
    dtd, text = write("own.dtd", '<!ENTITY e "loaded">'), write("own.txt", "loaded")
    path = write("file.xml", document("&e;", prolog.format(dtd=dtd.as_uri(), text=text.as_uri())))
    with pytest.raises(roughevalkit.InputError, match=r"file.xml:[12]: .*[eE]ntity '[ep]'"):
        roughevalkit.read(path)


def test_a_dtd_is_not_even_opened(write):
    dtd = write("own.dtd", "this is no DTD <")
    path = write("file.xml", document(prolog=f'<!DOCTYPE DOCUMENT SYSTEM "{dtd.as_uri()}">'))
    assert roughevalkit.validate(path) == []


def test_an_unknown_entity_is_not_dropped_from_an_attribute(write):
    text = document(prolog='<!DOCTYPE DOCUMENT SYSTEM "absent.dtd">').replace("GN", "G&e;N")
    with pytest.raises(roughevalkit.InputError, match=r"file.xml:2: .*'e'"):
        roughevalkit.read(write("file.xml", text))


def test_the_network_is_not_used(write):
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        prolog = f'<!DOCTYPE DOCUMENT SYSTEM "http://127.0.0.1:{server.server_port}/easy.dtd">'
        try:
            problems = roughevalkit.validate(write("file.xml", document(prolog=prolog)))
        finally:
            server.shutdown()
    assert (problems, requests) == ([], [])


NESTED = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (document("&e9;", f'<!DOCTYPE d [<!ENTITY e0 "ha">{NESTED}]>'), "other entities"),
        (document("&e;" * 20_000, f'<!DOCTYPE d [<!ENTITY e "{"a" * 50_000}">]>'), "expand"),
        (document("<b>" * 5000 + "</b>" * 5000), "nest deeper than 256"),
        (document("x" * 11_000_000), "longer than 10,000,000 bytes"),
    ],
    ids=["nested entities", "one large entity", "nesting", "long text"],
)
def test_limits(write, text, message):
    with pytest.raises(roughevalkit.InputError, match=rf"file.xml:[12]: .*{message}"):
        roughevalkit.read(write("file.xml", text))


def test_nesting_below_the_limit_is_read(write):
    body = '<Groupe type="GN">' * 250 + "<F>x</F>" + "</Groupe>" * 250
    path = write("deep.xml", f"<DOCUMENT><E>{body}</E></DOCUMENT>")
    assert len(roughevalkit.read(path).items()) == 250


def test_a_truncated_file_is_refused(corpora, write):
    whole = (corpora / "french/hasty.xml").read_bytes()
    for size in range(5, len(whole) - 2, 1499):
        with pytest.raises(roughevalkit.InputError, match=r"cut.xml:\d+: "):
            roughevalkit.read(write("cut.xml", whole[:size]))


@pytest.mark.parametrize("chunk", [1, 7, 64])
def test_lines_do_not_depend_on_the_chunks_that_are_scanned(corpora, monkeypatch, chunk):
    path = corpora / "poster/hypothesis.xml"
    monkeypatch.setattr("roughevalkit.formats.xml.document._CHUNK", chunk)
    assert roughevalkit.read(path).items("chunk")["line"].tolist() == [12, 13, 20, 21, 22, 23, 24]
