import {get, pages, query} from "./api.js";
import {el, tag} from "./dom.js";
import {contractLink, link, time, transaction} from "./format.js";
import {PagedList} from "./list.js";
import {askContracts, relay, STREAM_CONTRACT} from "./relay.js";
import {BASE_UNITS, unitsOfStreams} from "./tokens.js";
import {inBrief, own} from "./values.js";

const COLUMNS = ["Time", "Contract", "Event", "Details", "Transaction"];

/** In full, since on the page of the other party a bare "out" reads backwards. */
const DIRECTIONS = {in: "into a watched wallet", out: "out of a watched wallet", internal: "between watched wallets"};

/** Sorts as the chain does. */
export const eventKey = event => `${String(event.ledger).padStart(10, "0")} ${event.id} ${event.contractId}`;

export const streamOf = event => (event.contract === STREAM_CONTRACT ? event.fields?.id ?? event.fields?.stream_id : undefined);

/** Gives each event its `format`: its definition's, with the units of its own token where it has one. Says whether either is not known yet. */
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
  return events.some(isNew) || [...units.values()].includes(BASE_UNITS);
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

/** The stored events that a filter selects, newest first. */
export class EventList {
  #list = new PagedList({noun: "event", columns: COLUMNS, key: eventKey, cells, prepare: events => this.#prepare(events)});
  #filter; #empty;
  node = this.#list.node;
  csv = el("a", {download: "", title: "All that this filter selects, for a spreadsheet"}, "CSV");

  get room() {
    return this.#list.room;
  }

  #prepare(events) {
    if (events.some(streamOf)) this.csv.textContent = "CSV (streams in base units)";
    return addFormats(events);
  }

  #reader = extra => pages("/events", {...this.#filter, ...extra}, page => page.events);

  /** @param filter parameters of /events */
  load(filter, empty) {
    [this.#filter, this.#empty] = [filter, empty];
    this.csv.textContent = "CSV";
    this.csv.href = `/events.csv?${query(filter)}`;
    this.#list.load(this.#reader(), empty);
    return this;
  }

  reload() {
    this.load(this.#filter, this.#empty);
  }

  merge(events, cutTo) {
    return this.#list.merge(events, last => this.#reader({toLedger: last.ledger}), cutTo);
  }

  /** Adds the newest, or starts again if they do not end among those that are shown. */
  async catchUp() {
    const filter = this.#filter;
    const {events} = await get("/events", filter);
    const reaches = !events.length || await this.#list.shows(events.at(-1));
    if (filter !== this.#filter) return;
    if (reaches) await this.merge(events);
    else this.reload();
  }
}
