import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_rclus.text.lexicon.layout import LayoutLexicon, get_layout_lexicon
from spacy_rclus.text.normalization import is_plain_text, normalize_text

from ..layouts import layout_texts

LEXICON = get_layout_lexicon("en")
VOCABULARY = {
    "established",
    "blue-collar",
    "bluecollar",
    "induced",
    "the",
    "was",
    "in",
    "by",
    "founded",
    "lives",
}
NAMES = re.compile(r"\b(?:ada|berg|oslo|norvik|brien|o|bbc|mcrae|u\.s)\b")
PROSE = (
    "Ada Berg (1 May 1900 - 2 June 1980) was a Norwegian chemist. In 1931 she and Dr. Tom J. Reed established "
    "Norvik Marine Holdings in the U.S. Virgin Islands, where its blue-collar staff numbered 45. The Oslo "
    "Chemical Society named her Honorary Vice President in 1950."
)


def find_names(texts):
    return [[match.span() for match in NAMES.finditer(text)] for text in texts]


def normalize(text, lexicon=LEXICON):
    return normalize_text(text, lexicon, VOCABULARY.__contains__, find_names)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\ufeffAda\xa0Berg  left\tNor\xadvik\u200b.", "Ada Berg left Norvik."),
        ("Rene\u0301e joined the ﬁrm.", "Renée joined the firm."),
        ("Ada left.\r\n\r\n\r\n  Tom stayed.\n", "Ada left.\n\nTom stayed.\n"),
        ("Berg &amp; Reed&#39;s chief is&amp;nbsp;Ada.", "Berg & Reed's chief is Ada."),
        (
            "Ada left.[1][2] Tom [3, 5–7], too,[a] left.[who?] So² did Eva[^x].",
            "Ada left. Tom, too, left. So² did Eva.",
        ),
        ("Ada left Oslo.¹² Tom left.[4]Eva[5]'s son left.", "Ada left Oslo. Tom left. Eva's son left."),
        ("**Ada** _Berg_ led `Norvik` and ***Acme***.", "Ada Berg led Norvik and Acme."),
        ("![logo](a.png)[Ada](x_(y).md) met [[Tom Reed|Tom]] at [Acme][1].", "Ada met Tom at Acme."),
        (
            '<p>The <a href="x">Norvik</a> site<sup>[1]</sup></p><p>Ada left.</p>',
            "The Norvik site\n\nAda left.\n\n",
        ),
        ("Ada Berg founded\nNorvik in 1950.", "Ada Berg founded Norvik in 1950."),
        ("Tom owns\nNorvik Marine.", "Tom owns Norvik Marine."),
        ("> Ada Berg was born\n> in Oslo.", "Ada Berg was born in Oslo."),
        ("Norvik was estab-\nlished by a co-\nfounder.", "Norvik was established by a co-founder."),
        ("An aspirin-\ninduced rash, pre-\nand post-war.", "An aspirin-induced rash, pre- and post-war."),
        (
            "## Early life ##\nAda sang.\n\nCareer\n======\nAda left.",
            "Early life\nAda sang.\n\nCareer\n\nAda left.",
        ),
        (
            "1. Ada led Acme\n2) Tom led\n   Norvik\n- [x] Eva left.",
            "Ada led Acme.\nTom led Norvik.\nEva left.",
        ),
        (
            "Acme was founded by:\n\n* Ada Berg\n* Tom Reed\n* Eva",
            "Acme was founded by Ada Berg, Tom Reed and Eva.",
        ),
        ("Staff:\n•\tAda Berg\n•\tTom Reed", "Staff:\nAda Berg.\nTom Reed."),
        ("ADA O'BRIEN'S FIRM LEFT THE BBC IN MAY 1950.", "Ada O'Brien's firm left the BBC in May 1950."),
        (
            "dr. mcrae is ceo of norvik bank. he may leave the u.s. soon",
            "Dr. McRae is CEO of Norvik Bank. He may leave the U.S. soon",
        ),
        ("Tom wrote: NORVIK WAS FOUNDED BY ADA, he says.", "Tom wrote: Norvik was founded by Ada, he says."),
        ("Ada lives in the U.K. Tom Reed lives in Oslo.", "Ada lives in the U.K.\nTom Reed lives in Oslo."),
        ("Ada Berg (1900–1980) sang.", "Ada Berg (1900 – 1980) sang."),
    ],
)
def test_layout_is_removed(text, expected):
    assert normalize(text).text == expected
    assert not is_plain_text(text, LEXICON)


@pytest.mark.parametrize(
    "text",
    [
        PROSE,
        "Benzo[a]pyrene covers 5 km² if [he] is right [1999].",
        "Set max_path to 2 * 3 * 4 when x < y and y > z; write to <ada@example.com>.",
        "The IBM CEO met NATO staff at AT&T; R&D grew.",
        "Early life\nAda was born in Oslo.\nShe sang.",
        "Norvik Marine Annual Report\nAda Berg joined it.",
        "Ada Berg works for Norvik Marine Holdings\nTom Reed works for Acme Chemical Company",
        "Ada said that sales in the U.S. Gulf States had fallen.",
        "Tom joined the U.S. Army stationed in Guam. Mayor Eva Lund (1990–1994) left.",
    ],
)
def test_prose_is_unchanged(text):
    assert normalize(text).text == text


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_wrapping_at_any_width_is_reverted(newline):
    for width in range(38, 101):
        assert normalize(textwrap.fill(PROSE, width).replace("\n", newline)).text == PROSE, width


@pytest.mark.parametrize(
    ("table", "sentences"),
    [
        (
            "| Year | Name | Mentor |\n|--:|---|---|\n| 1950 | **Ada** | Tom |\n| 1960 | Eva | n/a |",
            ["Tom is the mentor of Ada in 1950.", "Eva's year is 1960."],
        ),
        (
            "Firm\tFounded\tOwned by\tEmployees\nAcme\t1950\tNorvik Ltd.\t45",
            ["Acme was founded in 1950.", "Acme is owned by Norvik Ltd.", "Acme has 45 employees."],
        ),
        ("Name      Title  Company\nAda Berg  CEO    Acme", ["Ada Berg is CEO of Acme."]),
        ("Buyer | Target | Price\nAcme | Norvik | $4 million", ["Acme acquired Norvik for $4 million."]),
        ("Founder | Company\nAda | Acme", ["Ada is founder of Acme."]),
        ("Field | Value\nName | Ada\nSpouse | Tom", ["Ada is married to Tom."]),
        (
            "<table><tr><th>Drug</th><th>Treats</th></tr>\n<tr><td>Aspirin</td><td>pain</td></tr></table>",
            ["Aspirin treats pain."],
        ),
        ("A | B\nAda | Tom | Eva", []),
    ],
)
def test_a_cell_is_stated_with_its_subject_and_header(table, sentences):
    assert [line for line in normalize(table).text.split("\n") if line.endswith(".")] == sentences


def test_characters_map_to_their_source():
    edited = normalize("Name | Mentor | Born\n**Rene\u0301e** | Tom | 1950")
    for match in re.finditer("Renée|mentor|1950", edited.text):
        source = edited.source[edited.starts[match.start()] : edited.ends[match.end() - 1]]
        assert source == {"Renée": "Rene\u0301e", "mentor": "Mentor", "1950": "1950"}[match[0]]
    assert edited.text.count("Renée") == 2


@settings(max_examples=400)
@given(layout_texts, st.sampled_from([LEXICON, LayoutLexicon()]))
def test_unedited_characters_are_those_of_the_source_in_order(text, lexicon):
    edited = normalize(text, lexicon)
    assert len(edited.starts) == len(edited.ends) == len(edited.text)
    assert ((edited.starts >= 0) & (edited.starts <= edited.ends) & (edited.ends <= len(text))).all()
    offsets = edited.starts[~edited.is_edited].tolist()
    assert offsets == sorted(set(offsets))
    assert [text[i] for i in offsets] == [c for c, flag in zip(edited.text, edited.is_edited) if not flag]
