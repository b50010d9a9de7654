"""Random choices, and n-best lists in each format that has them."""


def random_side(random, choices):
    def items(sentence):
        starts = random.sample(range(3), random.randint(0, 2))
        return [(sentence, "item", random.choice("AB"), n, n + 1, "") for n in starts]

    side = [[([("s1", "item", "A", 7, 8, "")], 1)]]
    for sentence in random.choices(["s1", "s2"], k=choices):
        offered = [items(sentence) for _ in range(4)]
        side.append([(random.choice(offered), random.randint(1, 3)) for _ in range(4)])
    return side


def conllu(tags):
    rows = (f"{n + 1}\tw{n}\t_\t{x}\t_\t_\t{n}\t{x.lower()}\t_\t_\n" for n, x in enumerate(tags))
    return "".join(rows) + "\n"


def commented(body):
    def sentence(name, tags, weight):
        return f"# sent_id = {name}\n" + f"# weight = {weight}\n" * bool(weight) + body(tags)

    return lambda entries: "".join(sentence(*entry) for entry in entries)


def xml(entries):
    def sentence(name, tags, weight):
        chunks = (
            f'<Groupe type="G{x}"><F id="{name}w{n}">w{n}</F></Groupe>' for n, x in enumerate(tags)
        )
        return f'<E id="{name}"' + f' weight="{weight}"' * bool(weight) + f">{''.join(chunks)}</E>"

    return f"<DOCUMENT>{''.join(sentence(*entry) for entry in entries)}</DOCUMENT>"


def lines(pattern):
    return commented(lambda tags: "".join(pattern.format(*x) for x in enumerate(tags)) + "\n")


LISTS = {
    "conllu": commented(conllu),
    "conll": lines("w{} B-{}\n"),
    "cg": lines('"<w{}>"\n\t"w" {}\n'),
    "xml": xml,
}


def random_lists(random, weights):
    return [
        [(name, random.choices("NP", k=2), weight) for weight in random.sample(weights, 4)]
        for name in ("s1", "s2", "s3")
    ]
