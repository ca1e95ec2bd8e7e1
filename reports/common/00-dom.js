// Elements. Every string becomes a text node or an attribute's value, so text from a log is never read as markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value == null || value === false) continue;
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  return setChildren(element, children);
}

/** Takes nested arrays, and leaves out what `condition && child` gives when the condition fails. */
function setChildren(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const stack = (...children) => html("div", { class: "stack" }, children);
const card = (...children) => html("div", { class: "card stack" }, children);
const pill = (tone, text = tone) => html("span", { class: `pill ${tone}` }, text);
const toned = (tone, text) => html("span", { class: `toned ${tone}` }, text);
const notice = (tone, ...children) => html("p", { class: `notice ${tone}` }, children);
const empty = (text) => html("p", { class: "empty" }, text);
const code = (text) => html("code", null, text);
const small = (text) => text && html("small", null, text);
const link = (id, text) => html("a", { href: `#${id}` }, text);
const action = (text, click) => html("button", { class: "plain link", click }, text);
const folded = (summary, ...children) => html("details", null, html("summary", null, summary), stack(children));
const meta = (...items) =>
  html("p", { class: "meta" }, items.flat().map((item) => item && html("span", null, item)));

/** Labelled values, without those that are missing. */
const facts = (pairs) =>
  html("dl", { class: "facts" },
    pairs.map(([label, value]) => value && [html("dt", null, label), html("dd", null, value)]));

const tiles = (items) =>
  html("dl", { class: "tiles" },
    items.map(([label, value, remark]) =>
      value && html("div", null, html("dt", null, label), html("dd", null, value, small(remark)))));

const sum = (items, value) => items.reduce((total, item) => total + (value(item) ?? 0), 0);
const greatest = (items, value) => items.reduce((most, item) => Math.max(most, value(item) ?? 0), 0);
const least = (items, value) => items.reduce((fewest, item) => Math.min(fewest, value(item) ?? Infinity), Infinity);

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(key(item))) groups.set(key(item), []);
    groups.get(key(item)).push(item);
  }
  return groups;
}

function reveal(element) {
  element.scrollIntoView({ block: "center" });
  element.focus({ preventScroll: true });
}
