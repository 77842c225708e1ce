"""The notation of the lexicons' word lists."""

type Words = frozenset[str]


def split_words(text: str) -> Words:
    """Split at whitespace. An underscore joins the words of one item."""
    return frozenset(item.replace("_", " ") for item in text.split())
