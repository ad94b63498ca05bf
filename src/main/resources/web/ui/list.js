import {repeat} from "./api.js";
import {el, row, show, table} from "./dom.js";
import {count} from "./format.js";

/** A live list keeps this many rows more than were asked for. */
const SPARE = 500;

const ASK_AGAIN_MS = [2500, 10000, 70000];

/** A line that says why there is nothing, or no more, to show. */
function stateLine() {
  const node = el("p", {class: "soft", role: "status"});
  const say = (text, bad = false) => {
    node.classList.toggle("warn", bad);
    show(node, text);
  };
  return {node, say, failed: (what, failure) => say(`Cannot load ${what}: ${failure.message}.`, true)};
}

/** A part that is asked for again and again while its page is shown. After a failure it keeps what it had, and says so. */
export function polled(view, what, pauseMs, render) {
  const state = stateLine();
  const body = el("div", {class: "stack"});
  let latest = 0;
  const refresh = async () => {
    const mine = ++latest;
    try {
      const parts = await render();
      if (mine !== latest) return;
      show(body, parts);
      state.say("");
    } catch (failure) {
      if (mine === latest) state.failed(what, failure);
    }
  };
  state.say("Loading…");
  view.whileShown(signal => repeat(signal, pauseMs, refresh));
  return Object.assign(el("div", {}, state.node, body), {refresh});
}

/** Rows that come a page at a time. They are added and never rebuilt, so the focus and a selection stay where they are. */
export class PagedList {
  #shape; #body; #table; #reader; #empty;

  /** A page that has been read, until it is shown. */
  #page = null;
  #state = stateLine();
  #button = el("button", {type: "button", class: "more", hidden: "", onclick: () => this.#next(true)});
  #rows = new Map();
  #work = Promise.resolve();
  #asked = 0;
  #more = true;
  #warning = "";

  /**
   * @param shape `noun`, `columns`, and for an item its `key` and `cells`. `prepare` fetches what the cells of some items need,
   *     and says whether some of that may come later. `header` makes a column's heading
   */
  constructor(shape) {
    this.#shape = {prepare: () => {}, ...shape};
    this.#table = table(shape.columns, [], shape.header);
    this.#body = this.#table.querySelector("tbody");
    this.node = el("div", {}, this.#table, el("div", {class: "bar"}, this.#state.node, this.#button));
  }

  get items() {
    return [...this.#body.children].map(tr => tr.item);
  }

  /** How many arrivals are worth keeping for {@link merge}. */
  get room() {
    return this.#asked + SPARE;
  }

  /** Starts again. @param reader gives the next {items, more, warning} each time that it is called */
  load(reader, empty) {
    [this.#reader, this.#empty, this.#asked, this.#more, this.#work] = [reader, empty, 0, true, Promise.resolve()];
    [this.#rows, this.#page] = [new Map(), null];
    this.#body.replaceChildren();
    this.#table.hidden = this.#button.hidden = true;
    this.#state.say("Loading…");
    return this.#next(false);
  }

  /** One change at a time, and none that an earlier {@link load} began. */
  #inTurn(change) {
    const rows = this.#rows;
    return (this.#work = this.#work.then(() => change(() => rows !== this.#rows)));
  }

  #next(takeFocus) {
    return this.#inTurn(async isStale => {
      const before = this.#rows.size;
      try {
        while (!isStale() && this.#more && this.#rows.size === before) {
          this.#state.say("Loading…");
          const page = this.#page ?? await this.#reader();
          if (isStale()) return;
          this.#page = page;
          await this.#prepare(page.items);
          if (isStale()) return;
          this.#page = null;
          page.items.forEach(item => this.#add(item, null));
          [this.#more, this.#warning, this.#asked] = [page.more, page.warning, this.#rows.size];
        }
        if (isStale()) return;
        if (takeFocus) this.#focus(this.#body.children[before] ?? this.#body.lastChild);
        this.#describe();
      } catch (failure) {
        if (isStale()) return;
        this.#state.failed(`${this.#shape.noun}s`, failure);
        [this.#button.textContent, this.#button.hidden] = ["Try again", failure.status === 400];
      }
    });
  }

  async #prepare(items, waits = ASK_AGAIN_MS) {
    if (!await this.#shape.prepare(items) || !waits.length) return;
    setTimeout(async () => {
      const rows = items.map(item => this.#rows.get(this.#shape.key(item))).filter(Boolean);
      // The rows stay as they are if this fails.
      await this.#prepare(rows.map(tr => tr.item), waits.slice(1)).catch(() => {});
      rows.forEach(tr => show(tr, [...row(this.#shape.columns, this.#shape.cells(tr.item)).children]));
    }, waits[0]);
  }

  #focus(tr) {
    this.#table.hidden = !tr;
    if (tr) Object.assign(tr, {tabIndex: -1}).focus();
  }

  #add(item, before) {
    const key = this.#shape.key(item);
    if (this.#rows.has(key)) return;
    const tr = Object.assign(row(this.#shape.columns, this.#shape.cells(item)), {item, key});
    this.#rows.set(key, this.#body.insertBefore(tr, before));
  }

  async shows(item) {
    await this.#work;
    return this.#rows.has(this.#shape.key(item));
  }

  /**
   * Puts items in their places in a list whose keys descend. One that belongs on a page not yet shown is left for that page.
   *
   * @param readerAfter for what follows an item, once the rows below it have been let go
   * @param cutTo how many items there were left, if older ones have been dropped. No more rows than that are sure to have no hole
   */
  merge(items, readerAfter, cutTo = Infinity) {
    return this.#inTurn(async isStale => {
      await this.#prepare(items);
      if (isStale() || (this.#more && !this.#rows.size)) return;
      for (const item of items) {
        const key = this.#shape.key(item);
        const below = [...this.#body.children].find(tr => tr.key < key) ?? null;
        if (below || !this.#more) this.#add(item, below);
      }
      const kept = Math.min(this.room, cutTo);
      if (this.#rows.size >= kept) {
        for (const tr of [...this.#body.children].slice(kept)) {
          this.#rows.delete(tr.key);
          tr.remove();
        }
        [this.#reader, this.#more, this.#page] = [readerAfter(this.#body.lastChild.item), true, null];
      }
      this.#describe();
    });
  }

  #describe() {
    const shown = count(this.#rows.size, this.#shape.noun);
    const extent = this.#more ? `${shown} shown.` : this.#rows.size ? `${shown}, and no more.` : this.#empty;
    this.#state.say(this.#warning ? `${extent} Note that ${this.#warning}.` : extent, Boolean(this.#warning));
    this.#table.hidden = !this.#rows.size;
    [this.#button.textContent, this.#button.hidden] = ["Show more", !this.#more];
  }
}
