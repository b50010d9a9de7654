"""Hypotheses and references of `n` words in one sentence, in the shapes that invite a blow-up."""

import random


def words(n, seed=0):
    drawn = random.Random(seed)
    return ["".join(drawn.choices("abcdefghijklmnopqrstuvwxyz", k=4)) for _ in range(n)]


def respelt(forms, every):
    return [f"{form[:-1]}é" if k % every == 0 else form for k, form in enumerate(forms)]


def conllu(forms, upos="NOUN", head=lambda k: k - 1, ranges=()):
    rows = []
    for k, form in enumerate(forms, 1):
        if k in ranges:
            rows.append(f"{k}-{k + 1}\t{''.join(forms[k - 1 : k + 1])}" + "\t_" * 8)
        rows.append(f"{k}\t{form}\t{form}\t{upos}\t_\t_\t{head(k)}\tdep\t_\t_")
    return "\n".join(rows) + "\n"


def columns(forms, tag=lambda k: "BI"[k % 2] + "-X"):
    return "".join(f"{form}\t{tag(k)}\n" for k, form in enumerate(forms))


def easy(forms, chunk=2):
    groups = (
        f'<Groupe type="GN" id="G{start}">'
        + "".join(
            f'<F id="F{k}">{forms[k]}</F>' for k in range(start, min(start + chunk, len(forms)))
        )
        + "</Groupe>\n"
        for start in range(0, len(forms), chunk)
    )
    relations = (
        f'<relation type="MOD-N"><modifieur xlink:href="F{k}"/>'
        f'<nom xlink:href="F{k - 1}"/></relation>\n'
        for k in range(1, len(forms), 2)
    )
    return (
        f"<DOCUMENT><E>{''.join(groups)}<relations>{''.join(relations)}</relations></E></DOCUMENT>"
    )


def passage(forms):
    tokens = "".join(f'<T id="T{k}">{form}</T>\n' for k, form in enumerate(forms))
    chunks = "".join(
        f'<G id="G{k}" type="GN"><W id="W{k}" tokens="T{k}"/></G>\n' for k in range(len(forms))
    )
    return f"<Document><Sentence>{tokens}{chunks}</Sentence></Document>"


def apertium(forms, tags=("n",)):
    return " ".join(f"^{form}{''.join(f'/{form}<{tag}>' for tag in tags)}$" for form in forms)


def cg3(forms, tags=("n",)):
    return "".join(f'"<{f}>"\n' + "".join(f'\t"{f}" {tag}\n' for tag in tags) for f in forms)


def table(n, labels="A"):
    rows = (f"1,{label},{k},{k + 1},c{k}\n" for k in range(n) for label in labels)
    return "sentence,label,start,end,choice\n" + "".join(rows)


def many(n, pattern, sign="|"):
    return sign.join(pattern.format(k) for k in range(n))


def _with_text(forms, upos):
    return f"# text = {' '.join(forms)}\n{conllu(forms, upos)}"


def _shifted_ranges(n):
    forms = words(n)
    return conllu(forms, ranges=range(1, n, 2)), conllu(forms, ranges=range(2, n, 2))


ONE_SENTENCE = {
    "conllu": lambda n: (_with_text(words(n), "NOUN|VERB"), _with_text(words(n), "NOUN")),
    "conllu, one cycle": lambda n: (conllu(words(n), head=lambda k: k % n + 1), conllu(words(n))),
    "conllu, open heads": lambda n: (
        conllu(words(n), head=lambda k: f"0|{k - 1}"),
        conllu(words(n)),
    ),
    "conllu, overlapping multiword tokens": _shifted_ranges,
    "conllu, unrelated": lambda n: (conllu(words(n, 1)), conllu(words(n))),
    "conllu, one word repeated": lambda n: (conllu(respelt(["la"] * n, 50)), conllu(["la"] * n)),
    "conllu, a cell of many": lambda n: (conllu(["a"], many(n // 2, "T{}")), conllu(["a"])),
    "columns": lambda n: (columns(words(n), lambda _: "B-X|O"), columns(words(n))),
    "columns, one long run": lambda n: (columns(words(n), lambda _: "B-X|I-X"), columns(words(n))),
    "columns, respelt throughout": lambda n: (columns(respelt(words(n), 3)[1:]), columns(words(n))),
    "columns, a cell of many": lambda n: (
        columns("a", lambda _: many(n // 2, "B-T{}")),
        columns("a"),
    ),
    "easy": lambda n: (easy(words(n)), easy(words(n), 3)),
    "passage": lambda n: (passage(words(n)), passage(words(n))),
    "apertium": lambda n: (apertium(words(n), "nv"), apertium(words(n))),
    "apertium, a unit of many": lambda n: (apertium("a", range(n // 2)), apertium("a")),
    "cg3": lambda n: (cg3(words(n), "nv"), cg3(words(n))),
    "cg3, a cohort of many": lambda n: (cg3("a", range(n // 2)), cg3("a")),
    "table": lambda n: (table(n, "AB"), table(n)),
    "table, a choice of many": lambda n: (table(1, range(n // 2)), table(1)),
}
