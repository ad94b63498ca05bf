import {get} from "./api.js";
import {csvLink} from "./csv.js";
import {card, el, heading, note, table, tag} from "./dom.js";
import {contractLink, span, whole} from "./format.js";
import {polled} from "./live.js";
import {relay} from "./relay.js";

const QUEUES = ["Destination", "State", "Waiting", "Dead letters", "Last error", "Contracts"];
const SINKS = ["Sink", "State", "Behind by at most", "Last error", "Contract"];

export function destinationsPage(view) {
  view.title = "Destinations";
  let destinations = [], sinks = [];
  const csv = csvLink("destinations", () => [
    ["name", "kind", "state", "contracts", "waiting", "oldestAt", "dead", "behind", "lastError"],
    ...destinations.map(one => [one.name, "messages", stateOfQueue(one), one.contracts.join(" "), one.waiting, one.oldestAt, one.dead, null, one.lastError]),
    ...sinks.map(one => [one.name, "sink", stateOfSink(one), one.contract, null, null, null, one.behind, one.lastError]),
  ]);
  return [el("div", {class: "bar"}, heading("Destinations"), csv), polled(view, "the destinations", async () => {
    ({destinations, sinks} = await get("/destinations"));
    return [
      card("Messages",
        destinations.length ? table(QUEUES, destinations.map(queue)) : note("Nothing is announced, since no definition or setting names a destination."),
        destinations.some(({dead}) => dead) && note("`relay dead-letters` lists dead letters with their reasons, and sends them again.")),
      sinks.length > 0 && card("Sinks", table(SINKS, sinks.map(sink))),
    ];
  })];
}

const TONES = {"not configured": "bad", failing: "bad", "up to date": "good"};

const state = (failing, backlog) => (failing ? "failing" : backlog ? "behind" : "up to date");
const stateOfQueue = ({configured, failing, waiting}) => (configured ? state(failing, waiting) : "not configured");
const stateOfSink = ({lastError, behind}) => state(lastError, behind);
const stateTag = text => tag(text, TONES[text]);

const error = text => (text ? el("bdi", {class: "text warn"}, text) : "–");

const queue = ({name, contracts, configured, failing, waiting, oldestAt, dead, lastError}) => [
  el("bdi", {class: "name"}, name),
  stateTag(stateOfQueue({configured, failing, waiting})),
  [whole(waiting), oldestAt && el("div", {class: "soft"}, `the oldest for ${span(relay.now() - Date.parse(oldestAt))}`)],
  el("span", {class: dead ? "warn" : false}, whole(dead)),
  error(lastError),
  contracts.map(contract => [contractLink(contract), " "]),
];

const sink = ({name, contract, behind, lastError}) =>
  [el("bdi", {class: "name"}, name), stateTag(stateOfSink({lastError, behind})), whole(behind), error(lastError), contractLink(contract)];
