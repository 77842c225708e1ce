"""The cache of builds, parses and results. Each key is a digest of the content that the entry depends on."""

import json
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

import spacy_rclus
from spacy_rclus.files import compute_digest

BENCHMARKS_DIRECTORY = Path(__file__).parent.resolve()
CONFIGS_DIRECTORY = BENCHMARKS_DIRECTORY.parent / "configs"
CACHE_DIRECTORY = BENCHMARKS_DIRECTORY / "runs"
NLI_CACHE_DIRECTORY = CACHE_DIRECTORY / "cache"
"""Keyed by the model and the query, so the scores stay valid when the source changes."""
BASE = "en_core_web_md"


def compute_key(*inputs: Any) -> str:
    """Return a short digest of JSON values, in which a `Path` stands for its content."""
    return sha256(json.dumps(inputs, default=compute_digest).encode()).hexdigest()[:16]


@cache
def compute_source_key() -> str:
    """Return the key of the package with its fitted weights, the configs, and the models' libraries."""
    versions = [version(name) for name in (BASE, "spacy", "torch", "transformers")]
    return compute_key(Path(spacy_rclus.__file__).parent, CONFIGS_DIRECTORY, versions)


@cache
def compute_scripts_key() -> str:
    return compute_key(*sorted(BENCHMARKS_DIRECTORY.glob("*.py")))
