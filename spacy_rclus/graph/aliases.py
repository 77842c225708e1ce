"""The alias table: a CSV file that users can edit, and that assigns each name to a node id."""

from collections.abc import Sequence
from itertools import chain, count
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from ..corpus.record import find_key
from ..corpus.streams import locate_error
from ..corpus.table import Table
from ..errors import RclusError
from .names import get_category, parse_name
from .output import write_output
from .spreadsheet import unescape_formula, write_rows


class Alias(NamedTuple):
    id: str
    name: str
    type: str
    kb_id: str

    @property
    def key(self) -> tuple[str, str, str]:
        """What the row matches. A table gives each key one id."""
        return get_category(self.type), parse_name(self.name).key, self.kb_id


class AliasTable:
    """The rows of the file `path`, if it exists. The user's own columns are kept when rows are added."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.aliases: list[Alias] = []
        self._columns: list[str] = list(Alias._fields)
        self._rows: list[list[str]] = []
        if path.suffix.lower() != ".csv" or path.is_dir():
            raise RclusError(f"{path}: an alias table is a .csv file. Choose another path.")
        if path.exists() and path.stat().st_size:
            self._read_rows()

    def _read_rows(self) -> None:
        table = Table(self.path)
        header = table.find_header(lambda rows, i: all(find_key(rows[i], key) for key in Alias._fields[:3]))
        if header is None:
            raise RclusError(
                f'{self.path} is not an alias table: it has no header with "id", "name" and "type". Restore the '
                "header, or choose another path with --aliases."
            )
        table.check_column_names(header)
        self._columns = header.names + ([] if find_key(header.names, "kb_id") else ["kb_id"])
        indices = self._find_column_indices()
        first_rows: dict[tuple[str, ...], tuple[int, Alias]] = {}
        for number, cells in table.read_rows(header, min_width=max(indices[:3]) + 1):
            if isinstance(cells, RclusError):
                raise locate_error(self.path, number, cells)
            cells += [""] * (len(self._columns) - len(cells))
            alias = Alias._make(unescape_formula(cells[index].strip()) for index in indices)
            if not alias.id or not alias.name:
                raise locate_error(
                    self.path, number, 'the "id" or "name" is empty. Fill it in, or delete the row.'
                )
            first_number, first = first_rows.setdefault(
                (alias.kb_id,) if alias.kb_id else alias.key, (number, alias)
            )
            if first.id != alias.id:
                problem = (
                    f'"{alias.kb_id or alias.name}" has the id "{alias.id}", but line {first_number} gives it '
                    f'"{first.id}". Give both rows one id, or delete one.'
                )
                raise locate_error(self.path, number, problem)
            self.aliases.append(alias)
            self._rows.append(cells)

    def _find_column_indices(self) -> list[int]:
        return [self._columns.index(find_key(self._columns, key) or key) for key in Alias._fields]

    def append_aliases(self, aliases: Sequence[Alias]) -> None:
        """Write the file again, with a row for each of `aliases` after its present rows."""
        if not aliases:
            return
        # The user's own columns get the empty cell after the alias's fields.
        field_indices = dict(zip(self._find_column_indices(), count()))
        get_cells = itemgetter(*(field_indices.get(column, -1) for column in range(len(self._columns))))
        new_rows = (get_cells((*alias, "")) for alias in aliases)
        write_output(self.path, lambda path: write_rows(path, self._columns, chain(self._rows, new_rows)))
