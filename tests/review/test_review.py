import json
import re
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from spacy_rclus.cli import app
from spacy_rclus.corpus import to_record
from spacy_rclus.errors import RclusError
from spacy_rclus.review.decisions import VERSION, Decision, read_decisions, save_decision
from spacy_rclus.review.precision import Precision, estimate_precision
from spacy_rclus.review.selection import choose_mentions, choose_paths, draw_sample, read_extractions
from spacy_rclus.review.votes import DecisionVotes

TEXTS = [
    "It rained. Maria Keller founded Norvik Systems.",
    "Tom Baker founded Helix Group.",
    "Anna Berg founded Delta Labs.",
    "John Smith married Mary Jones.",
]


@pytest.fixture(scope="module")
def records(rules):
    return [to_record(rules(text), {"id": str(i), "text": text}) for i, text in enumerate(TEXTS)]


@pytest.fixture
def file(tmp_path):
    return tmp_path / "assets" / "decisions.jsonl"


@pytest.fixture
def run_review(records, tmp_path, file):
    extracted = tmp_path / "extracted.jsonl"
    extracted.write_text("".join(json.dumps(record) + "\n" for record in records))
    return lambda keys, *options: CliRunner().invoke(
        app, ["review", str(extracted), "--decisions", str(file), *options], input=keys
    )


def list_votes(rules, file, text):
    table = rules.get_pipe("rclus_pattern_labeler").analyzer.build_table([rules(text)])
    matrix = DecisionVotes(file)(table)
    heads = [document.get_text(candidate.head) for document, candidate in table.get_rows(matrix.row)]
    functions = [matrix.functions[i] for i in matrix.function]
    return sorted(zip(heads, [table.labels[i] for i in matrix.column], functions, matrix.value.tolist()))


def find_extraction(records, word):
    return next(e for e in read_extractions(records) if word in e.text)


@pytest.mark.parametrize(
    ("text", "applies"),
    [
        ("Maria Keller founded Norvik Systems.", True),
        ("Prices rose. Maria Keller founded\nNorvik Systems. Then they fell.", True),
        ("Maria Keller founded Norvik Systems", True),
        ("Nobody thinks Maria Keller founded Norvik Systems.", False),
        ("Maria Keller founded Norvik Systems in a dream.", False),
    ],
)
def test_a_mention_decision_follows_its_sentence(rules, records, file, text, applies):
    save_decision(file, find_extraction(records, "Norvik").make_decision("accept"))
    assert list_votes(rules, file, text) == [("Norvik Systems", "founded_by", "review:mention", 1)] * applies
    assert DecisionVotes(file).texts == ["Maria Keller founded Norvik Systems."]


def test_a_mention_decision_applies_below_a_heading(rules, file):
    text = "Early career\nMaria Keller founded Norvik Systems."
    records = [to_record(rules(text), {"id": "1", "text": text})]
    save_decision(file, find_extraction(records, "Norvik").make_decision("accept"))
    assert list_votes(rules, file, text) == [("Norvik Systems", "founded_by", "review:mention", 1)]


def test_a_path_decision_generalises_and_is_overridden_by_mention_decisions(rules, records, file):
    save_decision(file, find_extraction(records, "Helix").make_decision("reject"))
    [group] = choose_paths(read_extractions(records))
    assert (group.pattern, group.count) == ("{tail} founded {head}", 3)
    save_decision(file, group.make_decision("accept"))
    assert list_votes(rules, file, "Paul Green founded Orion Bank.") == [
        ("Orion Bank", "founded_by", "review:path", 1)
    ]
    assert list_votes(rules, file, TEXTS[1]) == [("Helix Group", "founded_by", "review:mention", -1)]
    assert choose_paths(read_extractions(records), read_decisions(file)) == []


def test_a_symmetric_relation_is_prompted_once_and_voted_both_ways(rules, records, file):
    [married] = read_extractions(records[3:])
    save_decision(file, married.make_decision("reject"))
    assert list_votes(rules, file, TEXTS[3]) == [
        ("John Smith", "spouse", "review:mention", -1),
        ("Mary Jones", "spouse", "review:mention", -1),
    ]


def test_an_edited_file_still_reads_and_the_last_decision_wins(file):
    file.parent.mkdir()
    row = {"answer": "accept", "label": "a", "path": "{head} of {tail}"}
    file.write_text("\r\n" + json.dumps(row), encoding="utf-8-sig")
    save_decision(file, Decision(**row | {"answer": "reject"}))
    assert [decision.answer for decision in read_decisions(file)] == ["reject"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"answer": "acc', "invalid JSON"),
        (json.dumps({"version": VERSION + 1, "new": 1}), "Upgrade"),
        ('{"answer": "maybe", "label": "a", "path": "{head} {tail}"}', '"answer"'),
        ('{"answer": "accept", "label": "a", "text": "ab", "head": [0, 1], "tail": [1, 9]}', "inside it"),
    ],
)
def test_a_bad_line_is_named(file, line, message):
    file.parent.mkdir()
    file.write_text(f"\n{line}\n")
    with pytest.raises(RclusError, match=f"line 2.*{message}"):
        DecisionVotes(file)


def make_records(scores, word="x"):
    relation = {"head": [0, 1], "tail": [4, 5], "label": "r", "sentence": [0, 20], "path": f"A {word} B"}
    return [
        {"id": f"{word}{i}", "text": f"A {word} B {i:14}", "relations": [relation | {"score": score}]}
        for i, score in enumerate(scores)
    ]


def test_frequent_uncertain_patterns_come_first():
    records = (
        make_records([0.99] * 9, "a")
        + make_records([0.55] * 6, "b")
        + make_records([0.55] * 2, "c")
        + make_records([0.5], "d")
    )
    assert [group.count for group in choose_paths(read_extractions(records))][:1] == [6]
    assert len(choose_paths(read_extractions(records))) == 3


def test_a_planted_precision_and_threshold_are_recovered():
    sample = draw_sample(read_extractions(make_records([0.6] * 1500 + [0.8] * 1500)))
    decisions = [
        m.make_decision("accept" if m.score > 0.7 else "reject") for m in choose_mentions(sample)[:200]
    ]
    [estimate] = estimate_precision(sample, decisions, 0.9)
    low, high = estimate.precision.interval
    assert low < 0.5 < high and high - low < 0.15
    assert (estimate.total, estimate.threshold, estimate.above_threshold.value) == (3000, 0.8, 1)
    non_random = [m.make_decision("accept") for m in sample.mentions["r"][500:600]]
    assert estimate_precision(sample, decisions + non_random, 0.9) == [estimate]


def test_wilson_interval():
    assert Precision(8, 10).interval == pytest.approx((0.4902, 0.9433), abs=1e-4)


def test_command_saves_each_answer_and_resumes(run_review, file):
    result = run_review("Yes\nwhat\nb\nn\n", "--relation", "founded_by")
    assert result.exit_code == 0
    assert [decision.answer for decision in read_decisions(file)] == ["reject"]
    result = run_review("y\ny\n", "--relation", "founded_by")
    assert "[2/2]" in result.output and "2/3" in result.output
    assert "{tail} founded {head}  (3 mentions)" in run_review("q\n", "--paths").output
    assert len(read_decisions(file)) == 3


def test_command_refuses_the_wrong_files(run_review, tmp_path):
    assert 'Did you mean "spouse"' in str(run_review("", "--relation", "spose").exception)
    extracted = tmp_path / "extracted.jsonl"
    before = extracted.read_bytes()
    assert "not a review decision" in str(run_review("y\n", "--decisions", str(extracted)).exception)
    assert extracted.read_bytes() == before
    extracted.write_text('{"text": "a b", "relations": [{"head": [0, 1], "tail": [2, 3], "label": "r"}]}')
    assert "rclus extract" in str(run_review("").exception)


def test_escape_sequences_are_not_printed(run_review, tmp_path):
    [record] = make_records([0.7])
    record["text"] = "A x B \x1b]0;title\x07 [b] ."
    (tmp_path / "extracted.jsonl").write_text(json.dumps(record))
    output = run_review("q\n").output
    assert "]0;title [b]" in output and "\x1b" not in output


def write_extraction(directory, records):
    (directory / "extracted.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))


def parse_counts(output):
    return re.findall(r"^r +[\d,]+ +(\d+/\d+)", output, re.MULTILINE)


@pytest.mark.parametrize("new_score", [0.95, 0.6])
def test_precision_after_a_rebuild_uses_only_new_answers(run_review, tmp_path, new_score):
    write_extraction(tmp_path, make_records([0.6] * 20))
    assert parse_counts(run_review("y\n" * 20).output) == ["20/20"]
    assert parse_counts(run_review("").output) == ["20/20"]
    write_extraction(tmp_path, make_records([new_score] * 20 + [0.7] * 3))
    output = run_review("", "-n", "0").output
    assert parse_counts(output) == [] and "left out of the sample: 20" in output
    assert parse_counts(run_review("y\nn\nn\n").output) == ["1/3"]


def test_the_examples_of_an_earlier_path_decision_are_not_sampled(run_review, tmp_path):
    write_extraction(tmp_path, make_records([0.6] * 7))
    run_review("y\n", "--paths")
    assert "[1/7]" in run_review("q\n").output
    write_extraction(tmp_path, make_records([0.9] * 7))
    assert "[1/2]" in run_review("q\n").output


def test_format_1_decisions_count_only_on_the_output_that_they_sampled(run_review, tmp_path, file):
    records = make_records([0.6] * 40)
    mentions = choose_mentions(draw_sample(read_extractions(records)))[:20]
    rows = [m.make_decision("accept").model_dump(exclude_defaults=True) | {"version": 1} for m in mentions]
    file.parent.mkdir()
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    write_extraction(tmp_path, records)
    assert parse_counts(run_review("n\n").output) == ["20/21"]
    write_extraction(tmp_path, make_records([0.9] * 40))
    assert parse_counts(run_review("n\n" * 19).output) == ["0/19"]
    assert parse_counts(run_review("").output) == ["0/19"]


def test_a_last_line_truncated_at_any_byte_is_ignored_and_replaced(file):
    first, second = (Decision(answer="accept", label=label, path="{head} på {tail}") for label in "ab")
    save_decision(file, first)
    size = file.stat().st_size
    save_decision(file, second)
    content = file.read_bytes()
    for end in range(size + 1, len(content) - 1):
        file.write_bytes(content[:end])
        with pytest.warns(UserWarning, match="line 2: ignored"):
            assert read_decisions(file) == [first]
        save_decision(file, second)
        assert file.read_bytes() == content


def test_a_mistyped_last_line_is_not_taken_for_a_truncated_one(file):
    file.parent.mkdir()
    file.write_text('{"version": 1, "answer": accept, "label": "a", "path": "{head} {tail}"}')
    with pytest.raises(RclusError, match="line 1.*invalid JSON"):
        read_decisions(file)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a file size limit")
def test_a_full_disk_gives_one_line_and_keeps_whole_decisions(tmp_path, file):
    write_extraction(tmp_path, make_records([0.6] * 20))
    code = (
        "import resource; from spacy_rclus.cli import main; "
        "resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)); main()"
    )
    command = [sys.executable, "-B", "-c", code, "review", tmp_path / "extracted.jsonl", "--decisions", file]
    result = subprocess.run(command, input="y\n" * 20, capture_output=True, text=True)
    [message] = result.stderr.splitlines()
    assert result.returncode == 1 and message.startswith(f"Error: {file} cannot be written")
    assert file.read_bytes().endswith(b"\n")
    assert len(read_decisions(file)) == result.stdout.count("Does it state") - 1 > 0
