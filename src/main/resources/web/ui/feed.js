import {repeat} from "./api.js";
import {card, el, heading, show} from "./dom.js";
import {eventKey, EventList} from "./events.js";
import {filterForm, input, select} from "./filters.js";
import {count, short} from "./format.js";
import {followEvents} from "./live.js";
import {allNames, definedNames, spellings} from "./names.js";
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
  let arrived = [], waiting = 0, cutTo = Infinity, held = false, status = ["", false];
  let chosen, source, shown, following;

  async function apply(values) {
    chosen = values;
    const {contract, name, subject, day} = values;
    const ledger = values.upToLedger.replace(/[,\s]/g, "");
    const defined = definedNames(relay.contracts.filter(one => !contract || one.name === contract));
    const known = allNames().catch(() => defined);
    known.then(all => chosen === values && show(names, (contract && defined.length ? defined : all).map(value => el("option", {value}))));
    const spelt = name ? spellings(name, await known) : [];
    if (chosen !== values) return;
    const what = {contract, name: spelt, subject: subject.replace(/^#(?=\d+$)/, "")};
    const when = {toLedger: ledger, since: day, until: day && new Date(Date.parse(day) + DAY_MS).toJSON()};
    const filtered = Object.values(values).some(Boolean);
    list.load({...what, ...when}, `No events ${filtered ? "match these filters" : "yet"}. New ones appear here as they are stored.`);
    [arrived, waiting, cutTo] = [[], 0, Infinity];
    // Given a start, the relay would send everything since then again.
    const inPeriod = event => (!ledger || event.ledger <= Number(ledger)) && (!day || event.closedAt?.startsWith(day));
    source = {filter: what, began: promptly => (promptly ? list.catchUp() : list.reload()), state: (...now) => (status = now), event: event => inPeriod(event) && arrive(event)};
    connect();
  }

  function arrive(event) {
    waiting++;
    if (arrived.push(event) <= 2 * list.room) return;
    arrived = arrived.sort((a, b) => (eventKey(a) < eventKey(b) ? 1 : -1)).slice(0, list.room);
    cutTo = Math.min(cutTo, list.room);
  }

  function connect() {
    following?.abort();
    following = new AbortController();
    if (source && shown && !shown.aborted) followEvents(source, following.signal);
  }

  async function draw() {
    const [text, isLive] = status;
    const caveat = relay.failing().length ? ", but the relay cannot read the chain" : relay.health?.poller.paused ? ", but polling is paused" : "";
    show(state, !isLive ? text : held ? `Held, with ${count(waiting, "new event")}` : text + caveat);
    state.classList.toggle("warn", isLive ? Boolean(caveat) : text.startsWith("Not"));
    show(hold, held ? "Go on" : "Hold");
    if (held || !arrived.length) return;
    const merging = list.merge(arrived, cutTo);
    [arrived, waiting, cutTo] = [[], 0, Infinity];
    await merging;
  }

  const contracts = select("Contract", "contract", [["", "All"]]);
  function offerContracts() {
    const choice = contracts.querySelector("select");
    const offered = new Set([...choice.options].map(({value}) => value));
    choice.append(...relay.contracts.filter(({name}) => !offered.has(name)).map(({name}) => el("option", {value: name}, short(name))));
  }

  offerContracts();
  const form = filterForm(view, [
    contracts,
    input("Event name", "name", {list: names.id}),
    input("Subject", "subject", {size: 10}),
    input("Day (UTC)", "day", {type: "date"}),
    input("Up to ledger", "upToLedger", {size: 9, inputmode: "numeric", pattern: "[\\d,\\s]*", title: "The number of a ledger"}),
  ], apply);
  form.append(hold, names);
  view.whileShown(signal => {
    shown = signal;
    signal.addEventListener("abort", connect);
    connect();
    repeat(signal, DRAW_MS, draw);
    onChange(signal, offerContracts);
  });
  return Object.assign(card([title, el("div", {class: "bar"}, state, list.csv)], form, list.node), {id: "feed"});
}
