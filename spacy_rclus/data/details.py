"""The dates, temporal status and qualifiers of a statement, and which of them can belong to one fact."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, NamedTuple

from ..text.dates import are_dates_compatible

type TemporalStatus = Literal["current", "ended"]

MAX_COMPARED_GROUPS = 20
"""The number of most recent groups that an item is compared with, which keeps grouping linear."""
_VALUE_TOKEN = re.compile(r"\d+(?:\.\d+)?|[^\W\d]+|[$¢-¥₠-⃀%]")


class Details(NamedTuple):
    """Dates are ISO 8601 at the stated precision. The date of an event is its `start_date`."""

    start_date: str | None = None
    end_date: str | None = None
    temporal_status: TemporalStatus | None = None
    qualifiers: Mapping[str, str] = {}
    """The text of each stated qualifier, by its name in the schema."""

    def to_dict(self) -> dict[str, Any]:
        """Return the stated fields only. `Details(**values)` restores the others."""
        return {key: value for key, value in self._asdict().items() if value}


NO_DETAILS = Details()


def merge_details(first: Details, second: Details) -> Details | None:
    """Return the more precise value of each field, or None if `first` and `second` conflict."""
    if second in (first, NO_DETAILS):
        return first
    dates = []
    for a, b in (first.start_date, second.start_date), (first.end_date, second.end_date):
        if a and b and not are_dates_compatible(a, b):
            return None
        dates.append(max(a or "", b or "", key=len) or None)
    start_date, end_date = dates
    if start_date and end_date and start_date > end_date and not are_dates_compatible(start_date, end_date):
        return None
    for name in first.qualifiers.keys() & second.qualifiers.keys():
        if not _are_values_compatible(first.qualifiers[name], second.qualifiers[name]):
            return None
    statuses = first.temporal_status, second.temporal_status
    status: TemporalStatus | None = "ended" if "ended" in statuses else statuses[0] or statuses[1]
    return Details(start_date, end_date, status, {**second.qualifiers, **first.qualifiers})


def _are_values_compatible(first: str, second: str) -> bool:
    """Whether one value is a part or an abbreviation of the other, as "$40m" is of "about $40 million"."""
    shorter, longer = (
        _VALUE_TOKEN.findall(value.casefold().replace(",", "")) for value in sorted((first, second), key=len)
    )
    return all(
        any(other == token or (token.isalpha() and other.startswith(token)) for other in longer)
        for token in shorter
    )


def group_by_details[T](
    items: Iterable[T], get_details: Callable[[T], Details]
) -> list[tuple[Details, list[T]]]:
    """Add each item to the first group that it does not conflict with. Return each group's merged details."""
    groups: list[tuple[Details, list[T]]] = []
    for item in items:
        details = get_details(item)
        for index in range(max(len(groups) - MAX_COMPARED_GROUPS, 0), len(groups)):
            group_details, members = groups[index]
            if (merged := merge_details(group_details, details)) is not None:
                members.append(item)
                groups[index] = merged, members
                break
        else:
            groups.append((details, [item]))
    return groups
