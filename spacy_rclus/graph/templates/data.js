// The graph's data, the state that the URL holds, and the facts and entities that a state selects.
const { nodes, facts, sources, letters } = JSON.parse(getElement("data").textContent);
const FILTER_KEYS = ["search", "relation", "time", "status", "score"];
const FACT_KEYS = { relation: "relation", time: "temporal_status", status: "status" };

for (const node of nodes) node.facts = [];
facts.forEach((fact, index) => {
  Object.assign(fact, { index, head: nodes[fact.head], tail: nodes[fact.tail] });
  for (const node of new Set([fact.head, fact.tail])) node.facts.push(fact);
});
const nodesById = new Map(nodes.map((node) => [node.id, node]));
const filterValues = Object.fromEntries(
  Object.entries(FACT_KEYS).map(([key, factKey]) => [
    key,
    [...new Set(facts.map((fact) => fact[factKey]))].filter(Boolean).sort(),
  ]),
);

// A value that this graph lacks, as in a link to an earlier export, is ignored.
function parseState(hash) {
  const parameters = new URLSearchParams(hash.slice(1));
  const state = Object.fromEntries(["entity", ...FILTER_KEYS].map((key) => [key, parameters.get(key) ?? ""]));
  for (const key in filterValues) if (!filterValues[key].includes(state[key])) state[key] = "";
  if (!nodesById.has(state.entity)) state.entity = "";
  if (!(state.score > 0 && state.score <= 1)) state.score = "";
  return state;
}
const formatState = (state) => `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`;
const getNodeUrl = (node, state) => formatState({ ...state, entity: node.id, search: "" });

const splitWords = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}\p{Cf}'’‘ʼ.]/gu, "")
    .replace(/[^\0-\x7f]/g, (letter) => letters[letter] ?? letter)
    .split(/[\s\p{Pd},;:()"“”_]+/u)
    .filter(Boolean);

// Each word of the query may be anywhere in a node's name or aliases. Whole words and word starts rank first.
function findNodes(query) {
  const words = splitWords(query);
  const ranks = new Map();
  for (const node of nodes) {
    const text = (node.searchText ??= ` ${splitWords([node.name, ...node.aliases].join(" ")).join(" ")} `);
    if (!words.every((word) => text.includes(word))) continue;
    const patterns = [words.map((word) => ` ${word}`), words.map((word) => ` ${word} `)];
    const isExact = splitWords(node.name).join(" ") === words.join(" ");
    ranks.set(node, isExact + patterns.filter((parts) => parts.every((part) => text.includes(part))).length);
  }
  return [...ranks.keys()].sort((a, b) => ranks.get(b) - ranks.get(a) || b.facts.length - a.facts.length);
}

// `total` counts the facts of the entity or the search, before the other filters.
function selectFacts(state) {
  const entity = nodesById.get(state.entity);
  const matches = !entity && state.search.trim() ? findNodes(state.search) : null;
  const unfiltered = entity?.facts ?? (matches ? [...new Set(matches.flatMap((node) => node.facts))] : facts);
  const conditions = Object.entries(FACT_KEYS).filter(([key]) => state[key]);
  const filtered = unfiltered.filter(
    (fact) =>
      fact.score >= Number(state.score) && conditions.every(([key, factKey]) => fact[factKey] === state[key]),
  );
  return { entity, matches, facts: filtered, total: unfiltered.length };
}

function formatDates({ start_date: start, end_date: end }) {
  if (start && end) return `${start} to ${end}`;
  return end ? `until ${end}` : (start ?? "");
}
