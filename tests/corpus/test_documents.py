import gzip
import sys
from email import message_from_bytes, policy
from email.message import EmailMessage

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from spacy_rclus import RclusError
from spacy_rclus.corpus import make_doc, read_records, to_record
from spacy_rclus.corpus import text as text_module
from spacy_rclus.corpus.documents import conversion
from spacy_rclus.corpus.documents import docx as docx_module
from spacy_rclus.data.metadata import get_metadata

from ..documents import SCAN, draw_lines, draw_text, make_docx, make_email, make_pdf, save_docx

SENTENCE = "Zoë Müller founded Acme’s café."
TABLE = "| Name | Title |\n| --- | --- |\n| Ann Lee | CEO |\n| Bo Ek | Chair |"


@pytest.fixture
def read_content(tmp_path):
    def read_content(name, content):
        (path := tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_records(path))

    return read_content


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (
            "<h2>Deals</h2><p><b>AT</b>&amp;T\n  <a href=x>bought</a>&nbsp;a_b.<p>1. No",
            "## Deals\n\nAT&T bought a_b.\n\n1. No",
        ),
        ("<div>One<br>two<br><br>three</div>four<pre>a\nb</pre>", "One\ntwo\n\nthree\n\nfour\n\na\nb"),
        ("<ol><li><p>A<ul><li>B</ul><li>C</ol><ul><li>D<li></ul>E", "1. A\n   - B\n2. C\n\n- D\n\nE"),
        ("<blockquote><p>I did.</blockquote>No", "> I did.\n\nNo"),
        (
            "<table><tr><th>Name<th><th>Title<tr><td colspan=2><p>Ann Lee<td>CEO<tr><td>Bo Ek<td><td>Chair",
            TABLE,
        ),
        (
            "<table><caption>Staff</caption><tr><td rowspan=2>A<td>B|C<tr><td>D",
            "Staff\n\n| A | B\\|C |\n| --- | --- |\n| A | D |",
        ),
        (
            "<table><tr><td><p>One.<p>Two.<td><table><tr><td>A<td>B<tr><td>C<td>D",
            "One.\n\nTwo.\n\n| A | B |\n| --- | --- |\n| C | D |",
        ),
        (
            "Acme<sup><a href='#n'>[1]</a></sup> <del>sold</del><i hidden>x</i>grew<script>y</script><!-- z -->",
            "Acme grew",
        ),
        (
            "<header>Home</header><nav>Up</nav><div class='a cookie-bar'>OK</div><p>The content.<footer>End",
            "The content.",
        ),
        ("<div class=sidebar><form><p>The content.</form></div><aside>Ad</aside>", "The content."),
        ("<header><h1>Acme</h1></header><article>A<footer>B</footer></article>", "# Acme\n\nA\n\nB"),
        ("<html><head><title/><script src='a.js'/></head><body><p>XHTML</p></body></html>", "XHTML"),
        ("<table><tr>" + "<td>a" * 300 + "<tr><td>b", "a\n\n" * 300 + "b"),
        ("<div><font>" * 2000 + "Deep", "Deep"),
    ],
    ids=lambda value: value[:20],
)
def test_html_structure(read_content, html, expected):
    assert read_content("a.html", html) == [{"id": "a.html", "text": expected, "source_file": "a.html"}]


@pytest.mark.parametrize(
    ("declared", "actual"),
    [
        ("", "utf-8"),
        ("", "cp1252"),
        ("", "utf-16"),
        ("", "utf-8-sig"),
        ("latin1", "cp1252"),
        ("latin1", "utf-8"),
    ]
    + [("utf-8", "cp1252"), ("macintosh", "mac-roman"), ("unknown", "cp1252")],
)
def test_html_encodings(read_content, declared, actual):
    [record] = read_content("a.HTM", f'<meta charset="{declared}"><p>{SENTENCE}'.encode(actual))
    assert record["text"] == SENTENCE


def test_html_fields(read_content):
    html = (
        "<title>The\n news</title><link rel=canonical href='https://example.com/a'>"
        "<meta property='article:published_time' content='2021-03-04T10:00:00Z'><p>In 2009."
    )
    [record] = read_content("a.html.gz", gzip.compress(html.encode()))
    assert (record["title"], record["url"]) == ("The news", "https://example.com/a")
    assert (record["date"], record["text"]) == ("2021-03-04T10:00:00Z", "In 2009.")


def test_docx_structure(read_content):
    document = docx.Document()
    document.add_heading("Report", 0)
    document.add_heading("Officers", 2)
    paragraph = document.add_paragraph()
    paragraph.add_run(SENTENCE).bold = True
    for change in (
        "<w:ins {}><w:r><w:t>!</w:t></w:r></w:ins>",
        "<w:del {}><w:r><w:delText>?</w:delText></w:r></w:del>",
    ):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    table = document.add_table(3, 2)
    for index, text in enumerate(["Name", "Title", "Ann Lee", "CEO", "Bo Ek", "Chair"]):
        table.cell(*divmod(index, 2)).text = text
    for text, style in [("A", "List Bullet"), ("B", "List Bullet"), ("C", "List Number")]:
        document.add_paragraph(text, style)
    [record] = read_content("a.docx", save_docx(document))
    assert record["text"] == f"# Report\n\n## Officers\n\n{SENTENCE}!\n\n{TABLE}\n\n- A\n- B\n\n1. C"


def test_pdf_structure(read_content):
    page = draw_text("Officers", 722, size=16)
    page += draw_lines("The board has ap-", "pointed two", "officers.", "", SENTENCE, "", "• One", "• Two")
    for index, (name, title) in enumerate([("Name", "Title"), ("Ann Lee", "CEO"), ("Bo Ek", "Chair")]):
        page += draw_text(name, 500 - 14 * index) + draw_text(title, 500 - 14 * index, x=250)
    page += (
        draw_text("Acme", 400) + draw_text("12", 404, x=100.5, size=7) + draw_text("sells B52s.", 400, x=111)
    )
    [record] = read_content("a.pdf", make_pdf(page))
    assert record["text"].split("\n\n") == [
        "# Officers",
        "The board has ap-\npointed two\nofficers.",
        SENTENCE,
        "- One\n- Two",
        TABLE,
        "Acme sells B52s.",
    ]


@pytest.fixture
def report():
    """Four pages: a sentence spans the first break, and the third page is blank."""
    bodies = [
        ["Nothing happened. Maria Okafor was"],
        ["born in Lisbon."],
        [],
        ["David Moreau was born in Nairobi."],
    ]
    return make_pdf(
        *(
            draw_text(f"Annual report, part {number}", 760)
            + draw_lines(*lines)
            + draw_text(f"- {number} -", 90)
            for number, lines in enumerate(bodies, 1)
        )
    )


def test_pdf_pages_omit_running_headers_and_numbers(read_content, report):
    [record] = read_content("a.pdf", report)
    assert {page["page"]: record["text"][page["start"] : page["end"]] for page in record["pages"]} == {
        1: "Annual report, part 1\n\nNothing happened. Maria Okafor was",
        2: "born in Lisbon.",
        4: "David Moreau was born in Nairobi.",
    }
    assert "was\nborn in Lisbon.\n\nDavid" in record["text"]


def test_relations_have_their_page(read_content, report, rules):
    [record] = read_content("a.pdf", report)
    doc = rules(make_doc(rules, record))
    assert {r["tail_text"]: r["page"] for r in to_record(doc, record)["relations"]} == {
        "Lisbon": 2,
        "Nairobi": 4,
    }
    assert not any("page" in r for r in to_record(doc, record | {"pages": 12})["relations"])


def test_long_document_is_split_with_its_pages(read_content, report, monkeypatch):
    [whole] = read_content("a.pdf", report)
    monkeypatch.setattr(text_module, "MAX_TEXT_LENGTH", 70)
    monkeypatch.setattr(text_module, "MAX_CHUNK_LENGTH", 60)
    chunks = read_content("a.pdf", report)
    assert "".join(chunk["text"] for chunk in chunks) == whole["text"]
    assert [[page["page"] for page in chunk["pages"]] for chunk in chunks] == [[1], [1, 2], [4]]
    assert chunks[1]["text"][chunks[1]["pages"][1]["start"] :].startswith("born")


def test_scanned_pages_are_reported(read_content):
    with pytest.warns(UserWarning, match=r"a\.pdf has 1 scanned page.* page 2\."):
        assert read_content("a.pdf", make_pdf(draw_lines(SENTENCE), SCAN))[0]["text"] == SENTENCE


@pytest.mark.parametrize(("body", "subtype"), [(SENTENCE, "plain"), (f"<p>{SENTENCE}</p>", "html")])
def test_email_fields_reach_the_doc(read_content, rules, body, subtype):
    [record] = read_content("a.eml", make_email(body, subtype=subtype, Subject="Café"))
    assert (record["text"], record["subject"]) == (f"# Café\n\n{SENTENCE}", "Café")
    assert get_metadata(make_doc(rules, record)) == ("Ada Lee", "2021-03-04")


@pytest.mark.parametrize(
    ("sender", "expected"),
    [
        ('"Lee, Ada" <a.lee@example.com>', "Ada Lee"),
        ('"Acme, Inc" <news@example.com>', "Acme, Inc"),
        ("ada@example.com", "ada@example.com"),
        ("Zoë Müller <z@example.com>", "Zoë Müller"),
    ],
)
def test_email_author(read_content, sender, expected):
    [record] = read_content("a.eml", f"From: {sender}\r\nDate: never\r\n\r\n{SENTENCE}\r\n")
    assert record == {"id": "a.eml", "text": SENTENCE, "author": expected, "source_file": "a.eml"}


@pytest.mark.parametrize(
    ("body", "subtype"),
    [
        ("Thanks.\n\nOn Monday, Bo Ek wrote:\n> I joined Acme.\n", "plain"),
        ("Thanks.\n\n-----Original Message-----\nFrom: Bo Ek\nSent: Monday\n\nI joined Acme.", "plain"),
        ("<p>Thanks.</p><div>Bo Ek wrote:</div><blockquote>I joined Acme.</blockquote>", "html"),
    ],
)
def test_quoted_text_is_not_attributed_to_the_sender(read_content, body, subtype):
    own, quoted = read_content("a.eml", make_email(body, subtype=subtype))
    assert own["text"] == "Thanks." and quoted["text"].endswith("\nI joined Acme.")
    assert quoted.keys() == {"id", "text", "source_file"}


def test_attachments_are_records(read_content):
    attachments = {"b.pdf": make_pdf(draw_lines(SENTENCE)), "c.pdf": make_pdf(SCAN), "logo.png": b"\x89PNG"}
    message = EmailMessage()
    message["Subject"] = "Forward"
    message.add_attachment(
        message_from_bytes(make_email("Hi.", attachments=attachments), policy=policy.default)
    )
    with pytest.warns(
        UserWarning, match=r'a\.eml, attachment "message.eml", attachment "c.pdf" has no text layer'
    ):
        records = read_content("a.eml", bytes(message))
    assert [(record["id"], record["text"]) for record in records] == [
        ("a.eml", "# Forward"),
        ("a.eml/message.eml", "Hi."),
        ("a.eml/message.eml/b.pdf", SENTENCE),
    ]


def test_unreadable_documents_are_named_and_the_others_are_read(tmp_path, monkeypatch):
    monkeypatch.setattr(conversion, "MAX_DOCUMENT_BYTES", 100_000)
    monkeypatch.setattr(docx_module, "MAX_XML_BYTES", 1_000_000)
    pdf = make_pdf(draw_lines(SENTENCE))
    files = {
        "scan.pdf": (make_pdf(SCAN, SCAN + draw_text("ACME-0002", 30)), "OCR"),
        "locked.pdf": (make_pdf(draw_lines(SENTENCE), is_encrypted=True), "is encrypted"),
        "cut.pdf": (pdf[:60], "is corrupt"),
        "empty.pdf": (b"", "is empty"),
        "large.pdf": (pdf + b" " * 100_000, "over 100,000 bytes"),
        "large.html.gz": (gzip.compress(b"a " * 60_000), "over 100,000 bytes"),
        "locked.docx": (bytes.fromhex("d0cf11e0a1b11ae1") + bytes(500), "is encrypted"),
        "cut.docx": (make_docx(SENTENCE)[:5000], "is corrupt"),
        "large.docx": (make_docx("a" * 1_000_000), "bytes of XML"),
        "blank.html": (b"<script>render()</script>", "has no text"),
        "binary.html": (bytes(range(256)), "is corrupt"),
        "locked.eml": (
            b"From: a@example.com\nContent-Type: multipart/encrypted; boundary=b\n\n",
            "is encrypted",
        ),
        "prose.eml": (b"Just words.", "no headers"),
    }
    for name, (content, _) in files.items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "good.pdf").write_bytes(pdf)
    (tmp_path / "~$open.docx").write_bytes(b"lock")
    errors = []
    with pytest.warns(UserWarning) as warnings:
        assert list(read_records(tmp_path)) == list(read_records(tmp_path, on_error=errors.append))
    assert [str(warning.message) for warning in warnings] == list(map(str, errors))
    assert [record["id"] for record in read_records(tmp_path, on_error=lambda error: None)] == ["good.pdf"]
    for error, (name, (_, cause)) in zip(errors, sorted(files.items()), strict=True):
        assert str(error).startswith(f"{tmp_path / name} ") and cause in str(error)
    with pytest.raises(RclusError, match="scan.pdf has no text layer"):
        list(read_records(tmp_path / "scan.pdf"))


def test_error_names_the_missing_extra(read_content, monkeypatch):
    monkeypatch.delitem(sys.modules, docx_module.__name__)
    monkeypatch.setitem(sys.modules, "mammoth", None)
    with pytest.raises(RclusError, match=r"a\.docx needs mammoth.*spacy-rclus\[documents\]"):
        read_content("a.docx", make_docx(SENTENCE))


@pytest.mark.parametrize("subtype", ["plain", "html"])
def test_every_inline_part_of_an_email_is_read(read_content, subtype):
    message = EmailMessage()
    message.set_content("First.", subtype=subtype)
    message.add_attachment(b"\x89PNG", "image", "png", filename="logo.png", disposition="inline")
    message.add_attachment("Second.", disposition="inline")
    message.add_attachment("Attached.", filename="notes.txt")
    [record] = read_content("a.eml", bytes(message))
    assert record["text"] == "First.\n\nSecond."


def test_only_one_alternative_of_an_email_is_read(read_content):
    message = EmailMessage()
    message.set_content("<p>Rich.</p>", subtype="html")
    message.add_alternative("Plain.")
    assert read_content("a.eml", bytes(message))[0]["text"] == "Plain."


@pytest.mark.parametrize("encoding", ["iso-2022-jp", "utf-7"])
def test_email_in_a_7_bit_encoding(read_content, encoding):
    content = f"Content-Type: text/plain; charset={encoding}\n\n".encode() + "Acme of 東京".encode(encoding)
    assert read_content("a.eml", content)[0]["text"] == "Acme of 東京"
