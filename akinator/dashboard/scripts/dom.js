// Building elements. Text enters the page only here, and only as text nodes.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
const UNSEEN = /[\0-\b\v\f\x0e-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

/** Return the text with its control characters and direction overrides spelled out. */
function visible(text) {
  return text.replace(UNSEEN, (mark) => "\\u" + mark.charCodeAt(0).toString(16).padStart(4, "0"));
}

/**
 * Replace an element's children. Lists are flattened and empty values are left out, so a part
 * with nothing to show can return null.
 */
function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child instanceof Node) element.append(child);
    else if (child) element.append(visible(String(child)));
  }
  return element;
}

function setAttributes(element, { style, ...attributes }) {
  // The page's policy forbids a style attribute, but allows setting the same properties.
  Object.assign(element.style, style);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value !== undefined) element.setAttribute(name, value);
  }
}

function build(element, classes, children) {
  element.classList.add(...classes.filter(Boolean));
  const hasAttributes = children[0]?.constructor === Object;
  if (hasAttributes) setAttributes(element, children.shift());
  return fill(element, children);
}

/** Build an element, as in `html("a.chip", { href }, "text")`. The attributes are optional. */
function html(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag), classes, children);
}

/** Build an SVG element, as `html` does. */
function svg(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElementNS(SVG_NAMESPACE, tag), classes, children);
}

const byId = (id) => document.getElementById(id);
const px = (length) => `${length}px`;
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const clamp = (number, least, most) => Math.max(least, Math.min(most, number));
