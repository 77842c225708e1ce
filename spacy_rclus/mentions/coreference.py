"""Coreference: which mentions of a document refer to the same entity."""

from ..data.metadata import get_metadata
from ..data.naming import AUTHOR_ENTITY, is_given_pronoun
from ..data.types import Mention
from ..text.parse import Parse
from .anaphora import AnaphorResolver
from .annotations import read_antecedents, read_kb_ids
from .defined_terms import Definition, add_term_mentions, find_definitions
from .entity_index import Entity
from .name_linking import NameLinker
from .nominals import find_nominals


def resolve_coreference(parse: Parse, mentions: list[Mention], *, extend: bool = True) -> list[Mention]:
    """Give coreferent mentions one `entity`, and the names of an entity one first label.

    With `extend`, add the nominals and defined terms that refer to a name. A mention without labels that refers
    to none is dropped. Given spans keep their number and their labels.
    """
    if any(mention.kind == "given" for mention in mentions):
        return _resolve_given_spans(parse, mentions)
    return _resolve_mentions(parse, mentions, extend=extend)


def _resolve_given_spans(parse: Parse, spans: list[Mention]) -> list[Mention]:
    mentions = [span._replace(kind="pronoun") if is_given_pronoun(parse, span) else span for span in spans]
    entities = {mention[:2]: mention.entity for mention in _resolve_mentions(parse, mentions, extend=False)}
    return [span._replace(entity=entities[span[:2]]) for span in spans]


def _resolve_mentions(parse: Parse, mentions: list[Mention], *, extend: bool) -> list[Mention]:
    antecedents: dict[Mention, Mention] = {}
    if definitions := find_definitions(parse, mentions) if extend else []:
        mentions, antecedents = add_term_mentions(parse, mentions, definitions)
    mentions, clusters = read_antecedents(parse, mentions)
    antecedents = clusters | antecedents
    linker = NameLinker(parse, get_metadata(parse.doc).author)
    names = [mention for mention in mentions if mention.kind not in ("pronoun", "noun")]
    linked = linker.link_names(names, antecedents, read_kb_ids(parse, names))
    if extend:
        nouns = {
            noun for entity in linked.values() for noun in (*entity.descriptors, entity.labels[0].lower())
        }
        nouns = nouns.union(parse.lexicon.mentions.descriptors, parse.lexicon.nouns)
        mentions = sorted([*mentions, *find_nominals(parse, mentions, nouns)])
    entities = [linked.get(mention) or linked.get(antecedents.get(mention, mention)) for mention in mentions]
    mentions = [_relabel(parse, mention, entities[i], i) for i, mention in enumerate(mentions)]
    speakers = _find_speakers(parse, linker.author, definitions, linked)
    AnaphorResolver(parse, mentions, entities, speakers).resolve()
    ids: dict[Entity | int, int] = {linker.author: AUTHOR_ENTITY} if linker.author else {}
    return [
        _relabel(parse, mention, entity, ids.setdefault(entity or mention.entity, mention.entity))
        for mention, entity in zip(mentions, entities)
        if mention.labels
    ]


def _relabel(parse: Parse, mention: Mention, entity: Entity | None, entity_id: int) -> Mention:
    """Give a name the first label of `entity`. If that is certain, drop its other NER labels."""
    start, end, root, labels, kind, _ = mention
    if entity and kind == "name" and labels != entity.labels:
        confusable = parse.lexicon.confusable_labels
        if len(entity.labels) == 1 and entity.labels[0] in (parse.lexicon.person, "ORG"):
            labels = tuple([label for label in labels if label not in confusable])
        labels = tuple(dict.fromkeys((entity.labels[0], *labels)))
    return Mention(start, end, root, labels, kind, entity_id)


def _find_speakers(
    parse: Parse, author: Entity | None, definitions: list[Definition], entities: dict[Mention, Entity]
) -> dict[str, Entity]:
    """Return the entity of each first-person form: as defined, else the author, else the defined "Company"."""
    lexicon, speakers = parse.lexicon, {}
    terms = {parse.words[d.end - 1]: entities[d.name] for d in definitions[::-1] if d.name in entities}
    if "company" in terms:
        speakers["we"] = terms["company"]
    if author:
        speakers |= {
            form: author for form, label in lexicon.mentions.first_person.items() if label in author.labels
        }
    return speakers | {
        lexicon.pronouns[word][1]: entity for word, entity in terms.items() if word in lexicon.pronouns
    }
