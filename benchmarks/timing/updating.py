"""Rerunning `rclus extract` on a directory after one file is added."""

import html
import time
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from spacy_rclus.extraction import pipelines
from spacy_rclus.extraction.run import extract_file
from spacy_rclus.extraction.settings import Settings

from . import Job, Table

FILE_COUNT = 1000
FILE_LENGTHS = (100, 1000)
"""In characters. The shorter a file, the larger the share of its cost that reading it takes."""
TEMPLATES = {".txt": "{}", ".html": "<p>{}</p>", ".eml": "From: Ada Lee <ada@example.com>\n\n{}"}


def measure_update(settings: Settings, texts: list[str]) -> list[str]:
    with TemporaryDirectory() as root:
        (directory := Path(root, "documents")).mkdir()

        def time_extraction(output_name: str) -> tuple[float, bytes]:
            start = time.process_time()
            extract_file(settings, directory, Path(root, output_name), n_process=1)
            return time.process_time() - start, Path(root, output_name).read_bytes()

        for index, (text, suffix) in enumerate(zip(texts, cycle(TEMPLATES))):
            if index == FILE_COUNT:
                time_extraction("updated.jsonl")
            content = TEMPLATES[suffix].format(html.escape(text) if suffix == ".html" else text)
            # The added file sorts first, so that the batches of all other files change.
            (directory / f"{(index + 1) % len(texts):04}{suffix}").write_text(content, encoding="utf8")
        update_seconds, updated = time_extraction("updated.jsonl")
        full_seconds, expected = time_extraction("full.jsonl")
    ratio = f"{update_seconds / full_seconds:.3f}"
    return [f"{full_seconds:.1f} s", f"{update_seconds:.2f} s", ratio, "yes" if updated == expected else "no"]


def measure_tables(job: Job) -> Iterator[Table]:
    settings, rows = Settings(job.pipelines["en_rclus_fast"]), []
    nlp, fingerprint = pipelines.load_extractor(settings), settings.compute_fingerprint()
    with (
        patch.object(pipelines, "load_extractor", return_value=nlp),
        patch.object(Settings, "compute_fingerprint", return_value=fingerprint),
    ):
        for length in FILE_LENGTHS:
            text = "\n\n".join(job._replace(scale=1).sample_texts(length * (FILE_COUNT + 1)))
            texts = [text[index * length : (index + 1) * length] for index in range(FILE_COUNT + 1)]
            rows.append([f"{length:,}", *measure_update(settings, texts)])
    yield Table(
        f"`rclus extract en_rclus_fast` on {FILE_COUNT:,} text, HTML and e-mail files and a new one. CPU time, "
        "without loading and fingerprinting the pipeline:",
        ["Characters a file", "Full run", "Update", "Ratio", "Same output"],
        rows,
    )
