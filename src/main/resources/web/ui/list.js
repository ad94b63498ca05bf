import {el, row, show, table} from "./dom.js";
import {count, whole} from "./format.js";
import {Live} from "./live.js";

/** The most rows that a list shows, and the most that the relay gives in one answer. */
export const MOST = 1000;

/** A source of only those items that pass a test which the relay cannot make. It looks at the first {@link MOST}. */
export const narrowed = (source, passes) => async wanted => {
  const {items, more, partial, warning, outdated} = await source(MOST);
  const found = items.filter(passes);
  const unseen = more && found.length <= wanted && `only the first ${whole(items.length)} were searched, so narrow the other filters to search the rest`;
  return {items: found.slice(0, wanted), more: found.length > wanted, partial: more || partial, outdated, warning: unseen || warning};
};

/**
 * Rows that stay live. All that are shown are read again together, from the first, so a row that moves is neither lost nor shown twice.
 * A row that is still there keeps its node, and with that the focus and a selection.
 */
export class LiveList {
  #shape; #live; #table; #body;
  #source = null;
  #empty; #wanted;
  #rows = new Map();
  #extent = el("p", {class: "soft"});
  #more = el("button", {type: "button", class: "more", hidden: "", onclick: () => this.#showMore()}, "Show more");
  #hold = el("button", {type: "button", class: "hold", title: "Stop the rows from changing while you read", onclick: () => this.#toggle()}, "Hold");

  /**
   * @param shape `noun`, `columns`, and for an item its `key` and `cells`. It can also have `step`, the rows that Show more adds;
   *     `header`, which makes a column's heading; `drawn`, which is given all that the source gave, or no items
   *     when the list starts again; and `beside`, a node that is drawn from the same answer, and so goes out of date with the rows
   */
  constructor(view, shape) {
    this.#shape = {step: 50, ...shape};
    this.#table = Object.assign(table(shape.columns, [], shape.header), {hidden: true});
    this.#body = this.#table.querySelector("tbody");
    const rows = el("div", {}, this.#table, el("div", {class: "bar"}, this.#extent, this.#more));
    this.#live = new Live(view, `${shape.noun}s`, rows, () => this.#source(this.#wanted), found => this.#draw(found), shape.beside);
    this.node = el("div", {}, el("div", {class: "bar liveness"}, this.#live.status, this.#hold), rows);
  }

  get items() {
    return [...this.#body.children].map(tr => tr.item);
  }

  /** Starts again. @param source is given how many are wanted, and gives {items, more, partial, warning, outdated} */
  load(source, empty) {
    const first = !this.#source;
    [this.#source, this.#empty, this.#wanted] = [source, empty, this.#shape.step];
    if (first) return this;
    // The headings stay, since one may have the focus.
    this.#place([]);
    this.#more.hidden = true;
    show(this.#extent);
    this.#shape.drawn?.({items: []});
    this.#live.restart();
    return this;
  }

  #toggle() {
    this.#live.held = !this.#live.held;
    show(this.#hold, this.#live.held ? "Go on" : "Hold");
  }

  async #showMore() {
    // All rows are read together, so the held ones cannot stay as they are.
    if (this.#live.held) this.#toggle();
    const last = this.#body.lastChild;
    this.#wanted = Math.min(MOST, this.#wanted + this.#shape.step);
    await this.#live.refresh();
    const next = last?.nextSibling ?? this.#body.lastChild;
    if (next) Object.assign(next, {tabIndex: -1}).focus();
  }

  #draw(found) {
    const {items, more, partial, warning} = found;
    this.#place(items);
    const shown = count(items.length, this.#shape.noun);
    const full = more && this.#wanted === MOST;
    const extent = full ? `${shown} shown, which is the most. A filter leads to the rest.`
      : more || partial ? `${shown} shown.` : items.length ? `${shown}, and no more.` : this.#empty;
    show(this.#extent, warning ? `${extent} Note that ${warning}.` : extent);
    this.#extent.classList.toggle("warn", Boolean(warning));
    this.#table.hidden = !items.length;
    this.#more.hidden = !more || full;
    this.#shape.drawn?.(found);
  }

  #place(items) {
    const focused = document.activeElement;
    const rows = new Map(items.map(item => [this.#shape.key(item), item]).map(([key, item]) => [key, this.#row(this.#rows.get(key), item)]));
    for (const [key, tr] of this.#rows) {
      if (!rows.has(key)) tr.remove();
    }
    let next = this.#body.firstChild;
    for (const tr of rows.values()) {
      if (tr === next) next = tr.nextSibling;
      else this.#body.insertBefore(tr, next);
    }
    this.#rows = rows;
    // A row that is moved loses the focus, and one that is gone hands it to the button beside the list.
    if (focused !== document.activeElement) (focused.isConnected ? focused : this.#hold).focus({preventScroll: true});
  }

  #row(old, item) {
    const text = JSON.stringify(item);
    if (old?.text === text) return old;
    const fresh = row(this.#shape.columns, this.#shape.cells(item));
    if (old) show(old, [...fresh.children]);
    return Object.assign(old ?? fresh, {item, text});
  }
}
