// The SVG drawing and its legend.
const MAX_DRAWN_FACTS = { fan: 50, force: 20 };
const FONT_SIZES = { node: 13, edge: 11 };
const TYPE_COLORS = ["#7c5cd6", "#0e8fa8", "#d9822b", "#5a9a3c", "#d1479b", "#2f56c9", "#8a5a33", "#b8a000"];
const OTHER_COLOR = "#6b7684";
const colorsByType = new Map(
  [...Map.groupBy(nodes, (node) => node.type)]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, TYPE_COLORS.length)
    .map(([type], index) => [type, TYPE_COLORS[index]]),
);
const canvasContext = document.createElement("canvas").getContext("2d");

// Returns `text`, shortened to `maxWidth` if necessary, and the size of its box.
function fitLabel(text, kind, maxWidth) {
  canvasContext.font = `${FONT_SIZES[kind]}px system-ui, sans-serif`;
  const characters = [...text].slice(0, 100);
  while (characters.length && canvasContext.measureText(text).width > maxWidth - 4) {
    characters.pop();
    text = `${characters.join("").trimEnd()}…`;
  }
  return { text, kind, size: [canvasContext.measureText(text).width + 4, FONT_SIZES[kind] + 5] };
}

// Returns a map from each node and fact to its label, or null if two labels would overlap.
function placeLabels(layout, width, height) {
  const reserveBox = createLabelAllocator(layout.positions, width, height);
  const labels = new Map();
  for (const [fact, { anchors }] of layout.edges) {
    const year = (fact.start_date ?? fact.end_date) && ` (${formatDates(fact).replace(/(\d{4})[-\d]*/g, "$1")})`;
    const label = fitLabel(fact.relation + (year ?? ""), "edge", layout.labelWidths.edge);
    labels.set(fact, { ...label, center: reserveBox(anchors, label.size) });
  }
  for (const node of layout.positions.keys()) {
    const label = fitLabel(node.name, "node", layout.labelWidths.node);
    labels.set(node, { ...label, center: reserveBox(listNodeAnchors(node, layout, label.size), label.size) });
  }
  return labels.values().every((label) => label.center) ? labels : null;
}

// Returns the layout of the most facts whose labels all fit, or undefined.
function findLayout({ entity, facts: filtered }, width, height) {
  const maxCount = Math.min(filtered.length, MAX_DRAWN_FACTS[entity ? "fan" : "force"]);
  for (let count = maxCount; count > 0; count = Math.floor(0.9 * count)) {
    const parameters = [filtered.slice(0, count), width, height];
    const layout = entity ? computeFanLayout(entity, ...parameters) : computeForceLayout(...parameters);
    const labels = layout && placeLabels(layout, width, height);
    if (labels) return { ...layout, labels };
  }
}

const createLabelElement = ({ text, kind, center: [x, y] }) =>
  createSvgElement("text", { x, y, "font-size": FONT_SIZES[kind] }, text);

// The edges of a fan merge at its center, so one that ends there has its arrowheads along its length.
function createEdgeElement(fact, path, label, center) {
  const marker = fact.tail === center ? "marker-mid" : "marker-end";
  const title = `${fact.head.name} ${fact.relation} ${fact.tail.name}`;
  const className = ["edge", fact.status, fact.temporal_status].filter(Boolean).join(" ");
  return createSvgElement(
    "g",
    { class: className, role: "button", tabindex: 0, "aria-label": title, "data-fact": fact.index },
    createSvgElement("title", {}, title),
    createSvgElement("path", { d: path, [marker]: fact.symmetric ? "none" : "url(#arrow)" }),
    createLabelElement(label),
  );
}

const createNodeElement = (node, [cx, cy], label, state) =>
  createSvgElement(
    "a",
    { class: "node", href: getNodeUrl(node, state) },
    createSvgElement("title", {}, `${node.name} (${node.type})`),
    createSvgElement("circle", { cx, cy, r: NODE_RADIUS, fill: colorsByType.get(node.type) ?? OTHER_COLOR }),
    createLabelElement(label),
  );

function renderDrawing(selection, state) {
  const { width, height } = getElement("graph").getBoundingClientRect();
  const { positions = [], edges = new Map(), labels, center } = findLayout(selection, width, height) ?? {};
  getElement("drawing").replaceChildren(
    ...[...edges].map(([fact, { path }]) => createEdgeElement(fact, path, labels.get(fact), center)),
    ...[...positions].map(([node, point]) => createNodeElement(node, point, labels.get(node), state)),
  );
  const truncation = edges.size < selection.facts.length ? `Showing the first ${formatCount(edges.size, "fact")}. ` : "";
  const hint = edges.size ? "Select a node for its facts, or an edge for its evidence." : "";
  getElement("caption").textContent = truncation + hint;
}

function renderLegend() {
  const createItem = (text, className, shape) =>
    createHtmlElement("li", { class: className }, createSvgElement("svg", { width: 20, height: 10 }, shape), text);
  const hasOtherTypes = nodes.some((node) => !colorsByType.has(node.type));
  const types = [...colorsByType, ...(hasOtherTypes ? [["other types", OTHER_COLOR]] : [])];
  const edgeClasses = [...filterValues.status, ...filterValues.time.filter((value) => value === "ended")];
  getElement("legend").replaceChildren(
    ...types.map(([type, fill]) => createItem(type, "", createSvgElement("circle", { cx: 14, cy: 5, r: 5, fill }))),
    ...edgeClasses.map((name) => createItem(name, name, createSvgElement("path", { d: "M0 5h20" }))),
  );
}
