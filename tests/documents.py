"""Small PDF, Word and e-mail files."""

from email.message import EmailMessage
from io import BytesIO

import docx

SCAN = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q "
"""The content of a PDF page that is one image."""


def draw_text(text, y, *, x=72, size=11):
    """Return the PDF operators for one line, with its baseline `y` points above the bottom of the page."""
    return f"BT /F1 {size} Tf {x} {y} Td <{text.encode('cp1252').hex()}> Tj ET "


def draw_lines(*lines):
    """An empty string leaves a gap."""
    return "".join(draw_text(line, 700 - 14 * index) for index, line in enumerate(lines) if line)


def make_pdf(*pages, is_encrypted=False):
    font = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>"
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = ["<< /Type /Catalog /Pages 2 0 R >>", f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>"]
    for content in pages:
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {len(objects) + 2} 0 R "
            f"/Resources << /Font << /F1 {font} >> >> >>",
            f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        ]
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    key = f"<{'ab' * 32}>"
    encryption = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O {key} /U {key} >>" if is_encrypted else ""
    size = len(objects) + 1
    trailer = f"trailer\n<< /Size {size} /Root 1 0 R {encryption} >>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 {size}\n{table}{trailer}".encode()


def save_docx(document):
    document.save(buffer := BytesIO())
    return buffer.getvalue()


def make_docx(*paragraphs):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    return save_docx(document)


def make_email(body, *, sender="Ada Lee <ada@example.com>", subtype="plain", attachments=(), **headers):
    message = EmailMessage()
    for name, value in {"From": sender, "Date": "Thu, 4 Mar 2021 23:30:00 -0800", **headers}.items():
        message[name] = value
    message.set_content(body, subtype=subtype)
    for filename, content in dict(attachments).items():
        message.add_attachment(content, maintype="application", subtype="octet-stream", filename=filename)
    return bytes(message)
