"""A Hypothesis strategy for texts with arbitrary layout."""

from hypothesis import strategies as st

FRAGMENTS = [
    *(
        "Ada Berg",
        "Norvik",
        " was born in Oslo",
        " founded Acme in 1950",
        "FOUNDED BY TOM REED",
        "lower case text",
    ),
    *(" ", " ", "  ", "\n", "\n", "\n\n", "\r\n", "\t", "\xa0", "\xad", "\u200b", "e\u0301", "İ", "ß", "😀"),
    *(
        ".",
        ". ",
        ",",
        ":",
        "-",
        "-\n",
        "\n- ",
        "\n1. ",
        "\n# ",
        "\n> ",
        "\n---\n",
        " | ",
        "|",
        "was led by:\n- ",
    ),
    *("[1]", "**", "_", "[", "](x)", "&amp;", "<b>", "<br>", "</td><td>", "Name | Born | Title | Company\n"),
]
layout_texts = st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join)
