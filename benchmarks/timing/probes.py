"""Measuring the time and memory of one call in isolation."""

import multiprocessing
import resource
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from spacy_rclus.pipeline.normalization.components import NORMALIZER, RESTORER

SHORT_TEXT = "Ann Berg, who was born in Oslo, founded Nokia."


def run_in_fork(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    """Call `function` on one thread in a forked process. Return its result and the peak gigabytes."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def send_result() -> None:
        result = function(*arguments)
        sender.send((result, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20))

    process = context.Process(target=send_result)
    process.start()
    sender.close()
    try:
        return receiver.recv()
    finally:
        process.join()


def measure_seconds(
    function: Callable[[list[str]], Any], texts: list[str], clock: Callable[[], float]
) -> float:
    start = clock()
    function(texts)
    return clock() - start


class Cost(NamedTuple):
    """CPU seconds."""

    total: float
    plugin: float


def measure_cost(nlp: Language, inputs: list[str] | list[Doc]) -> Cost:
    """Time `nlp(text)._.relations` on each input, and separately the plugin's part without normalization."""
    start, plugin = time.process_time(), 0.0
    plugin_names = [
        name for name in nlp.pipe_names if name.startswith("rclus_") and name not in (NORMALIZER, RESTORER)
    ]
    for text in inputs:
        doc = nlp(text, disable=plugin_names)
        plugin_start = time.process_time()
        for name in plugin_names:
            doc = nlp.get_pipe(name)(doc)
        _ = doc._.relations
        plugin += time.process_time() - plugin_start
    return Cost(time.process_time() - start, plugin)
