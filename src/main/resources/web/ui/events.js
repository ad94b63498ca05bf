import {query, rowsOf} from "./api.js";
import {el, table, tag} from "./dom.js";
import {contractLink, link, time, transaction} from "./format.js";
import {LiveList, MOST, narrowed} from "./list.js";
import {askContracts, relay, STREAM_CONTRACT} from "./relay.js";
import {BASE_UNITS, unitsOfStreams} from "./tokens.js";
import {inBrief, own} from "./values.js";

const COLUMNS = ["Time", "Contract", "Event", "Details", "Transaction"];

/** In full, since on the page of the other party a bare "out" reads backwards. */
const DIRECTIONS = {in: "into a watched wallet", out: "out of a watched wallet", internal: "between watched wallets"};

const eventKey = event => `${event.id} ${event.contractId}`;

export const streamOf = event => (event.contract === STREAM_CONTRACT ? event.fields?.id ?? event.fields?.stream_id : undefined);

/** Gives each event its `format`: its definition's, with the units of its own token where it has one. */
export async function addFormats(events) {
  // A new definition's first events can come before the next look at the contracts. One with no definition is named by its contract's id.
  const isNew = ({contract, contractId}) => contract !== contractId && !relay.contract(contract);
  if (events.some(isNew)) await askContracts();
  const units = await unitsOfStreams(events.map(streamOf).filter(Boolean));
  for (const event of events) {
    const fields = {...own(relay.contract(event.contract)?.formats, event.name), ...event.units};
    if (streamOf(event)) {
      Object.keys(fields).filter(name => fields[name].symbol === BASE_UNITS.symbol).forEach(name => (fields[name] = units.get(streamOf(event))));
      fields.id = fields.stream_id = {show: id => link(["streams", id], {}, `#${id}`)};
    }
    if (isMovement(event)) fields.direction = {show: direction => DIRECTIONS[direction]};
    event.format = {fields};
  }
}

export const eventLink = ({ledger, id, contract, contractId}, text) => link(["events", ledger, id], {contract, contractId}, text);

export const isMovement = event => Boolean(event.units?.amount && ["asset", "verified", "direction"].every(name => name in event.fields));

/** What a reader must know before trusting its amounts. */
export const marks = event => [
  event.inSuccessfulContractCall === false && [" ", tag("its call failed", "bad")],
  event.call?.failed && [" ", tag("failed", "bad")],
  event.entry && [" ", tag(event.entry.change)],
  event.malformed && [" ", tag("malformed", "bad")],
  isMovement(event) && !event.fields.verified && [" ", tag("unverified token", "bad")],
];

export const hasFields = event => Object.keys(event.fields ?? {}).length > 0;

function details(event) {
  if (event.call) return inBrief({...event.fields, by: event.call.source, error: event.call.error}, event.format);
  if (!hasFields(event)) return event.topics ? [tag("raw"), " ", inBrief(event.topics.slice(1)), inBrief(event.value)] : "cannot be decoded";
  // A movement's amount and marks already tell these.
  return inBrief(isMovement(event) ? {...event.fields, asset: null, verified: null} : event.fields, event.format);
}

const cells = event => [
  time(event.closedAt),
  contractLink(event.contract),
  [eventLink(event, el("bdi", {class: "name"}, event.name || "(no name)")), marks(event)],
  details(event),
  transaction(event.txHash),
];

export const eventTable = events => table(COLUMNS, events.map(cells));

/** Says how the file will differ from the page. */
function csvWords(events, asked = {}) {
  const caveats = [events.some(streamOf) && "streams in base units", !asked["fields.call.failed"] && events.some(event => event.call?.failed) && "without failed calls"];
  return caveats.some(Boolean) ? `CSV (${caveats.filter(Boolean).join(", ")})` : "CSV";
}

/** The stored events that a filter selects, newest first. */
export class EventList {
  #list;
  csv = el("a", {download: "", hidden: "", title: "All that this filter selects, for a spreadsheet"}, "CSV");

  /** @param shape what differs from the usual list, as a {@link LiveList} takes it */
  constructor(view, shape = {}) {
    this.#list = new LiveList(view, {noun: "event", columns: COLUMNS, key: eventKey, cells, ...shape, drawn: ({items, asked}) =>
      Object.assign(this.csv, {hidden: !asked, href: `/events.csv?${query(asked ?? {})}`, textContent: csvWords(items, asked)})});
    this.node = this.#list.node;
  }

  /**
   * @param filter parameters of /events, or a function that gives them
   * @param passes a test that the relay cannot make. Its CSV could not either, so then there is none
   */
  load(filter, empty, passes) {
    const stored = async wanted => {
      const asked = typeof filter === "function" ? await filter() : filter;
      const found = await rowsOf("/events", asked, MOST, page => page.events)(wanted);
      await addFormats(found.items);
      return {...found, asked};
    };
    this.#list.load(passes ? narrowed(stored, passes) : stored, empty);
    return this;
  }
}
