// Every node is built here, and strings only ever become text nodes, so nothing from the chain can be markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value !== undefined) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) node.append(child);
  }
  return node;
}

/** A child that is false, null or empty is left out. */
export const el = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Changes only what differs, so that the focus, a selection and the scroll position stay. Kept nodes keep their old listeners. */
export const show = (parent, ...children) => patch(parent, el("div", {}, children));

function patch(shown, wanted) {
  const children = [...wanted.childNodes];
  children.forEach((child, i) => {
    const old = shown.childNodes[i];
    if (!old) shown.append(child);
    else if (old.nodeName !== child.nodeName) old.replaceWith(child);
    else if (old.isEqualNode(child)) return;
    else if (old instanceof Text) old.data = child.data;
    else {
      old.getAttributeNames().filter(name => !child.hasAttribute(name)).forEach(name => old.removeAttribute(name));
      child.getAttributeNames().forEach(name => old.setAttribute(name, child.getAttribute(name)));
      patch(old, child);
    }
  });
  while (shown.childNodes.length > children.length) shown.lastChild.remove();
}

/** What stands between backticks is code. */
export const note = (...text) => el("p", {class: "soft"}, text.map(part =>
  (typeof part === "string" ? part.split("`").map((piece, i) => (i % 2 ? el("code", {}, piece) : piece)) : part)));

export const warning = (...text) => el("p", {class: "warn"}, text);

/** @param tone good or bad; without one it is neutral */
export const tag = (text, tone = "") => el("span", {class: `tag ${tone}`}, text);

export const heading = (...text) => el("h1", {tabindex: -1}, text);

/** @param title text, or text and what stands opposite it */
export function card(title, ...children) {
  const [text, ...aside] = [title].flat();
  return el("section", {class: "card"}, el("div", {class: "bar"}, el("h2", {}, text), aside), children);
}

/** On a narrow screen each cell is a line, with its label. */
export const row = (labels, cells) =>
  el("tr", {}, cells.map((cell, i) => el("td", {"data-label": labels[i]}, el("div", {}, cell))));

export const table = (labels, rows, header = label => el("th", {scope: "col"}, label)) =>
  el("div", {class: "rows"}, el("table", {}, el("thead", {}, el("tr", {}, labels.map(header))), el("tbody", {}, rows.map(cells => row(labels, cells)))));

export const figures = all =>
  el("dl", {class: "figures"}, all.map(([label, value, warn]) =>
    el("div", {}, el("dt", {}, label), el("dd", {class: warn ? "warn" : false}, value))));

export const facts = pairs =>
  el("dl", {class: "facts"}, pairs.map(([label, value]) => [el("dt", {}, el("bdi", {}, label)), el("dd", {}, value)]));
