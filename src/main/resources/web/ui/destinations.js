import {get} from "./api.js";
import {csvLink} from "./csv.js";
import {card, el, heading, note, table, tag} from "./dom.js";
import {contractLink, span, whole} from "./format.js";
import {polled} from "./list.js";
import {relay} from "./relay.js";

const QUEUES = ["Destination", "State", "Waiting", "Dead letters", "Last error", "Contracts"];
const SINKS = ["Sink", "State", "Behind by at most", "Last error", "Contract"];

export function destinationsPage(view) {
  view.title = "Destinations";
  let destinations = [], sinks = [];
  const csv = csvLink("destinations", () => [
    ["name", "kind", "contracts", "waiting", "oldestAt", "dead", "behind", "lastError"],
    ...destinations.map(one => [one.name, "messages", one.contracts.join(" "), one.waiting, one.oldestAt, one.dead, null, one.lastError]),
    ...sinks.map(one => [one.name, "sink", one.contract, null, null, null, one.behind, one.lastError]),
  ]);
  return [el("div", {class: "bar"}, heading("Destinations"), csv), polled(view, "the destinations", 2000, async () => {
    ({destinations, sinks} = await get("/destinations"));
    return [
      card("Messages",
        destinations.length ? table(QUEUES, destinations.map(queue)) : note("Nothing is announced, since no definition or setting names a destination."),
        destinations.some(({dead}) => dead) && note("`relay dead-letters` lists dead letters with their reasons, and sends them again.")),
      sinks.length > 0 && card("Sinks", table(SINKS, sinks.map(sink))),
    ];
  })];
}

const state = (failing, backlog) => (failing ? tag("failing", "bad") : backlog ? tag("behind") : tag("up to date", "good"));

const error = text => (text ? el("bdi", {class: "text warn"}, text) : "–");

const queue = ({name, contracts, configured, failing, waiting, oldestAt, dead, lastError}) => [
  el("bdi", {class: "name"}, name),
  configured ? state(failing, waiting) : tag("not configured", "bad"),
  [whole(waiting), oldestAt && el("div", {class: "soft"}, `the oldest for ${span(relay.now() - Date.parse(oldestAt))}`)],
  el("span", {class: dead ? "warn" : false}, whole(dead)),
  error(lastError),
  contracts.map(contract => [contractLink(contract), " "]),
];

const sink = ({name, contract, behind, lastError}) =>
  [el("bdi", {class: "name"}, name), state(lastError, behind), whole(behind), error(lastError), contractLink(contract)];
