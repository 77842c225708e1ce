"""The command-line options that select the pipeline of a benchmark."""

import argparse

from spacy.language import Language

from spacy_rclus.extraction.pipelines import load_extractor
from spacy_rclus.extraction.settings import Settings


def create_parser(description: str | None) -> argparse.ArgumentParser:
    """Return a parser with the arguments of `load_selected_pipeline`, and `--errors`."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("pipeline", help="a name or path")
    parser.add_argument("--schema", help='add the rule components, with this schema or "default"')
    parser.add_argument("--zero-shot", action="store_true", help="add the rclus component")
    parser.add_argument("--threshold", action="append", default=[], metavar="[RELATION=]SCORE")
    parser.add_argument("--errors", action="store_true", help="list each error")
    return parser


def load_selected_pipeline(args: argparse.Namespace) -> Language:
    settings = Settings.from_options(args.pipeline, args.schema, args.threshold, zero_shot=args.zero_shot)
    return load_extractor(settings)
