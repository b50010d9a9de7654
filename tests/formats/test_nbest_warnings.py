import pytest
from treebanks import word

from roughevalkit import score


def comments(settings):
    return "".join(f"# {key} = {value}\n" for key, value in settings.items())


def conllu(tags, settings):
    words = word(1, "dogs", 2, "nsubj", tags[0]) + word(2, "bark", upos=tags[1])
    return comments({"Sent_ID": 1, **settings}) + words + "\n"


def columns(tags, settings):
    return comments({"Sent_ID": 1, **settings}) + f"dogs\t{tags[0]}\nbark\t{tags[1]}\n\n"


def cg3(tags, settings):
    cohorts = f'"<dogs>"\n\t"dog" {tags[0]}\n"<bark>"\n\t"bark" {tags[1]}\n"<.>"\n\t"." sent\n'
    return comments({"Sent_ID": 1, **settings}) + cohorts + "\n"


def apertium(tags, settings):
    units = f"^dogs/dog<{tags[0]}>$ ^bark/bark<{tags[1]}>$^./.<sent>$\n"
    return comments({"Sent_ID": 1, **settings}) + units


def easy(tags, settings):
    attributes = "".join(f' {key}="{value}"' for key, value in settings.items())
    chunks = zip(tags, ("dogs", "bark"), strict=True)
    inner = "".join(f'<Groupe type="{tag}"><F>{form}</F></Groupe>' for tag, form in chunks)
    return f'<E ID="1"{attributes}>{inner}</E>\n'


RIGHT, WRONG = ("GN", "NV"), ("NV", "GN")


@pytest.fixture(
    params=[(conllu, "upos"), (columns, "tag"), (cg3, "pos"), (apertium, "pos"), (easy, "chunk")]
)
def scored(request, write):
    entry, layer = request.param

    def file(name, *entries):
        text = "".join(entry(*own) for own in entries)
        return write(name, f"<DOCUMENT>{text}</DOCUMENT>" if entry is easy else text)

    def run(*settings, tags=(RIGHT, WRONG), beside=False, **options):
        hyp, ref = file("hyp", *zip(tags, settings, strict=False)), file("ref", (RIGHT, {}))
        result = score(hyp, ref, alt_hyp=[ref] * beside, layers=[layer], **options)
        return result.layers[layer].f.top, " ".join(result.warnings)

    return run


def test_keys_ignore_case(scored):
    assert scored({"Weight": 3}, {"WEIGHT": 1}) == (1, "")
    assert scored({"LogProb": -1}, {"LOGPROB": -2}) == (1, "")


def test_a_partly_weighted_list_is_told(scored):
    assert "gets the weight 1" in scored({"weight": 3}, {})[1]


@pytest.mark.parametrize("key", ["score", "Prob", "confidence", "rank", "log_prob", "total_score"])
def test_a_score_that_is_not_used_is_told(scored, key):
    assert f"'{key}' is not used" in scored({key: 1}, {key: 2})[1]


def test_a_weight_with_no_list_is_told_but_other_data_is_not(scored):
    assert "no n-best list" in scored({"weight": 3})[1]
    assert scored({"sentiment_score": 3, "trust": 100}) == (1, "")


def test_a_list_is_told_to_be_cut_only_if_it_is(scored):
    assert "--alt-unit sentence" in scored({}, {}, beside=True)[1]
    assert scored({}, {}, beside=True, alt_unit="sentence")[1] == ""
    assert "--alt-unit" not in scored({}, {}, tags=(RIGHT, ("GN", "GN")), beside=True)[1]
