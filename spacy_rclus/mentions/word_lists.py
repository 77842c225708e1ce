"""Mentions from a schema's word lists. They need no parsing, so a schema edit never reparses a corpus."""

from ..data.types import Mention
from ..schema import Schema
from ..text.parse import Parse
from ..text.word_list import WordList
from .titles import extend_title


class WordListMentions:
    def __init__(self, schema: Schema) -> None:
        entries = (
            (word, name) for name, entity_type in schema.entities.items() for word in entity_type.words
        )
        self._word_list = WordList(entries, exact_acronyms=True)
        self._words = {
            name: {word.lower() for word in entity.words} for name, entity in schema.entities.items()
        }

    def add_mentions(self, parse: Parse, mentions: list[Mention]) -> list[Mention]:
        """Each longest match becomes a mention, or adds its types to the mention with the same span.

        A match inside a longer name is ignored, and so is every match in a Doc with given spans. In a list
        of job titles, a match includes its affixes.
        """
        if any(mention.kind == "given" for mention in mentions):
            return mentions
        matches = sorted(self._word_list.find_matches(parse), key=lambda match: (match[0], -match[1]))
        if not matches:
            return mentions
        by_range = {(mention.start, mention.end): mention for mention in mentions}
        by_token = {i: m for m in mentions if m.kind != "word" for i in range(m.start, m.end)}
        next_entity = max((mention.entity for mention in mentions), default=-1) + 1
        covered_end = 0
        for start, end, types in matches:
            if start < covered_end or parse.pos[root := parse.find_root(start, end)] == "VERB":
                continue
            if any(not self._words[name].isdisjoint(parse.lexicon.offices) for name in types):
                title_start, title_end = extend_title(parse, start, end)
                is_free = title_start >= covered_end and by_token.keys().isdisjoint(
                    range(title_start, title_end)
                )
                if is_free or (title_start, title_end) in by_range:
                    start, end, root = title_start, title_end, parse.find_root(title_start, title_end)
            if existing := by_range.get((start, end)):
                by_range[start, end] = existing._replace(labels=tuple(dict.fromkeys(types + existing.labels)))
            elif any((m := by_token.get(i)) and (m.start < start or m.end > end) for i in (start, end - 1)):
                continue
            else:
                by_range[start, end] = Mention(start, end, root, types, "word", next_entity)
                next_entity += 1
            covered_end = end
        return sorted(by_range.values())
