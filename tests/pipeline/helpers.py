"""Schemas and component lists that the pipeline tests share."""

TRIPLES = ("rclus_triples", {})
PATTERNS = ("rclus_pattern_labeler", {})
FOUNDED = {
    "relations": {"founded_by": {"head": "ORG", "tail": "PERSON", "phrase": "{head} was founded by {tail}"}}
}
BORN = {"relations": {"born_in": {"head": "PERSON", "tail": "GPE", "phrase": "{head} was born in {tail}"}}}
TEXT = "Microsoft was founded by Bill Gates. Tom Reed was born in Paris."


def get_facts(doc):
    return [(r.head.text, r.label, r.tail.text) for r in doc._.relations]
