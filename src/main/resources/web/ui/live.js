// The one way that a part of a page stays up to date: it is read again and again, and it says so whenever it is not.

import {el, show} from "./dom.js";
import {time} from "./format.js";
import {onChange, relay} from "./relay.js";

const PAUSE_MS = 2000;

/** A part that is slow to read pauses for so many times as long, so that an open page cannot keep the relay busy. */
const PAUSE_PER_READ = 4;

/** With a longer pause than this, a part is no longer called live. */
const SLOW_MS = 10000;

/** An answer that is so much overdue makes what is shown out of date. */
const OVERDUE_MS = 6000;

export class Live {
  /** Says "Live", or why not. */
  status = el("span", {class: "soft state", role: "status"});
  #what; #read; #draw; #body; #beside;
  #turn = 0;
  #shownAt = null;
  #dueAt = 0;
  #failure = null;
  #held = false;
  #isSlow = false;
  #timer; #signal; #outdated;

  /**
   * @param what names the part in a message, as in "this table"
   * @param body is dimmed while it is out of date
   * @param read asks the relay, and changes nothing on the page. Its answer can have `outdated`, which says why the relay's own figures are old
   * @param draw shows what `read` gave
   * @param beside another node that `draw` fills, and which is dimmed too
   */
  constructor(view, what, body, read, draw, beside) {
    [this.#what, this.#body, this.#read, this.#draw, this.#beside] = [what, body, read, draw, beside];
    view.whileShown(signal => {
      this.#signal = signal;
      onChange(signal, () => this.#describe());
      document.addEventListener("visibilitychange", () => this.#tick(), {signal});
      // By then its caller has put it on the page.
      this.#timer = setTimeout(() => this.#tick(true));
    });
  }

  get held() {
    return this.#held;
  }

  set held(value) {
    this.#held = value;
    this.#describe();
    this.#tick();
  }

  /** What is shown no longer answers the question, as after a change of a filter. */
  restart() {
    [this.#shownAt, this.#failure] = [null, null];
    this.#describe();
    return this.refresh();
  }

  /** Reads now, even while it is held. An earlier read that is still on its way is dropped. */
  async refresh() {
    if (!this.#signal || this.#signal.aborted) return;
    clearTimeout(this.#timer);
    const [turn, began, askedAt] = [++this.#turn, performance.now(), relay.now()];
    try {
      const found = await this.#read();
      if (turn !== this.#turn) return;
      this.#draw(found);
      [this.#shownAt, this.#failure, this.#outdated] = [askedAt, null, found?.outdated];
    } catch (failure) {
      if (turn !== this.#turn) return;
      this.#failure = failure.message;
    }
    const took = this.#failure ? 0 : performance.now() - began;
    const pause = Math.max(PAUSE_MS, PAUSE_PER_READ * took);
    this.#isSlow = pause > SLOW_MS;
    // By the time of day, since a timer stands still while a device sleeps.
    this.#dueAt = Date.now() + pause + took;
    this.#timer = setTimeout(() => this.#tick(), pause);
    this.#describe();
  }

  #tick(first = false) {
    const wanted = this.#shownAt === null || !this.#held;
    this.#describe();
    if (wanted && this.#body.isConnected && (first || !document.hidden)) this.refresh();
  }

  #describe() {
    const problem = this.#held ? null : this.#failure ?? relay.silence ?? (Date.now() > this.#dueAt + OVERDUE_MS ? "waiting for the relay" : null);
    const since = () => [" What is shown is from ", time(this.#shownAt), "."];
    const caveat = this.#outdated || relay.caveat();
    if (this.#shownAt === null) show(this.status, this.#failure ? `Cannot load ${this.#what}: ${this.#failure}.` : "Loading…");
    else if (problem) show(this.status, `Not live: ${problem}.`, since());
    else if (this.#held) show(this.status, "Held.", since());
    else if (caveat) show(this.status, `May be out of date: ${caveat}.`);
    else show(this.status, this.#isSlow ? ["This is slow to read, so it is read less often.", since()] : "Live");
    const bad = Boolean(this.#shownAt === null ? this.#failure : problem ?? (!this.#held && caveat));
    this.status.classList.toggle("warn", bad);
    this.status.classList.toggle("fine", !problem && !this.#isSlow && this.#shownAt !== null);
    [this.#body, this.#beside].forEach(node => node?.classList.toggle("stale", Boolean(problem || (this.#shownAt !== null && this.#outdated))));
  }
}

/** A part that is drawn whole each time. It says nothing of itself while the relay answers, and leaves the rest to the banner. */
export function polled(view, what, render) {
  const body = el("div", {class: "stack"});
  const live = new Live(view, what, body, render, parts => show(body, parts));
  return el("div", {class: "part"}, live.status, body);
}
