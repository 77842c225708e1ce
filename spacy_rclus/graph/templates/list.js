// The list of entities and facts.
const MAX_LISTED_MATCHES = 10;

const createNodeLink = (node, state) =>
  createHtmlElement("a", { href: getNodeUrl(node, state), dir: "auto" }, node.name);
const formatFields = (fields) => fields.map(([key, value]) => `${key}: ${value}`);

function createLine(tag, className, texts) {
  const parts = texts.filter(Boolean).flatMap((text) => [" · ", isolateText(text)]);
  return createHtmlElement(tag, { class: className }, ...parts.slice(1));
}

function createEvidenceElements(fact) {
  const elements = fact.evidence.map(([sourceIndex, page, score, segments]) => {
    const [source, fields] = sources[sourceIndex];
    const sentence = segments.map((segment, i) => (i % 2 ? createHtmlElement("mark", {}, segment) : segment));
    return createHtmlElement(
      "blockquote",
      {},
      createHtmlElement("div", { dir: "auto" }, ...sentence),
      createLine("small", "source", [source, page && `page ${page}`, `score ${score.toFixed(2)}`]),
      createLine("small", "fields", formatFields(fields)),
    );
  });
  const omittedCount = fact.count - elements.length;
  return omittedCount ? [...elements, createHtmlElement("small", {}, `and ${omittedCount} more`)] : elements;
}

function createFactElement(fact, state, isOpen) {
  const conflicts = fact.conflicts && `the knowledge base has ${fact.conflicts.join(", ")}`;
  const summary = `${formatCount(fact.count, "sentence")} · score ${fact.score.toFixed(2)}`;
  const details = createHtmlElement(
    "details",
    { "data-fact": fact.index },
    createHtmlElement("summary", {}, summary),
    ...createEvidenceElements(fact),
  );
  details.open = isOpen;
  return createHtmlElement(
    "article",
    { class: "fact" },
    createNodeLink(fact.head, state),
    " ",
    isolateText(fact.relation),
    fact.symmetric ? " ↔ " : " → ",
    createNodeLink(fact.tail, state),
    createLine("div", "qualifiers", [formatDates(fact), fact.temporal_status, ...formatFields(fact.qualifiers ?? [])]),
    createLine("small", fact.status ?? "", [fact.status, conflicts]),
    details,
  );
}

function createMatchElements(matches, state) {
  const elements = matches.slice(0, MAX_LISTED_MATCHES).map((node) => {
    const description = createLine("small", "", [node.type, formatCount(node.facts.length, "fact")]);
    return createHtmlElement("li", {}, createNodeLink(node, state), " ", description);
  });
  const omittedCount = matches.length - elements.length;
  const note = `and ${omittedCount.toLocaleString("en")} more: type another word`;
  return omittedCount ? [...elements, createHtmlElement("li", {}, createHtmlElement("small", {}, note))] : elements;
}

function createSummaryParts({ entity, matches, facts: filtered, total }) {
  if (matches && !matches.length) return ["No entity has these words"];
  const hiddenCount = total - filtered.length;
  return [
    hiddenCount ? `${filtered.length.toLocaleString("en")} of ` : "",
    formatCount(total, "fact"),
    ...(entity ? [" about ", isolateText(entity.name)] : []),
    hiddenCount ? ` (filters hide ${hiddenCount.toLocaleString("en")})` : "",
  ];
}

function renderList(selection, state, { limit, openFacts }) {
  const { entity, matches } = selection;
  const aliases = entity?.aliases.length && `also ${entity.aliases.join("; ")}`;
  document.title = entity ? `${entity.name} – Knowledge graph` : "Knowledge graph";
  getElement("reset").hidden = !entity;
  getElement("reset").href = formatState({ ...state, entity: "" });
  getElement("heading").textContent = entity?.name ?? (matches ? "Matching entities" : "All facts");
  getElement("description").replaceChildren(createLine("span", "", [entity?.type, aliases]));
  getElement("matches").replaceChildren(...createMatchElements(matches ?? [], state));
  getElement("summary").replaceChildren(...createSummaryParts(selection));
  getElement("clear").hidden = !FILTER_KEYS.some((key) => state[key]);
  getElement("more").hidden = selection.facts.length <= limit;
  getElement("facts").replaceChildren(
    ...selection.facts.slice(0, limit).map((fact) => createFactElement(fact, state, openFacts.has(fact.index))),
  );
}
