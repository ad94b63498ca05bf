import {el, heading, note} from "./dom.js";
import {href, link} from "./format.js";

/** So many pages are kept as they were left, for Back and Forward. */
const KEPT = 12;

const root = document.getElementById("page");
const kept = new Map();
let routes, current;

/** What a page is given, and all that is kept of it while another is shown. */
class View {
  node = el("div", {class: "stack"});
  #tasks = [];
  #leaving = null;
  #place = {top: 0, focus: null};

  constructor() {
    const [path, search] = location.hash.replace(/^#\/?/, "").split(/\?(.*)/s);
    this.path = decoded(path.replace(/\/$/, ""));
    this.params = Object.fromEntries(new URLSearchParams(search));
  }

  /** Runs the task, with a signal that aborts on leaving, each time that the page is shown. */
  whileShown(task) {
    this.#tasks.push(task);
    if (this.#leaving) task(this.#leaving.signal);
  }

  /** Puts a changed filter in the address, so that a reload or a shared link has it too. */
  remember(params) {
    this.params = params;
    history.replaceState(history.state, "", href(this.path, params));
  }

  enter(moveFocus) {
    root.replaceChildren(this.node);
    document.title = `${this.title} · Soroban Relay`;
    for (const tab of document.querySelectorAll("nav a")) tab.ariaCurrent = tab.hash === `#/${this.path[0]}` ? "page" : null;
    this.#leaving = new AbortController();
    [...this.#tasks].forEach(task => task(this.#leaving.signal));
    if (moveFocus) (this.node.contains(this.#place.focus) ? this.#place.focus : this.node.querySelector("h1"))?.focus({preventScroll: true});
    scrollTo(0, this.#place.top);
  }

  leave() {
    this.#place = {top: scrollY, focus: document.activeElement};
    this.#leaving.abort();
    this.#leaving = null;
  }
}

function decoded(path) {
  try {
    return path.split("/").map(decodeURIComponent);
  } catch {
    return [path];
  }
}

function notFound(view) {
  view.title = "No such page";
  return [heading("No such page"), note("Nothing is at this address. Search above, or go to the ", link([""], {}, "overview"), ".")];
}

function build() {
  const view = new View();
  const fits = ([pattern]) => pattern.length === view.path.length
    && pattern.every((part, i) => (part instanceof RegExp ? part.test(view.path[i]) : part === view.path[i]));
  const [, page] = routes().find(fits) ?? [[], notFound];
  view.node.append(...page(view, ...view.path.slice(1)).filter(Boolean));
  return view;
}

function open(moveFocus) {
  current?.leave();
  const key = history.state?.key ?? Math.random();
  history.replaceState({key}, "");
  current = kept.get(key) ?? build();
  kept.delete(key);
  kept.set(key, current);
  if (kept.size > KEPT) kept.delete(kept.keys().next().value);
  current.enter(moveFocus);
}

/** Opens a page afresh, even the one that is shown. */
export function go(hash) {
  history[hash === location.hash ? "replaceState" : "pushState"](null, "", hash);
  open(true);
}

/** Forgets every page as it was left, and opens the one that is shown afresh. */
export function rebuild() {
  kept.clear();
  open(root.contains(document.activeElement));
}

/** @param known gives [pattern, page] pairs. A page takes its view and the rest of its path, sets the title, and gives its nodes */
export function startRouter(known) {
  routes = known;
  history.scrollRestoration = "manual";
  addEventListener("popstate", () => open(true));
  open(false);
}
