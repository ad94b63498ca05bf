import {get, pages} from "./api.js";
import {csvLink} from "./csv.js";
import {card, el, heading, note, tag} from "./dom.js";
import {bare, filterForm, input, select} from "./filters.js";
import {address, amount, decimal, link, percent} from "./format.js";
import {PagedList} from "./list.js";
import {BASE_UNITS, unitOf} from "./tokens.js";

const COLUMNS = ["Stream", "Status", "Sender", "Recipient", "Total", "Withdrawn", "Vested"];
const STATUSES = ["pending", "streaming", "completed", "cancelled"];
const PAGE = 25;

export function streamsPage(view) {
  view.title = "Streams";
  const list = new StreamList();
  const form = filterForm(view, [
    input("Sender or recipient", "address", {placeholder: "G… or C…"}),
    select("Status", "status", [["", "Any"], ...STATUSES.map(status => [status, status])]),
  ], ({address: party, status}) => list.load({address: bare(party), status}, party || status ? "No streams match." : "No streams yet."));
  return [heading("Streams"), card(["Newest first", list.csv], form, list.node)];
}

export function mirrorOffPage(view) {
  view.title = "No streams";
  return [heading("No streams"), note("This relay's stream mirror is off. STREAM_CONTRACT_ID turns it on.")];
}

export const statusTag = ({status}) => tag(status, {streaming: "good", cancelled: "bad"}[status]);

/** A cancel cuts a stream's total down to what had vested, so only its event tells what went back. Undefined if that is not stored. */
export async function refundOf({id, cancelled}) {
  return cancelled ? (await get(`/streams/${id}/events`, {kind: "cancelled"})).at(-1)?.senderRefund ?? undefined : undefined;
}

/** What was put in, as far as that is known. */
export const deposit = ({totalAmount, refund = 0}) => BigInt(totalAmount) + BigInt(refund);

export class StreamList {
  #list = new PagedList({noun: "stream", columns: COLUMNS, key: ({id}) => id, cells, prepare});
  node = this.#list.node;
  csv = csvLink("streams", () => [HEADINGS, ...this.#list.items.map(line)]);

  /** @param filter parameters of /streams, and an `address` that may be on either side */
  load({address: party, ...filter}, empty) {
    const sides = party ? [{sender: party}, {recipient: party}] : [{}];
    this.#list.load(merged(sides.map(side => pages("/streams", {...filter, ...side, limit: PAGE}, page => page.streams))), empty);
    return this;
  }
}

/** One reader from several, each of which gives the highest ids first. */
function merged(readers) {
  const sides = readers.map(next => ({next, held: [], more: true}));
  return async () => {
    await Promise.all(sides.filter(side => side.more && side.held.length < PAGE).map(async side => {
      const page = await side.next().catch(failure => {
        throw /^invalid \w+ address/.test(failure.message) ? Object.assign(failure, {message: "that is not a G… or C… address with a valid checksum"}) : failure;
      });
      side.held.push(...page.items);
      side.more = page.more;
    }));
    const byId = new Map(sides.flatMap(side => side.held).map(stream => [stream.id, stream]));
    const items = [...byId.values()].sort((a, b) => (BigInt(a.id) < BigInt(b.id) ? 1 : -1)).slice(0, PAGE);
    sides.forEach(side => (side.held = side.held.filter(stream => !items.some(({id}) => id === stream.id))));
    return {items, more: sides.some(side => side.more || side.held.length)};
  };
}

/** One at a time, as the relay serves streams' events. */
async function prepare(streams) {
  const units = await Promise.all(streams.map(({token}) => unitOf(token)));
  for (const [i, stream] of streams.entries()) Object.assign(stream, {unit: units[i], refund: stream.refund ?? await refundOf(stream)});
  return units.includes(BASE_UNITS);
}

function vested(stream) {
  if (!stream.cancelled) return percent(stream.vested, stream.totalAmount);
  if (stream.refund === undefined) return "all of that, before the cancel";
  return [`${percent(stream.vested, deposit(stream))}, then cancelled`, el("div", {class: "soft"}, amount(stream.refund, stream.unit), " refunded")];
}

const cells = stream => [
  link(["streams", stream.id], {}, `#${stream.id}`),
  statusTag(stream),
  address(stream.sender),
  address(stream.recipient),
  amount(deposit(stream), stream.unit),
  amount(stream.withdrawn, stream.unit),
  vested(stream),
];

const HEADINGS = ["id", "status", "sender", "recipient", "token", "unit", "total", "vested", "withdrawn", "withdrawable", "refunded"];

const line = stream => [
  stream.id, stream.status, stream.sender, stream.recipient, stream.token, `${stream.unit.symbol}${stream.unit.unverified ? ", unverified" : ""}`,
  ...[deposit(stream), stream.vested, stream.withdrawn, stream.withdrawable, stream.refund]
    .map(value => (value === undefined ? "" : decimal(value, stream.unit.decimals, false))),
];
