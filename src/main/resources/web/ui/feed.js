import {repeat} from "./api.js";
import {card, el, heading, show} from "./dom.js";
import {eventKey, EventList} from "./events.js";
import {filterForm, input, select} from "./filters.js";
import {count, short} from "./format.js";
import {followEvents} from "./live.js";
import {onChange, relay} from "./relay.js";

const DRAW_MS = 250;
const DAY_MS = 86400000;

export function eventsPage(view) {
  view.title = "Events";
  return [heading("Events"), feed(view, "Newest first")];
}

/** Stored events under the reader's filter, with new ones added as they come. */
export function feed(view, title) {
  const list = new EventList();
  const state = el("span", {class: "soft", role: "status", id: "feed-state"});
  const names = el("datalist", {id: "event-names"});
  const hold = el("button", {type: "button", id: "hold", onclick: () => (held = !held)}, "Hold");
  const seen = new Set();
  let arrived = [], waiting = 0, held = false, status = ["", false];
  let chosen, source, shown, following;

  const knownNames = () => [...new Set(relay.contracts
    .filter(({name}) => !chosen.contract || name === chosen.contract)
    .flatMap(({formats}) => Object.keys(formats)).concat([...seen]))].sort();

  /** The relay tells letter case apart, and a reader should not have to. */
  const spellings = typed => typed.split(",").map(name => name.trim()).filter(Boolean)
    .flatMap(name => [name, name.toLowerCase(), ...knownNames().filter(known => known.toLowerCase() === name.toLowerCase())]);

  function apply(values) {
    if (values.contract !== chosen?.contract) seen.clear();
    chosen = values;
    const {contract, name, subject, ledger, day} = values;
    const what = {contract, name: [...new Set(spellings(name))], subject: subject.replace(/^#(?=\d+$)/, "")};
    const when = {fromLedger: ledger, toLedger: ledger, since: day, until: day && new Date(Date.parse(day) + DAY_MS).toJSON()};
    const filtered = Object.values(values).some(Boolean);
    list.load({...what, ...when}, `No events ${filtered ? "match these filters" : "yet"}. New ones appear here as they are stored.`);
    [arrived, waiting] = [[], 0];
    // Given a start, the relay would send everything since then again.
    const inPeriod = event => (!ledger || event.ledger === Number(ledger)) && (!day || event.closedAt?.startsWith(day));
    source = {filter: what, began: () => list.catchUp(), state: (...now) => (status = now), event: event => inPeriod(event) && arrive(event)};
    connect();
  }

  function arrive(event) {
    waiting++;
    if (arrived.push(event) > 2 * list.room) arrived = newest();
  }

  const newest = () => arrived.sort((a, b) => (eventKey(a) < eventKey(b) ? 1 : -1)).slice(0, list.room);

  function connect() {
    following?.abort();
    following = new AbortController();
    if (shown && !shown.aborted) followEvents(source, following.signal);
  }

  async function draw() {
    const [text, isLive] = status;
    const caveat = relay.failing().length ? ", but the relay cannot read the chain" : relay.health?.poller.paused ? ", but polling is paused" : "";
    show(state, !isLive ? text : held ? `Held, with ${count(waiting, "new event")}` : text + caveat);
    state.classList.toggle("warn", isLive ? Boolean(caveat) : text.startsWith("Not"));
    show(hold, held ? "Go on" : "Hold");
    if (held || !arrived.length) return;
    const events = newest();
    [arrived, waiting] = [[], 0];
    await list.merge(events);
  }

  const form = filterForm(view, [
    select("Contract", "contract", [["", "All"], ...relay.contracts.map(({name}) => [name, short(name)])]),
    input("Event name", "name", {list: names.id}),
    input("Subject", "subject", {size: 10}),
    input("Day (UTC)", "day", {type: "date"}),
    input("Ledger", "ledger", {size: 9, inputmode: "numeric"}),
  ], apply);
  form.append(hold, names);
  view.whileShown(signal => {
    shown = signal;
    signal.addEventListener("abort", connect);
    connect();
    repeat(signal, DRAW_MS, draw);
    onChange(signal, () => {
      list.items.forEach(({name}) => name && seen.add(name));
      show(names, knownNames().map(value => el("option", {value})));
    });
  });
  return Object.assign(card([title, el("div", {class: "bar"}, state, list.csv)], form, list.node), {id: "feed"});
}
