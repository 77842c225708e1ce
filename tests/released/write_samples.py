"""Writes the samples into the working directory. Runs only with spacy-rclus 0.1.0: see README.md."""

import json
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path

import spacy
from spacy.tokens import DocBin
from spacy.training import Example
from tokenizers import ByteLevelBPETokenizer
from transformers import RobertaConfig, RobertaForMaskedLM, RobertaTokenizer

import spacy_rclus

SCHEMA = """\
version: 1
exclusive: false
entities:
  PLACE: [GPE, LOC]
  CROP:
    labels: [PRODUCT]
    words: [coffee, cocoa, sugar cane]
relations:
  born_in:
    head: PERSON
    tail: PLACE
    phrase: ["{head} was born in {tail}", "{head} is a native of {tail}"]
    triggers: [born, birthplace, native]
    examples: ["{head: Ann Berg} was born in {tail: Oslo}."]
    counter_examples: ["{head: Ann Berg} visited {tail: Oslo}."]
  founded_by:
    head: ORG
    tail: PERSON
    phrase: "{head} was founded by {tail}"
    patterns: ["{tail} founded {head}"]
  spouse:
    head: PERSON
    tail: PERSON
    symmetric: true
    phrase: "{head} married {tail}"
  exports:
    head: PLACE
    tail: CROP
    phrase: "{head} exports {tail}"
    triggers: [export, ship]
    max_path: 3
"""
TEXTS = [
    "Tom Reed was born in Paris. Microsoft was founded by Bill Gates.",
    "Tom Reed married Mary Shaw. She was born in Zürich.",
    "Brazil exports coffee. Tom Reed was not born in Rome.",
    # No rule matches "hails from": only trained weights can tell these two sentences apart.
    "Mary Shaw hails from Madrid. Mary Shaw flew to Berlin.",
    "Tom Reed was born in Paris. John Smith was born in London.",
]
PEOPLE = ["Tom Reed", "Mary Shaw", "John Smith", "Susan Clark", "Peter Brown"]
CITIES = ["Paris", "Madrid", "Berlin", "Rome"]
VERB_LABELS = {"born": "born_in", "hails": "born_in", "founded": "founded_by", "married": "spouse"}
TEMPLATES = [
    "{person} was born in {city}.",
    "{person} hails from {city}.",
    "{person} flew to {city}.",
    "{person} died in {city}.",
    "{company} was founded by {person}.",
    "{company} was sued by {person}.",
    "{person} married Ann Berg.",
    "{person} met Ann Berg.",
    "{country} exports {crop}.",
    "{country} imports {crop}.",
]
TRAINING_TEXTS = sorted(
    {
        template.format(person=person, city=city, company=company, country=country, crop=crop)
        for template, person, (city, company, country, crop) in product(
            TEMPLATES,
            PEOPLE,
            zip(
                CITIES,
                ["Microsoft", "Intel", "IBM", "Boeing"],
                ["Brazil", "Ghana", "Kenya", "Peru"],
                ["coffee", "cocoa"] * 2,
            ),
        )
    }
)
SETTINGS = {"schema": "deleted/schema.yml", "threshold": 0.45, "thresholds": {"spouse": 0.4}}


@spacy_rclus.labeling_functions.register("released_verbs")
def label_by_verb(head, tail):
    labels = VERB_LABELS | {"exports": "exports"}
    return next((labels[token.text] for token in head.sent if token.text in labels), False)


def build_pipeline(components):
    nlp = spacy.blank("en")
    nlp.add_pipe("rclus_triples", config={"max_neighbors": 12})
    for name, config in components.items():
        nlp.add_pipe(name, config=SETTINGS | config)
    return nlp


def annotate(nlp, texts):
    return list(nlp.pipe(BASE.pipe(texts)))


def list_relations(doc):
    return [
        [r.head.text, r.label, r.tail.text, r.modality, r.score]
        for r in spacy_rclus.get_relations(doc, facts_only=False)
    ]


def write_tiny_encoder(directory):
    pieces = ByteLevelBPETokenizer()
    pieces.train_from_iterator(
        TRAINING_TEXTS, vocab_size=450, special_tokens=["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    )
    directory.mkdir()
    pieces.save_model(str(directory))
    tokenizer = RobertaTokenizer.from_pretrained(directory)
    tokenizer.save_pretrained(directory)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = RobertaConfig(vocab_size=len(tokenizer), max_position_embeddings=300, **sizes)
    RobertaForMaskedLM(config).save_pretrained(directory)


def train(nlp, name, docs, step_count):
    """Train one component on the votes in `docs`."""
    examples = [Example(doc.copy(), doc) for doc in docs]
    pipe = nlp.get_pipe(name)
    pipe.initialize(lambda: examples)
    optimizer = nlp.create_optimizer()
    optimizer.learn_rate = 0.002
    for step in range(step_count):
        pipe.update(examples[step % 4 :: 4], sgd=optimizer)


def write_pipelines():
    labelled = annotate(
        build_pipeline({"rclus_function_labeler": {"functions": ["released_verbs"]}}), TRAINING_TEXTS
    )
    rules = build_pipeline({"rclus_pattern_labeler": {}})
    labelers = build_pipeline(
        {
            "rclus_kb_labeler": {"kb": "deleted/kb.csv"},
            "rclus_function_labeler": {"functions": ["released_verbs"]},
            "rclus_entailment_labeler": {"budget": 40},
        }
    )
    widths = {"feature_width": 16, "mention_width": 16, "word_clusters": 8}
    fast = build_pipeline({"rclus_rehession": {"model": {"settings": widths}}})
    # Word clusters are computed from vectors. Those of the whole base vocabulary would take megabytes.
    fast.get_pipe("rclus_rehession").vocab = vocab = spacy.Vocab()
    for word in sorted({token.lower_ for doc in labelled for token in doc}):
        vocab.set_vector(word, BASE.vocab.get_vector(word))
    train(fast, "rclus_rehession", labelled, 200)
    fast.get_pipe("rclus_rehession").vocab = fast.vocab

    write_tiny_encoder(Path("deleted/encoder"))
    classifier = spacy.blank("en")
    for name in fast.pipe_names:
        classifier.add_pipe(name, source=fast)
    config = {"model": {"name": "deleted/encoder"}, "gate_threshold": 0.15, "gate_weight": 0.3}
    classifier.add_pipe("rclus_classifier", config=SETTINGS | config)
    train(classifier, "rclus_classifier", labelled, 200)

    settings = {"hidden": [16], "latent": 8, "keep": 0.9, "pretrain_epochs": 60, "learn_rate": 0.005}
    clusterer = build_pipeline({"rclus_pattern_labeler": {}, "rclus_clusterer": {"settings": settings}})
    train_docs = annotate(rules, TRAINING_TEXTS)
    clusterer.get_pipe("rclus_clusterer").initialize(lambda: [Example(doc.copy(), doc) for doc in train_docs])

    pipelines = {"rules": rules, "labelers": labelers, "fast": fast, "classifier": classifier}
    Path("pipelines").mkdir()
    for name, nlp in (pipelines | {"clusterer": clusterer}).items():
        nlp.to_disk(f"pipelines/{name}")


def run_saved_pipelines():
    """The relations of each saved pipeline, or of each labeler alone, in the base pipeline."""
    runs = []
    for name, components in [
        ("rules", ["rclus_pattern_labeler"]),
        ("labelers", ["rclus_kb_labeler"]),
        ("labelers", ["rclus_function_labeler"]),
        ("labelers", ["rclus_entailment_labeler"]),
        ("fast", ["rclus_rehession"]),
        ("classifier", ["rclus_rehession", "rclus_classifier"]),
        ("clusterer", ["rclus_pattern_labeler", "rclus_clusterer"]),
    ]:
        saved, nlp = spacy.load(f"pipelines/{name}"), spacy.blank("en")
        for component in ["rclus_triples", *components]:
            nlp.add_pipe(component, source=saved)
        relations = [list_relations(doc) for doc in annotate(nlp, TEXTS)]
        runs.append({"pipeline": name, "components": components, "relations": relations})
    return runs


def write_docbin():
    docs = annotate(spacy.load("pipelines/rules"), TEXTS)
    for index, doc in enumerate(docs):
        doc.user_data["id"] = f"d{index}"
    DocBin(docs=docs, store_user_data=True).to_disk("docs.spacy")
    return [
        {
            "relations": list_relations(doc),
            "paths": [[t.text for t in r.path] for r in spacy_rclus.get_relations(doc, facts_only=False)],
            "votes": [[head.text, tail.text, *values] for head, tail, *values in spacy_rclus.get_votes(doc)],
        }
        for doc in docs
    ]


def run_command(command, answers=""):
    arguments = [sys.executable, "-m", "spacy_rclus", *command.split()]
    subprocess.run(arguments, input=answers, text=True, check=True)


def write_command_outputs():
    records = [{"id": f"d{index}", "text": text, "source": "sample"} for index, text in enumerate(TEXTS)]
    Path("deleted/texts.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    run_command(
        "extract en_core_web_md deleted/texts.jsonl --schema schema.yml --keep-non-facts -o extracted.jsonl"
    )
    shutil.rmtree(".extracted.jsonl.rclus")
    for suffix in ("csv", "jsonl", "graphml", "ttl", "html"):
        run_command(f"graph extracted.jsonl --schema schema.yml -o graphs/facts.{suffix}")

    gold_relations = {
        0: [([0, 8], "born_in", [21, 26]), ([28, 37], "founded_by", [53, 63])],
        3: [([0, 9], "born_in", [21, 27])],
        4: [([0, 8], "born_in", [21, 26])],
    }
    for index, record in enumerate(records):
        record["scope"] = ["born_in", "founded_by"]
        record["relations"] = [dict(zip(("head", "label", "tail"), r)) for r in gold_relations.get(index, ())]
    Path("gold.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    run_command("evaluate extracted.jsonl gold.jsonl -o scores.json")

    run_command("review extracted.jsonl --decisions decisions.jsonl --paths", "y\n" * 10)
    run_command("review extracted.jsonl --decisions decisions.jsonl", "y\nn\ns\n" + "y\n" * 10)
    run_command("init deleted/project")
    shutil.copy("deleted/project/project.yml", "project.yml")
    shutil.copytree("deleted/project/configs", "configs")


if __name__ == "__main__":
    spacy.util.fix_random_seed(0)
    BASE = spacy.load("en_core_web_md")
    Path("deleted").mkdir()
    for path in ("schema.yml", "deleted/schema.yml"):
        Path(path).write_text(SCHEMA)
    Path("deleted/kb.csv").write_text(
        "head,relation,tail\nMary Shaw,born_in,Madrid\nMicrosoft Corp.,founded_by,Bill Gates\n"
    )
    write_pipelines()
    write_command_outputs()
    shutil.rmtree("deleted")  # A saved pipeline must not need the files that it was built from.
    expected = {"texts": TEXTS, "runs": run_saved_pipelines(), "docs": write_docbin()}
    Path("expected.json").write_text(json.dumps(expected, indent=1) + "\n")
