"""The links that other components of the pipeline have made: coreference clusters, `kb_id` and `ent_id`."""

from collections.abc import Iterator

from spacy.tokens import Doc

from ..data.types import Mention
from ..text.parse import Parse

CLUSTER_PREFIXES = ("coref_clusters", "coref_head_clusters")
"""Of the span groups that the coreference components of spacy-experimental write."""
NO_KB_ID = "NIL"


def read_kb_ids(parse: Parse, mentions: list[Mention]) -> dict[Mention, str]:
    """Return the `kb_id`, or else the `ent_id`, of each name that has one."""
    columns = parse.doc.to_array(["ENT_KB_ID", "ENT_ID"]).reshape(-1, 2)
    if not columns.any():
        return {}
    strings, kb_ids = parse.doc.vocab.strings, {}
    for mention in mentions:
        keys = [
            strings[int(key)] for row in columns[mention.start : mention.end].tolist() for key in row if key
        ]
        if mention.kind == "name" and (kb_id := next((key for key in keys if key != NO_KB_ID), "")):
            kb_ids[mention] = kb_id
    return kb_ids


def _read_clusters(parse: Parse) -> Iterator[list[tuple[int, int]]]:
    """Yield the token ranges of each cluster."""
    doc, to_tokens = parse.source_doc, parse.offset_map.to_tokens
    for key, spans in parse.doc.spans.items():
        if key.startswith(CLUSTER_PREFIXES):
            yield [(span.start, span.end) for span in spans]
    if Doc.has_extension("coref_clusters"):  # fastcoref
        for cluster in doc._.coref_clusters or ():
            yield [to_tokens(start, end) for start, end in cluster]
    if Doc.has_extension("coref_chains"):  # coreferee
        for chain in doc._.coref_chains or ():
            roots = [doc[item.root_index] for item in chain if len(item.token_indexes) == 1]
            yield [to_tokens(root.idx, root.idx + len(root)) for root in roots]


def read_antecedents(parse: Parse, mentions: list[Mention]) -> tuple[list[Mention], dict[Mention, Mention]]:
    """Return `mentions` with the other members of the clusters, and the first name of each member's cluster."""
    if not (clusters := list(_read_clusters(parse))):
        return mentions, {}
    by_token = {i: mention for mention in mentions for i in range(mention.start, mention.end)}
    antecedents, added = {}, []
    for cluster in clusters:
        roots = {parse.find_root(start, end): start for start, end in sorted(cluster) if start < end}
        names = [name for root in roots if (name := _find_name(parse, root, by_token))]
        if not names:
            continue
        antecedents.update(dict.fromkeys([name for name in names if name != names[0]], names[0]))
        for root, start in roots.items():
            if root not in by_token and not _find_name(parse, root, by_token) and names[0].kind == "name":
                is_short = root - start == 1 and start not in by_token
                added.append(
                    Mention(
                        start if is_short else root,
                        root + 1,
                        root,
                        (),
                        "pronoun" if parse.pos[root] == "PRON" else "noun",
                        0,
                    )
                )
                by_token[root] = added[-1]
            if root in by_token and by_token[root] != names[0]:
                antecedents[by_token[root]] = names[0]
    return sorted(mentions + added), antecedents


def _find_name(parse: Parse, root: int, by_token: dict[int, Mention]) -> Mention | None:
    """Return the name that heads a phrase, or is its appositive: "the poet Ada Berg"."""
    for token in (root, parse.find_child(root, {"appos"})):
        mention = by_token.get(token) if token is not None else None
        if mention and mention.kind in ("name", "given") and parse.pos[mention.root] != "PRON":
            return mention
    return None
