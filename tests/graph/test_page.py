from functools import cache

import pytest

from spacy_rclus.graph import write_graph
from spacy_rclus.graph.facts import Evidence, Fact, Node

MARKUP = '</script><img src=x onerror="alert(1)"> & #=%'
COUNT_OVERLAPS = """labels => {
  const boxes = labels.map((label) => label.getBoundingClientRect());
  const overlaps = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  return labels.filter((_, i) => boxes.slice(0, i).some((box) => overlaps(box, boxes[i]))).length;
}"""


@cache
def make_node(name, type="ORG", aliases=()):
    return Node(id=name.lower(), name=name, type=type, aliases=aliases)


def make_fact(head, relation, tail, score, *, page=None, metadata=None, **options):
    sentence = f"🎻 {head.name} {relation} {tail.name}."
    offsets = 2, 2 + len(head.name), len(sentence) - 1 - len(tail.name), len(sentence) - 1
    evidence = Evidence("notes.pdf", score, sentence, 0, *offsets, page=page, metadata=metadata or {})
    return Fact(head, relation, tail, score, 1, [evidence], **options)


@pytest.fixture(scope="module")
def page_path(tmp_path_factory):
    ase, tom = make_node("Åse Marie Bjørnstad Sr.", "PERSON"), make_node("Tom O’Lund", "PERSON")
    norvik, hub = make_node("Norvik", aliases=("Northern Shipping",)), make_node("Hub Holdings")
    facts = [
        make_fact(ase, "born_in", make_node("Łódź", "GPE"), 0.99, status="conflicting", conflicts=("Lima",)),
        make_fact(ase, "spouse", tom, 0.98, symmetric=True, status="known"),
        make_fact(
            *(ase, "ceo_of", norvik, 0.97),
            **{"start_date": "2015", "end_date": "2021-03", "temporal_status": "ended"},
            qualifiers={"salary": "$1 million"},
            page=7,
            metadata={"url": "javascript:alert(1)", "tags": ["a", 1], MARKUP: MARKUP, "empty": None},
        ),
        make_fact(norvik, MARKUP, make_node(MARKUP, MARKUP), 0.96, qualifiers={MARKUP: MARKUP}),
        *(
            make_fact(
                hub, f"relation_{i % 3}", make_node(f"Subsidiary with a rather long name {i // 2}"), 0.5
            )
            for i in range(120)
        ),
    ]
    write_graph(facts, path := tmp_path_factory.mktemp("page") / "graph.html")
    return path


def get_matches(page, query):
    page.fill("#search", query)
    return page.locator("#matches a").all_inner_texts()


def test_search_by_any_words_with_or_without_accents(page_path, chromium):
    expected = {
        "bjornstad ase": ["Åse Marie Bjørnstad Sr."],
        "A\u030ase  BJØRN": ["Åse Marie Bjørnstad Sr."],
        "lodz": ["Łódź"],
        "o'lund": ["Tom O’Lund"],
        "shipping": ["Norvik"],
        "nörvik": ["Norvik"],
        "ase norvik": [],
    }
    with chromium(page_path) as page:
        assert {query: get_matches(page, query) for query in expected} == expected
        assert page.inner_text("#summary") == "No entity has these words"
        assert get_matches(page, "name 5")[0] == "Subsidiary with a rather long name 5"
        page.go_back()
        assert (page.input_value("#search"), page.inner_text("#summary")) == ("", "124 facts")


def test_keyboard_reaches_neighbors_and_evidence(page_path, chromium):
    def press_keys(*keys):
        for key in keys:
            page.keyboard.press(key)

    with chromium(page_path) as page:
        press_keys("Tab", *"lodz", "ArrowDown", "Enter")
        assert page.inner_text("#summary") == "1 fact about Łódź"
        press_keys("Tab", "Tab", "Enter")
        assert page.inner_text("#heading") == "Åse Marie Bjørnstad Sr."
        press_keys(*["Tab"] * 4, "Enter")
        assert page.locator("details[open] mark").all_inner_texts() == ["Åse Marie Bjørnstad Sr.", "Łódź"]
        page.locator(".edge").nth(1).press("Enter")
        assert page.locator("details[open]").count() == 2
        page.go_back()
        assert (
            page.inner_text("#heading") == "Łódź" and page.inner_text(":focus") == "Åse Marie Bjørnstad Sr."
        )


def test_filters_history_and_scroll_position(page_path, chromium):
    def get_state():
        controls = [page.input_value(name) for name in ("#relation", "#time")]
        return *controls, page.inner_text("#summary"), page.locator("aside").evaluate("e => e.scrollTop") > 0

    with chromium(page_path) as page:
        page.click("#more")
        page.locator(".fact summary").last.click()
        page.locator(".fact a").last.click()
        assert get_state() == ("", "", "2 facts about Subsidiary with a rather long name 59", False)
        page.go_back()
        assert get_state() == ("", "", "124 facts", True)
        assert (page.locator(".fact").count(), page.locator("details[open]").count()) == (124, 1)
        page.select_option("#time", "ended")
        page.locator(".node", has_text="Åse").locator("circle").click()
        filtered = ("", "ended", "1 of 3 facts about Åse Marie Bjørnstad Sr. (filters hide 2)", False)
        assert get_state() == filtered
        page.click("#clear")
        assert get_state()[:3] == ("", "", "3 facts about Åse Marie Bjørnstad Sr.")
        page.go_back()
        assert get_state() == filtered
        page.goto("about:blank")
        page.go_back()
        assert get_state() == filtered


def test_dates_qualifiers_and_fields_are_shown_as_text(page_path, chromium):
    with chromium(page_path) as page:
        page.click("#expand")
        text = page.inner_text(".fact:has-text('ceo_of')")
        assert "2015 to 2021-03 · ended · salary: $1 million" in text and "notes.pdf · page 7" in text
        assert 'tags: ["a", 1]' in text and "url: javascript:alert(1)" in text and "empty" not in text
        assert f"{MARKUP}: {MARKUP}" in text
        assert "the knowledge base has Lima" in page.inner_text("#facts")
        legend = page.locator("#legend li").all_text_contents()
        assert legend == ["ORG", "PERSON", "GPE", MARKUP, "conflicting", "known", "ended"]
        page.locator(".fact a").nth(7).click()
        assert page.inner_text("#heading") == MARKUP
        assert not page.locator("img, a:not([href^='#'])").count()


def test_labels_do_not_overlap(page_path, chromium):
    with chromium(page_path) as page:
        for width, fragment, min_edge_count in (
            (1280, "", 8),
            (1280, "entity=hub+holdings", 40),
            (390, "entity=hub+holdings", 10),
        ):
            page.set_viewport_size({"width": width, "height": 800})
            page.goto(f"{page_path.as_uri()}#{fragment}")
            assert page.locator(".edge").count() >= min_edge_count
            assert page.locator("#drawing text").evaluate_all(COUNT_OVERLAPS) == 0


def test_an_empty_graph(tmp_path, chromium):
    write_graph([], tmp_path / "graph.html")
    with chromium(tmp_path / "graph.html") as page:
        assert page.inner_text("#summary") == "0 facts"
