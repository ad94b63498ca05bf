import {get, rowsOf} from "./api.js";
import {csvLink} from "./csv.js";
import {card, el, heading, note, tag} from "./dom.js";
import {bare, filterForm, input, select} from "./filters.js";
import {address, amount, decimal, link, percent} from "./format.js";
import {LiveList, narrowed} from "./list.js";
import {unitOf} from "./tokens.js";
import {isShortened, isShownAs} from "./typed.js";

const COLUMNS = ["Stream", "Status", "Sender", "Recipient", "Total", "Withdrawn", "Vested"];
const STATUSES = ["pending", "streaming", "completed", "cancelled"];

/** History may bring the event of a cancel later. */
const REFUND_AGAIN_MS = 10000;

/** By a cancelled stream's id, its refund and when that was asked for. */
const refunds = new Map();

export function streamsPage(view) {
  view.title = "Streams";
  const list = new StreamList(view);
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
  const known = refunds.get(id);
  if (cancelled && (!known || (known.refund === undefined && Date.now() - known.at > REFUND_AGAIN_MS))) {
    refunds.set(id, {refund: (await get(`/streams/${id}/events`, {kind: "cancelled"})).at(-1)?.senderRefund ?? undefined, at: Date.now()});
  }
  return refunds.get(id)?.refund;
}

/** What was put in, as far as that is known. */
export const deposit = ({totalAmount, refund = 0}) => BigInt(totalAmount) + BigInt(refund);

export class StreamList {
  #list;
  csv = csvLink("streams", () => [HEADINGS, ...this.#list.items.map(line)]);

  constructor(view) {
    this.#list = new LiveList(view, {noun: "stream", step: 25, columns: COLUMNS, key: ({id}) => id, cells});
    this.node = this.#list.node;
  }

  /** @param filter parameters of /streams, and an `address` that may be on either side, and may be shortened */
  load({address: party = "", ...filter}, empty) {
    const sides = party && !isShortened(party) ? [{sender: party}, {recipient: party}] : [{}];
    const all = merged(sides.map(side => rowsOf("/streams", {...filter, ...side}, 100, page => page.streams)));
    const source = isShortened(party) ? narrowed(all, ({sender, recipient}) => isShownAs([sender, recipient], {}, party)) : all;
    this.#list.load(wanted => source(wanted).then(prepare), empty);
    return this;
  }
}

/** One source from several, each of which gives the highest ids first. */
const merged = sources => async wanted => {
  const sides = await Promise.all(sources.map(source => source(wanted))).catch(failure => {
    throw /^invalid \w+ address/.test(failure.message) ? new Error("that is not a G… or C… address with a valid checksum") : failure;
  });
  const streams = [...new Map(sides.flatMap(side => side.items).map(stream => [stream.id, stream])).values()];
  return {items: streams.sort((a, b) => (BigInt(a.id) < BigInt(b.id) ? 1 : -1)).slice(0, wanted), more: streams.length > wanted || sides.some(side => side.more)};
};

/** One at a time, as the relay serves streams' events. */
async function prepare(found) {
  for (const stream of found.items) Object.assign(stream, {unit: await unitOf(stream.token), refund: await refundOf(stream)});
  return found;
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
