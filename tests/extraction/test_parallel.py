import json
import subprocess
import sys
import time
from itertools import chain, count, islice

import pytest

from spacy_rclus import RclusError
from spacy_rclus.extraction.parallel import choose_process_count, map_batches
from spacy_rclus.extraction.run import extract_file
from spacy_rclus.extraction.settings import Settings


def test_processes_grow_with_the_input_up_to_the_cores(monkeypatch):
    monkeypatch.setattr("joblib.cpu_count", lambda: 8)
    assert [choose_process_count(size) for size in (0, 50_000, 600_000, 10**9)] == [1, 1, 3, 8]


def test_map_is_ordered_and_lazy_and_reports_a_crashed_worker(worker_module, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    numbers = count()
    results = map_batches(worker_module.ProcessReporter, chain(islice(numbers, 40), ["crash"]), n_process=2)
    batches, pids, names, threads = zip(*islice(results, 20))
    assert batches == tuple(range(20))
    assert len(set(zip(pids, names))) == len(set(pids)) <= 2
    assert set(threads) == {1}
    assert next(numbers) <= 29
    with pytest.raises(RclusError, match="crashed"):
        list(results)


def test_killed_run_on_two_processes_resumes_to_the_same_bytes(large_corpus, rules_path, tmp_path):
    corpus, expected = large_corpus
    output_path, checkpoint_path = tmp_path / "out.jsonl", tmp_path / ".out.jsonl.rclus" / "state.json"
    command = [
        sys.executable,
        "-m",
        "spacy_rclus",
        "extract",
        rules_path,
        corpus,
        "-o",
        output_path,
        "--n-process=2",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        while process.poll() is None and not (
            checkpoint_path.exists() and json.loads(checkpoint_path.read_bytes())["records"]
        ):
            time.sleep(0.01)
        process.kill()
        process.communicate(timeout=60)  # The pipe stays open until every worker has exited.
    assert extract_file(Settings(rules_path), corpus, output_path, n_process=1).resumed > 0
    assert output_path.read_bytes() == expected


def test_driver_does_not_import_spacy():
    code = "import sys, spacy_rclus.extraction.run; sys.exit('spacy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
