"""The "pages" of a record: a {"page", "start", "end"} for each page, in order, with offsets into its text."""

from bisect import bisect_left, bisect_right
from operator import itemgetter

from .record import Record

_PAGE_KEYS = ("page", "start", "end")


def get_pages(record: Record) -> list[Record]:
    """Return the record's page ranges. A user's own "pages", such as a count, gives an empty list."""
    pages = record.get("pages")
    is_valid = isinstance(pages, list) and all(
        isinstance(page, dict) and all(isinstance(page.get(key), int) for key in _PAGE_KEYS) for page in pages
    )
    return record["pages"] if is_valid else []


def find_page(pages: list[Record], offset: int) -> int | None:
    """Return the number of the last of `pages` that starts at or before `offset`."""
    index = bisect_right(pages, offset, key=itemgetter("start"))
    return pages[index - 1]["page"] if index else None


def slice_pages(pages: list[Record], start: int, end: int) -> list[Record]:
    """Return the page ranges of `text[start:end]`."""
    first_index = bisect_right(pages, start, key=itemgetter("end"))
    last_index = bisect_left(pages, end, key=itemgetter("start"))
    return [
        page | {"start": max(page["start"], start) - start, "end": min(page["end"], end) - start}
        for page in pages[first_index:last_index]
    ]
