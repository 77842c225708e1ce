"""The CPU time of each interface on a small and a large input, as a multiple of parsing that input."""

import shutil
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy.language import Language

from . import BASE, RULES, Job, Table
from .commands import measure_command, measure_rclus, write_corpus
from .probes import SHORT_TEXT, measure_seconds
from .ratios import PARAGRAPH_COUNT, extract_one_by_one, extract_relations

DESCRIBED_SCHEMA = {
    "entities": {"OCCUPATION": {"description": "an occupation"}},
    "relations": {"works_as": {"head": "PERSON", "tail": "OCCUPATION", "phrase": "{head} works as {tail}"}},
}
REPEAT_COUNT = 3
TEXT_LENGTH = 4_000
CORPUS_LENGTHS = (15_000, 150_000)
"""In characters. `check` reads at most the larger one."""
PARSING_PROGRAM = """
import sys, spacy, srsly

texts = (record["text"] for record in srsly.read_jsonl(sys.argv[1]))
for doc in spacy.load("en_core_web_md").pipe(texts, batch_size=8):
    pass
"""


def format_cost(seconds: float, reference_seconds: float) -> str:
    return f"{seconds:.3g} s ({seconds / reference_seconds:.2f}x)"


def measure_components(job: Job) -> Table:
    pipelines = {name: job.load_pipeline(name) for name in (BASE, RULES, *job.pipelines)}
    for name, schema in ("Zero-shot", None), ("Zero-shot, with a described type", DESCRIBED_SCHEMA):
        pipelines[name] = job.load_pipeline(BASE)
        pipelines[name].add_pipe("rclus", config={"schema": schema})
    # All inputs differ, so that no NLI score can be reused.
    openings = "\n".join(job.sample_texts(2 * TEXT_LENGTH, PARAGRAPH_COUNT))
    sentences = list(pipelines[BASE](openings).sents)
    text = "".join(sentence.text_with_ws for sentence in sentences[: len(sentences) // 2])
    sentences = [sentence.text.strip() for sentence in sentences[len(sentences) // 2 :]]
    short_texts = [SHORT_TEXT.replace("Berg", name) for name in ("Lund", "Reed", "Novak")]
    calls: dict[str, tuple[Callable[[Language, list[str]], None], list[str]]] = {
        f"`nlp(text)`, {len(short_texts)} short texts": (extract_one_by_one, short_texts),
        f"`nlp(text)`, {len(text):,} characters": (extract_one_by_one, [text]),
        f"`nlp.pipe`, {len(sentences)} sentences": (extract_relations, sentences),
    }
    costs = {}
    for name, nlp in pipelines.items():
        extract_relations(nlp, [SHORT_TEXT])
        repeats = range(1 if "rclus" in nlp.pipe_names else REPEAT_COUNT)
        costs[name] = [
            min(measure_seconds(partial(call, nlp), texts, time.process_time) for _ in repeats)
            for call, texts in calls.values()
        ]
    rows = [[name, *map(format_cost, seconds, costs[BASE])] for name, seconds in costs.items()]
    return Table("CPU time, and its multiple of the base pipeline's:", ["Pipeline", *calls], rows)


def measure_parsing(corpus: Path) -> float:
    return measure_command("-c", PARSING_PROGRAM, corpus).cpu_seconds


def measure_commands(job: Job, character_count: int) -> list[str]:
    """`explain` takes a passage and not a corpus, so it gets a thirtieth of the text."""
    pipeline, texts = job.pipelines["en_rclus_fast"], job.sample_texts(character_count)
    passage = texts[0][: sum(map(len, texts)) // 30]
    with TemporaryDirectory() as name:
        corpus = write_corpus((directory := Path(name)) / "corpus.jsonl", texts)
        commands = [
            ("extract", pipeline, corpus, "--output", directory / "out.jsonl", "--n-process=1"),
            ("discover", corpus, "--output", directory / "schema.yml"),
            ("check", "default", corpus),
        ]
        reference = measure_parsing(corpus)
        costs = [format_cost(measure_rclus(*command).cpu_seconds, reference) for command in commands]
        reference = measure_parsing(write_corpus(corpus, [passage]))
        costs.append(format_cost(measure_rclus("explain", pipeline, "--", passage).cpu_seconds, reference))
    return [f"{sum(map(len, texts)):,}; {len(passage):,}", *costs]


def measure_report(project: Path) -> list[str]:
    """The report is written to a copy of the project's metrics."""
    with TemporaryDirectory() as directory:
        shutil.copytree(project / "metrics", Path(directory, "metrics"))
        for path in project.iterdir():
            if path.name != "metrics":
                Path(directory, path.name).symlink_to(path)
        seconds = measure_rclus("report", directory).cpu_seconds
        reference = measure_parsing(write_corpus(Path(directory, "empty.jsonl"), []))
    return [project.name, format_cost(seconds, reference)]


def measure_tables(job: Job) -> Iterator[Table]:
    yield measure_components(job)
    yield Table(
        "Commands with `en_rclus_fast`: CPU time, and its multiple of a program that loads the base pipeline and "
        "parses the same text:",
        ["Characters: corpus; passage", "`extract`", "`discover`", "`check`", "`explain`"],
        [measure_commands(job, length) for length in CORPUS_LENGTHS],
    )
    projects = dict.fromkeys(Path(pipeline).resolve().parents[1] for pipeline in job.pipelines.values())
    if rows := [measure_report(project) for project in projects if (project / "metrics").is_dir()]:
        caption = (
            "`report` on the pipelines' projects: CPU time, and its multiple of loading the base pipeline:"
        )
        yield Table(caption, ["Project", "`report`"], rows)
