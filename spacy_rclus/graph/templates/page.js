// Navigation and events. The URL's fragment is the only state: the controls, list and drawing are rendered from it.
const PAGE_SIZE = 100;
const panel = document.querySelector("aside");
const viewsByUrl = new Map(); // What Back restores: the list's length, open evidence, scroll position and focus.
let state, selection;
let listLimit = PAGE_SIZE;
let editedControl = null; // Consecutive edits of the search or the score are one history entry.

const listDetails = () => [...getElement("facts").querySelectorAll("details")];
const listLinks = () => [...document.querySelectorAll("a")];
const findOpenFacts = () =>
  new Set(listDetails().flatMap((details) => (details.open ? [Number(details.dataset.fact)] : [])));

function saveView() {
  const linkIndex = listLinks().indexOf(document.activeElement);
  const view = { limit: listLimit, openFacts: findOpenFacts(), scrollTop: panel.scrollTop, linkIndex };
  viewsByUrl.set(formatState(state), view);
}

function renderPage({ limit = PAGE_SIZE, openFacts = new Set(), scrollTop = 0, linkIndex = -1 } = {}) {
  state = parseState(location.hash);
  selection = selectFacts(state);
  listLimit = limit;
  for (const key of FILTER_KEYS) {
    const value = state[key] || (key === "score" ? "0" : "");
    if (getElement(key).value !== value) getElement(key).value = value; // An assignment would end an IME composition.
  }
  getElement("min-score").textContent = Number(state.score).toFixed(2);
  renderList(selection, state, { limit, openFacts });
  renderDrawing(selection, state);
  markOpenFacts();
  listLinks()[linkIndex]?.focus({ preventScroll: true });
  panel.scrollTop = scrollTop;
}

const restorePage = () => renderPage(viewsByUrl.get(formatState(parseState(location.hash))));

function navigateTo(url, control = null) {
  const isReplacing = (control && control === editedControl) || url === formatState(state);
  saveView();
  history[isReplacing ? "replaceState" : "pushState"](null, "", url);
  editedControl = control;
  renderPage();
}

function openLink(link) {
  navigateTo(link.getAttribute("href"));
  getElement("heading").focus();
}

function markOpenFacts() {
  const openFacts = findOpenFacts();
  for (const edge of document.querySelectorAll(".edge"))
    edge.classList.toggle("selected", openFacts.has(Number(edge.dataset.fact)));
  getElement("expand").hidden = !selection.facts.length;
  getElement("expand").textContent = openFacts.size < listDetails().length ? "Open all evidence" : "Close all evidence";
}

function openEvidence(edge) {
  const details = listDetails().find((element) => element.dataset.fact === edge.dataset.fact);
  details.open = true;
  details.querySelector("summary").focus({ preventScroll: true });
  details.parentNode.scrollIntoView({ block: "nearest" });
}

for (const [key, values] of Object.entries(filterValues)) {
  getElement(key).append(...values.map((value) => createHtmlElement("option", { value }, value)));
  getElement(key).hidden = !values.length;
}
for (const key of FILTER_KEYS) {
  getElement(key).oninput = ({ target }) => {
    const changes = key === "search" ? { search: target.value, entity: "" } : { [key]: target.value };
    navigateTo(formatState({ ...state, ...changes }), key in filterValues ? null : target);
  };
}

getElement("search").onkeydown = (event) => {
  const link = getElement("matches").querySelector("a");
  if (!link || event.isComposing || !["Enter", "ArrowDown"].includes(event.key)) return;
  event.preventDefault();
  if (event.key === "Enter") openLink(link);
  else link.focus();
};
getElement("matches").onkeydown = (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const targets = [getElement("search"), ...getElement("matches").querySelectorAll("a")];
  if (step) event.preventDefault();
  if (step) targets[targets.indexOf(event.target) + step]?.focus();
};
getElement("drawing").onkeydown = (event) => {
  if (!event.target.matches(".edge") || !["Enter", " "].includes(event.key)) return;
  event.preventDefault();
  openEvidence(event.target);
};
document.onclick = (event) => {
  const [link, edge] = [event.target.closest("a"), event.target.closest(".edge")];
  if (edge) openEvidence(edge);
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return; // These open a tab or a window.
  event.preventDefault();
  openLink(link);
};
getElement("clear").onclick = () => {
  navigateTo(formatState({ entity: state.entity }));
  getElement("heading").focus();
};
getElement("expand").onclick = () => {
  const isOpening = listDetails().some((details) => !details.open);
  for (const details of listDetails()) details.open = isOpening;
};
getElement("more").onclick = () => {
  renderPage({ limit: listLimit + PAGE_SIZE, openFacts: findOpenFacts(), scrollTop: panel.scrollTop });
  getElement("facts").children[listLimit - PAGE_SIZE].querySelector("a").focus();
};
// "Open all evidence" fires an event for each fact, so they are debounced to one update.
let pendingFrame;
getElement("facts").addEventListener(
  "toggle",
  () => {
    cancelAnimationFrame(pendingFrame);
    pendingFrame = requestAnimationFrame(markOpenFacts);
  },
  true,
);
window.onresize = () => {
  renderDrawing(selection, state);
  markOpenFacts();
};
window.onpopstate = () => {
  saveView();
  editedControl = null;
  restorePage();
};

history.scrollRestoration = "manual";
renderLegend();
renderPage();
