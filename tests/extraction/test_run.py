import gzip
import json
import os
from itertools import count
from pathlib import Path

import pytest

from spacy_rclus import RclusError
from spacy_rclus.extraction import output as output_module
from spacy_rclus.extraction.output import OutputWriter, open_output
from spacy_rclus.extraction.run import extract_file
from spacy_rclus.extraction.settings import Settings


class SimulatedKill(BaseException):
    pass


@pytest.fixture
def output_path(tmp_path):
    return tmp_path / "out.jsonl"


@pytest.fixture
def run_extraction(pipeline, corpus, output_path):
    def run_extraction(output=output_path, source=corpus, threshold=None, **options):
        return extract_file(Settings(pipeline, threshold=threshold), source, output, **options)

    return run_extraction


@pytest.fixture
def run_and_interrupt(run_extraction, monkeypatch):
    def run_and_interrupt(**options):
        append = OutputWriter.append_batch

        def append_and_interrupt(self, batch):
            append(self, batch)
            if self.checkpoint.record_count > 3:
                raise SimulatedKill

        with monkeypatch.context() as patch, pytest.raises(SimulatedKill):
            patch.setattr(OutputWriter, "append_batch", append_and_interrupt)
            run_extraction(**options)

    return run_and_interrupt


def read_ids(path):
    return [json.loads(line)["id"] for line in path.read_bytes().splitlines()]


def test_keeps_order_and_a_second_run_does_nothing(run_extraction, output_path):
    first = run_extraction()
    assert read_ids(output_path) == [f"r{i}" for i in range(12)]
    assert first.relations == output_path.read_text().count('"head_text"') >= 12
    written = output_path.stat().st_mtime_ns
    assert run_extraction() == first._replace(resumed=12)
    assert output_path.stat().st_mtime_ns == written


@pytest.mark.parametrize("suffix", ["jsonl", "JSONL.GZ"])
def test_resumes_from_a_kill_in_any_write(run_extraction, output_path, tmp_path, monkeypatch, suffix):
    run_extraction()
    append = output_module._append_and_sync
    resumed = set()
    for failing_call in count():
        calls, path = count(), tmp_path / f"{failing_call}.{suffix}"

        def write_partially(file, data, calls=calls, failing_call=failing_call):
            if next(calls) == failing_call:
                append(file, data[: len(data) // 2])
                raise SimulatedKill
            append(file, data)

        with monkeypatch.context() as patch:
            patch.setattr(output_module, "_append_and_sync", write_partially)
            try:
                run_extraction(path)
                break
            except SimulatedKill:
                assert not path.exists()
        resumed.add(run_extraction(path).resumed)
        data = path.read_bytes()
        assert (gzip.decompress(data) if suffix.endswith("GZ") else data) == output_path.read_bytes()
    assert resumed == {0, 3, 6, 9}


def test_resumes_from_a_kill_before_the_rename(run_extraction, output_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(OutputWriter, "commit_job", lambda self: None)
        run_extraction()
    assert run_extraction().resumed == len(read_ids(output_path)) == 12


@pytest.mark.parametrize("change", ["the input", "the pipeline", "--threshold"])
def test_does_not_resume_another_job(
    run_extraction, run_and_interrupt, corpus, pipeline, output_path, change
):
    run_and_interrupt()
    if change == "the input":
        corpus.write_text(corpus.read_text().replace("Lisbon", "London"))
    if change == "the pipeline":
        (pipeline / "weights").write_text("new")
    threshold = 0.1 if change == "--threshold" else None
    with pytest.raises(RclusError, match=f"after 6 records, and since then {change} changed"):
        run_extraction(threshold=threshold)
    assert run_extraction(threshold=threshold, restart=True).resumed == 0
    assert len(read_ids(output_path)) == 12


def test_does_not_resume_a_corrupt_partial_output(run_extraction, run_and_interrupt, tmp_path):
    run_and_interrupt()
    os.truncate(tmp_path / ".out.jsonl.rclus" / "draft", 10)
    with pytest.raises(RclusError, match="corrupt"):
        run_extraction()


def test_earlier_output_is_kept_until_the_new_one_is_complete(
    run_extraction, run_and_interrupt, corpus, output_path
):
    run_extraction()
    earlier_content = output_path.read_bytes()
    corpus.write_text(corpus.read_text().replace("Lisbon", "London"))
    run_and_interrupt(overwrite=True)
    assert output_path.read_bytes() == earlier_content
    assert run_extraction().resumed == 6
    assert "Lisbon" not in output_path.read_text()


def test_changes_to_the_input_during_the_run_are_ignored(run_extraction, corpus, output_path, monkeypatch):
    start_job = OutputWriter.start_job

    def edit_input_and_start_job(*args, **options):
        corpus.write_text(corpus.read_text().replace("Lisbon", "London"))
        start_job(*args, **options)

    monkeypatch.setattr(OutputWriter, "start_job", edit_input_and_start_job)
    assert run_extraction().written == 12
    assert "London" not in output_path.read_text()


@pytest.mark.parametrize("edited", [False, True])
def test_keeps_a_file_that_it_did_not_write(run_extraction, output_path, edited):
    if edited:
        run_extraction()
    output_path.write_text("unrelated content")
    with pytest.raises(RclusError, match="did not write it"):
        run_extraction(restart=True)
    assert output_path.read_text() == "unrelated content"
    assert output_path.with_name(".out.jsonl.rclus").exists() == edited


def test_refuses_unsafe_outputs(run_extraction, corpus, output_path, pipeline, tmp_path):
    run_extraction()
    (link := tmp_path / "link.jsonl").symlink_to(corpus)
    (directory := tmp_path / "directory").mkdir()
    for output, source, message in [
        (corpus, corpus, "would change the input"),
        (link, corpus, "would change the input"),
        (output_path, output_path, "would change the input"),
        (directory / "new.jsonl", directory, "would change the input"),
        (pipeline / "new.jsonl", corpus, "would change the pipeline"),
        (directory, corpus, "not a regular file"),
        (corpus / "new.jsonl", output_path, "cannot be written"),
        *((tmp_path / name, corpus, "must end in") for name in ("x.csv", "x.txt", "x.csv.gz", "x.gz", "x")),
    ]:
        with pytest.raises(RclusError, match=message):
            run_extraction(output, source)


def test_two_runs_cannot_share_an_output(run_extraction, output_path):
    with open_output(output_path), pytest.raises(RclusError, match="Another run"):
        run_extraction()


def test_invalid_records_are_reported_by_every_run(run_extraction, corpus, output_path, rules, monkeypatch):
    lines = corpus.read_text().splitlines()
    lines[1] = "{broken"
    lines[4] = json.dumps({"id": "long", "text": "word " * 30})
    lines[7] = json.dumps({"id": "crash", "text": "Fail"})
    corpus.write_text("\n".join(lines))
    tokenize = rules.make_doc
    monkeypatch.setattr(rules, "max_length", 100)
    monkeypatch.setattr(rules, "make_doc", lambda text: 1 / 0 if text == "Fail" else tokenize(text))
    for _ in range(2):
        messages = []
        summary = run_extraction(on_message=messages.append)
        assert (summary.written, summary.failed) == (9, 3)
        assert read_ids(output_path) == [f"r{i}" for i in range(12) if i not in (1, 4, 7)]
        locations = ["line 2", 'record "long"', 'record "crash": ZeroDivisionError']
        assert all(
            corpus.name in message and location in message
            for message, location in zip(messages, locations, strict=True)
        )


def test_input_without_records_leaves_nothing(run_extraction, corpus, tmp_path):
    corpus.write_text("")
    with pytest.raises(RclusError):
        run_extraction()
    assert {path.name for path in Path(tmp_path).iterdir()} == {corpus.name, "pipeline"}


@pytest.mark.parametrize("change", ["the input", "the pipeline", "--threshold"])
def test_finished_output_of_another_job_needs_overwrite(
    run_extraction, corpus, pipeline, output_path, change
):
    run_extraction()
    earlier_content = output_path.read_bytes()
    if change == "the input":
        corpus.write_text(corpus.read_text().replace("Lisbon", "London"))
    if change == "the pipeline":
        (pipeline / "weights").write_text("new")
    threshold = 1 if change == "--threshold" else None
    for restart in (False, True):
        with pytest.raises(RclusError, match=f"{change} changed .* --overwrite"):
            run_extraction(threshold=threshold, restart=restart)
    assert output_path.read_bytes() == earlier_content
    assert run_extraction(threshold=threshold, overwrite=True).resumed == 0
    assert (output_path.read_bytes() == earlier_content) == (change == "the pipeline")


def test_overwrite_replaces_an_unrelated_file_but_not_the_input(run_extraction, corpus, output_path):
    output_path.write_text("unrelated content")
    run_extraction(overwrite=True)
    assert len(read_ids(output_path)) == 12
    with pytest.raises(RclusError, match="would change the input"):
        run_extraction(corpus, overwrite=True)


def test_run_in_which_every_record_fails_keeps_the_earlier_output(
    run_extraction, output_path, rules, monkeypatch
):
    run_extraction()
    earlier_content = output_path.read_bytes()
    with monkeypatch.context() as patch, pytest.raises(RclusError, match="Every record .* failed"):
        patch.setattr(rules, "make_doc", lambda text: 1 / 0 if "born" in text else rules.tokenizer(text))
        run_extraction(threshold=0.2, overwrite=True)
    assert output_path.read_bytes() == earlier_content
    assert run_extraction().resumed == 12


def test_every_run_warns_of_given_spans_that_prevent_extraction(run_extraction, corpus, write_jsonl):
    def make_record(*labels):
        offsets = [(0, 12), (25, 31)]
        spans = [{"start": start, "end": end, "label": label} for (start, end), label in zip(offsets, labels)]
        return {"text": "Maria Okafor was born in Lisbon.", "spans": spans}

    write_jsonl(
        corpus, [make_record("Person", "GPE")] * 4 + [make_record("PERSON"), make_record("PERSON", "GPE")]
    )
    for _ in range(2):
        messages = []
        assert run_extraction(on_message=messages.append).relations == 1
        label_warning, count_warning = messages
        assert all(part in label_warning for part in ("In 4 record", '"Person"', 'Did you mean "PERSON"?'))
        assert 'In 1 record(s), "spans" has fewer than two' in count_warning


def test_warns_if_no_relation_is_found(run_extraction):
    messages = []
    run_extraction(threshold=1, on_message=messages.append)
    assert len(messages) == 1 and "no relations were found" in messages[0]
