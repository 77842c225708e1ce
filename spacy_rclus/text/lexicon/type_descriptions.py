"""The English of the NLI hypotheses about entity types."""

import re

PHRASE_HYPOTHESIS = "{phrase} is {description}."
CONTEXT_HYPOTHESIS = '"{phrase}" is the name of {description}.'
MAX_ALTERNATIVE_COUNT = 4
_PREAMBLE = re.compile(r"^(?:the |a )?names? of |\.$", re.IGNORECASE)
_SEPARATOR = re.compile(r",? or (?:other )?|, ")
_EXAMPLE_CUE = re.compile(r"[(:]|\b(?:such as|like|including|for example|e\.g)\b")
_ARTICLE = re.compile(r"an? ")
_COMPLEMENT = re.compile(r"[(:;]|\b(?:of|in|on|at|by|to|for|from|with|as|and|that|which|who|like|not)\b")


def normalize_description(description: str) -> str:
    """Return `description` as the end of a sentence: "The name of a river." gives "a river"."""
    text = _PREAMBLE.sub("", " ".join(description.split()))
    return text[0].lower() + text[1:] if text.startswith(("A ", "An ", "Any ", "The ")) else text


def split_alternatives(description: str) -> list[str]:
    """Split "a river, lake or sea" into "a river", "a lake" and "a sea". Any longer wording stays whole.

    An NLI model entails one alternative more reliably than their disjunction.
    """
    parts = _SEPARATOR.split(description)
    is_simple = not _COMPLEMENT.search(description) and all(0 < len(part.split()) <= 4 for part in parts)
    if " or " not in description or len(parts) > MAX_ALTERNATIVE_COUNT or not is_simple:
        return [description]
    if not _ARTICLE.match(description):
        return parts
    return [
        part if _ARTICLE.match(part) else f"{'an' if part[0] in 'aeiou' else 'a'} {part}" for part in parts
    ]


def find_class_words(description: str) -> set[str]:
    """Return the words of `description` in lower case, without those of any examples: "a metal such as tin"."""
    return set(re.findall(r"\w+", _EXAMPLE_CUE.split(description.lower())[0]))
