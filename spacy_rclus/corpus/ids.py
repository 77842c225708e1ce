"""Distinct ids for the records of a stream."""

from collections import Counter


class IdRegistry:
    """Stores the hash of each id, which takes less memory than the id."""

    def __init__(self) -> None:
        self._hashes: set[int] = set()
        self._repeat_counts: Counter[str] = Counter()

    def register_id(self, given_id: str) -> str:
        """Return `given_id` if it is new, and else the first unused one of "a#2", "a#3" and so on."""
        distinct_id = given_id
        while hash(distinct_id) in self._hashes:
            self._repeat_counts[given_id] += 1
            distinct_id = f"{given_id}#{self._repeat_counts[given_id] + 1}"
        self._hashes.add(hash(distinct_id))
        return distinct_id
