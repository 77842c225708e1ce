// Creating elements. User text is inserted only as text nodes.
const getElement = (id) => document.getElementById(id);

function populateElement(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
const createHtmlElement = (tag, attributes, ...children) =>
  populateElement(document.createElement(tag), attributes, children);
const createSvgElement = (tag, attributes, ...children) =>
  populateElement(document.createElementNS(getElement("graph").namespaceURI, tag), attributes, children);

// <bdi> keeps right-to-left text from reordering its surroundings.
const isolateText = (text) => createHtmlElement("bdi", {}, text);
const formatCount = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
