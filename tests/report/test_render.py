from itertools import combinations
from xml.etree import ElementTree

import pytest

from spacy_rclus.errors import RclusError
from spacy_rclus.report.render import render

PARAGRAPH = (
    "Maria Keller founded Norvik Systems, a maker of very small and very quiet pumps for boats, in 1998. "
    'The sign read <script>alert(1)</script> & <img src="x">\x00. She married Tom Baker in Oslo.\n\n'
    "Helix Group is based in Bergen."
)


def find_by_class(svg, name):
    return [element for element in ElementTree.fromstring(svg).iter() if element.get("class") == name]


def test_the_arrowhead_is_at_the_tail(rules):
    svg = render(rules("Maria Keller founded Norvik Systems."))
    assert [label.text for label in find_by_class(svg, "rclus-label")] == ["founded_by"]
    [tip], keller = find_by_class(svg, "rclus-tip"), find_by_class(svg, "rclus-entity")[0][0]
    assert 0 < float(tip.get("d")[1:].split()[0]) - float(keller.get("x")) < float(keller.get("width"))
    assert svg._repr_html_() == svg


def test_symmetric_and_coreferent_relations_are_drawn_once(rules):
    svg = render(rules("John Smith, who married Mary Jones, sang."))
    [arrow] = find_by_class(svg, "rclus-arrow")
    assert "who" not in arrow[0].text
    assert len(find_by_class(svg, "rclus-tip")) == 2


def test_a_relation_is_drawn_in_each_sentence_that_states_it(rules):
    svg = render(rules("Maria Keller founded Norvik Systems. Maria Keller founded Norvik Systems."))
    assert len(find_by_class(svg, "rclus-arrow")) == 2


@pytest.mark.parametrize("text", ["", " \n", "It rained."])
def test_docs_without_relations(rules, text):
    assert find_by_class(render(rules(text)), "rclus-arrow") == []


def test_several_docs_are_drawn_in_order(rules):
    docs = list(rules.pipe(["Maria Keller founded Norvik Systems.", "Helix Group is based in Bergen."]))
    expected = [label.text for doc in (*docs, docs[0]) for label in find_by_class(render(doc), "rclus-label")]
    svg = render(iter([*docs, docs[0]]))
    assert [label.text for label in find_by_class(svg, "rclus-label")] == expected
    first, second, third = (arrow.get("fill") for arrow in find_by_class(svg, "rclus-arrow"))
    assert first == third != second
    assert find_by_class(render([]), "rclus-arrow") == []


def test_other_input_is_refused(rules, base):
    doc = rules("It rained.")
    for value, type_name in (("text", "str"), (doc[:], "Span"), ([doc, None], "NoneType"), (7, "int")):
        with pytest.raises(RclusError, match=f"got a {type_name}"):
            render(value)
    with pytest.raises(RclusError, match="no relation data"):
        render(base("It rained."))


def test_files(rules, tmp_path):
    svg = render(rules(PARAGRAPH), tmp_path / "a.svg")
    assert (tmp_path / "a.svg").read_text(encoding="utf-8").strip() == svg
    assert "<script>alert(1)</script>" in "".join("".join(ElementTree.fromstring(svg).itertext()).split())
    with pytest.raises(RclusError, match=".svg or .html"):
        render(rules("Hi."), tmp_path / "a.png")


def test_a_paragraph_has_no_overlapping_text_in_a_browser(rules, tmp_path, chromium):
    render(rules(PARAGRAPH), tmp_path / "a.html", width=500)
    with chromium(tmp_path / "a.html") as page:
        assert page.locator("script, img").count() == 0
        assert "Norvik Systems → date_founded" in page.locator(".rclus-label").all_text_contents()
        svg_box, *boxes = page.eval_on_selector_all(
            "svg, text", "all => all.map(e => e.getBoundingClientRect().toJSON())"
        )
    assert svg_box["width"] == 500
    assert all(svg_box["left"] <= b["left"] and b["right"] <= svg_box["right"] for b in boxes)
    for a, b in combinations(boxes, 2):
        overlap_width = min(a["right"], b["right"]) - max(a["left"], b["left"])
        assert overlap_width < 2 or min(a["bottom"], b["bottom"]) <= max(a["top"], b["top"])
