// Every node is built here, and strings only ever become text nodes, so nothing from the chain can be markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat());
  return node;
}

export const el = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Leaves an unchanged part alone, and keeps the keyboard's place in one that has changed. */
export function show(parent, ...children) {
  const next = el("div", {}, ...children);
  if (next.innerHTML === parent.innerHTML) return;
  const focused = parent.contains(document.activeElement) && document.activeElement.getAttribute("href");
  parent.replaceChildren(...next.childNodes);
  if (focused) [...parent.querySelectorAll("a")].find(a => a.getAttribute("href") === focused)?.focus();
}

export const note = text => el("p", {class: "soft"}, text);

export const card = (title, ...children) => el("section", {class: "card"}, el("h2", {}, title), ...children);

export const row = (labels, cells) =>
  el("tr", {}, cells.map((cell, i) => el("td", {"data-label": labels[i]}, el("span", {}, cell))));

export const table = (labels, rows) =>
  el("table", {}, el("thead", {}, el("tr", {}, labels.map(label => el("th", {scope: "col"}, label)))), el("tbody", {}, rows));

export const figures = pairs =>
  el("dl", {class: "figures"}, pairs.map(([label, value, warn]) =>
    el("div", {}, el("dt", {}, label), el("dd", warn ? {class: "warn"} : {}, value))));

export const select = (label, name, options) =>
  el("label", {}, label, el("select", {name}, options.map(([value, text]) => el("option", {value}, text))));
