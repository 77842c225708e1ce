"""Entity linking across documents."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import count

from .aliases import Alias
from .facts import DocumentEntity, Node
from .names import VALUE_CATEGORIES, get_category, is_bare_name, parse_name

type _NameKey = tuple[str, str]
"""An entity category and a normalized name."""


class NodeIndex:
    """Assigns one node to all entities with the same `kb_id`, or else the same category and name.

    The rows of an alias table come first: their names keep their ids, and no two of their ids are merged.
    """

    def __init__(self, aliases: Sequence[Alias] = ()) -> None:
        self._nodes: list[Node] = []
        """In order of creation. Until `merge_nodes`, the id of each is its key in one of the next three."""
        self._by_kb_id: dict[str, Node] = {}
        self._by_name: defaultdict[str, dict[str, Node]] = defaultdict(dict)
        """Nodes by category and then by normalized name, for entities without a `kb_id`."""
        self._local: dict[str, Node] = {}
        """People with a bare name, each of whom belongs to one document."""
        self._legal_variants: defaultdict[_NameKey, dict[str, bool]] = defaultdict(dict)
        """For each name, its keys with a legal form, and whether the name occurred without one before each."""
        self._alias_owners: dict[_NameKey, set[Node]] = {}
        self._parents: dict[Node, Node] = {}
        """The node that each duplicate was merged into. A node with a `kb_id` never has a parent."""
        self._table_rows: dict[Node, Alias] = {}
        """The first row of the alias table for each root node that has one."""
        self._table_keys = {alias.key for alias in aliases}
        by_id: dict[str, Node] = {}
        for alias in aliases:
            if alias.id not in by_id:
                by_id[alias.id] = Node(alias.id, alias.name, alias.type)
                self._table_rows[by_id[alias.id]] = alias
            self._add_table_row(by_id[alias.id], alias)
        self._nodes += by_id.values()

    def _add_table_row(self, node: Node, alias: Alias) -> None:
        _add_aliases(node, [alias.name])
        if alias.kb_id:
            node.kb_id, self._by_kb_id[alias.kb_id] = node.kb_id or alias.kb_id, node
        else:
            self._by_name[get_category(alias.type)][parse_name(alias.name).key] = node

    def get_or_create(self, entity: DocumentEntity, document_id: str) -> Node:
        text, label, kb_id, aliases = entity
        name, category = parse_name(text), get_category(label)
        nodes, key = (self._by_kb_id, kb_id) if kb_id else (self._by_name[category], name.key)
        if category == "PERSON" and not kb_id and key not in nodes and is_bare_name(name):
            nodes, key = self._local, f"{key} ({document_id})"
        if (node := nodes.get(key)) is None:
            node = nodes[key] = Node(key, name.text, sys.intern(label), kb_id)
            self._nodes.append(node)
        if name.key != name.base_key:
            self._legal_variants[category, name.base_key].setdefault(name.key, name.base_key in nodes)
        if aliases or kb_id:
            if node.name == node.kb_id:  # Only pronouns have had this `kb_id` so far.
                node.name = name.text
            _add_aliases(node, (name.text, *aliases))
        return node

    def merge_nodes(self, edges: Iterable[tuple[Node, Node]]) -> dict[Node, Node]:
        """Map each duplicate node to the node that replaces it, and give the remaining nodes their final ids.

        A node without a `kb_id` is a duplicate if exactly one other node has its name as an alias, with a
        legal form, or with a type. The head and tail of one of `edges` are not merged by legal form.
        """
        self._merge_by_alias()
        self._merge_by_legal_form(edges)
        self._merge_untyped()
        self._assign_ids()
        return {node: self._find_root(node) for node in self._parents}

    def list_new_aliases(self) -> Iterator[Alias]:
        """Yield, after `merge_nodes`, the rows that the alias table lacks. Values and bare names get none."""
        excluded, keys = {*self._parents, *self._local.values()}, set(self._table_keys)
        find_nodes = cache(self._find_nodes)  # Many nodes may share an alias.
        for node in self._nodes:
            if node in excluded or (category := get_category(node.type)) in VALUE_CATEGORIES:
                continue
            if not node.aliases and not node.kb_id and node not in self._table_rows:
                yield Alias(node.id, node.name, node.type, "")
                continue
            for text in (node.name, *node.aliases):
                name = parse_name(text)
                owner = self._by_name[category].get(name.key)
                if not node.kb_id and owner is None:
                    is_bare = category == "PERSON" and is_bare_name(name)
                    if is_bare or len(find_nodes(category, name.key)) > 1:
                        continue
                elif not node.kb_id and owner and self._find_root(owner) is not node:
                    continue
                if (category, name.key, node.kb_id) not in keys:
                    keys.add((category, name.key, node.kb_id))
                    yield Alias(node.id, text, node.type, node.kb_id)

    def _merge_by_alias(self) -> None:
        local_nodes = set(self._local.values())
        for node in self._nodes:
            if (node.aliases or node.kb_id) and node not in local_nodes:
                for name in (node.name, *node.aliases) if node.kb_id else node.aliases:
                    key = get_category(node.type), parse_name(name).key
                    self._alias_owners.setdefault(key, set()).add(node)
        for (category, name_key), owners in self._alias_owners.items():
            # The alias table also lists a node under its aliases. Two nodes that share an alias are not merged.
            if (named := self._by_name[category].get(name_key)) and parse_name(named.name).key == name_key:
                self._merge_if_unambiguous(named, owners)

    def _merge_by_legal_form(self, edges: Iterable[tuple[Node, Node]]) -> None:
        pairs = []
        for (category, base_key), variants in self._legal_variants.items():
            key, is_base_first = next(iter(variants.items()))
            short, full = self._find_nodes(category, base_key), self._find_nodes(category, key)
            if len(variants) == len(short) == len(full) == 1:
                # The second node of a pair is kept: the one with a `kb_id`, or else the earlier one.
                pair = (*full, *short) if is_base_first else (*short, *full)
                pairs.append(sorted(pair, key=lambda node: bool(node.kb_id)))
        if pairs:
            paired_nodes = {node for pair in pairs for node in pair}
            root_edges = (frozenset(map(self._find_root, edge)) for edge in edges)
            related_pairs = {edge for edge in root_edges if edge <= paired_nodes}
            for node, parent in pairs:
                if not node.kb_id and frozenset((node, parent)) not in related_pairs:
                    self._merge_if_unambiguous(node, {parent})

    def _merge_untyped(self) -> None:
        categories = self._by_name.keys() - {""}
        for key, node in self._by_name[""].items():
            candidates = {other for category in categories for other in self._find_nodes(category, key)}
            self._merge_if_unambiguous(node, candidates)

    def _find_nodes(self, category: str, key: str) -> set[Node]:
        """Return the roots of the nodes that have `key` as their name or as an alias."""
        nodes = [self._by_name[category].get(key), *self._alias_owners.get((category, key), ())]
        return {self._find_root(node) for node in nodes if node}

    def _find_root(self, node: Node) -> Node:
        # Paths are a few nodes long, and importing SciPy's connected_components takes longer than this merge.
        while node in self._parents:
            node = self._parents[node]
        return node

    def _merge_if_unambiguous(self, node: Node, candidates: set[Node]) -> None:
        if node.kb_id or node in self._parents or len(candidates := candidates - {node}) != 1:
            return
        parent, table_rows = self._find_root(candidates.pop()), self._table_rows
        if parent is not node and not (node in table_rows and parent in table_rows):
            self._parents[node] = parent
            if node in table_rows:
                table_rows[parent] = table_rows.pop(node)
            _add_aliases(parent, (node.name, *node.aliases))

    def _assign_ids(self) -> None:
        """A node keeps the key of its earliest member. If an earlier node has that id, a suffix is added."""
        ids: dict[Node, str] = {}
        for node, row in self._table_rows.items():
            ids[node], names = row.id, (node.name, *node.aliases)
            node.name, node.aliases = row.name, tuple(name for name in names if name != row.name)
        used_ids = set(ids.values())
        # Values have no rows in the alias table, so they get their ids before any new name does.
        values = (node for category in sorted(VALUE_CATEGORIES) for node in self._by_name[category].values())
        for node in (*self._by_kb_id.values(), *values, *self._nodes):
            if (root := self._find_root(node) if node in self._parents else node) not in ids:
                node_id = node.id
                if node_id in used_ids:
                    suffixes = (f"{get_category(root.type) or 'name'} {n or ''}".strip() for n in count())
                    node_id = next(
                        id_ for suffix in suffixes if (id_ := f"{node.id} ({suffix})") not in used_ids
                    )
                ids[root] = node_id
                used_ids.add(node_id)
        for node, node_id in ids.items():
            node.id = node_id


def _add_aliases(node: Node, names: Iterable[str]) -> None:
    for name in names:
        if name != node.name and name not in node.aliases:
            node.aliases += (name,)
