import {get} from "./api.js";
import {curve} from "./curve.js";
import {card, el, facts, figures, heading, note} from "./dom.js";
import {EventList} from "./events.js";
import {address, amount, percent, unixTime} from "./format.js";
import {polled} from "./live.js";
import {relay, STREAM_CONTRACT} from "./relay.js";
import {deposit, refundOf, statusTag} from "./streams.js";
import {unitOf} from "./tokens.js";

const PLOTTED = 1000;
const NOT_KNOWN = "Not known. The cancel overwrote it, and the event that created the stream is not stored.";

/** History may bring the event of a cancel later. */
const HISTORY_AGAIN_MS = 60000;

/** One stream. Its figures are the relay's own, asked for again and again, never worked out from this device's clock. */
export function streamPage(view, id) {
  view.title = `Stream #${id}`;
  const filter = {contract: STREAM_CONTRACT, subject: String(BigInt(id))};
  const events = new EventList(view).load(filter, "None of its events is stored.");
  const newest = async name => (await get("/events", {...filter, name, limit: PLOTTED})).events
    .filter(event => event.fields && event.closedAt && event.inSuccessfulContractCall !== false).reverse();
  let past, pastOf;
  const body = polled(view, "this stream", async () => {
    const stream = await get(`/streams/${id}`);
    const version = [stream.withdrawn, stream.totalAmount, stream.cancelled, stream.recipient].join();
    const lacksCancel = stream.cancelled && past?.refund === undefined;
    if (version !== pastOf || (lacksCancel && relay.now() - past.askedAt > HISTORY_AGAIN_MS)) {
      const [changes, withdrawals, refund] = await Promise.all([newest(["created", "topped_up"]), newest("withdrawn"), refundOf(stream)]);
      [past, pastOf] = [{changes, withdrawals, refund, askedAt: relay.now()}, version];
    }
    // A cancel pulls a later start or cliff back to its own time.
    const {start_time: startTime, cliff_time: cliffTime} = past.changes.find(({name}) => name === "created")?.fields ?? {};
    const agreed = {startTime: startTime ?? stream.startTime, cliffTime: cliffTime ?? stream.cliffTime};
    const isLost = (told, stored) => told === undefined && stream.cancelled && stored === stream.endTime;
    const lost = {start: isLost(startTime, stream.startTime), cliff: isLost(cliffTime, stream.cliffTime)};
    return parts({...stream, ...agreed, lost, refund: past.refund, unit: await unitOf(stream.token)}, past, BigInt(Math.floor(relay.now() / 1000)));
  });
  return [heading(`Stream #${id}`), body, Object.assign(card(["Withdrawals and other events", events.csv], events.node), {id: "history"})];
}

function story(stream, now) {
  const {status, refund, unit, vested} = stream;
  if (status === "cancelled") {
    return ["It was cancelled on ", unixTime(stream.endTime), refund === undefined
      ? ". What had not vested went back to the sender; that event is not stored, so the amount is not known."
      : [BigInt(vested) ? `, ${percent(vested, deposit(stream))} of the way in.` : ", before anything had vested.", " The sender got back ", amount(refund, unit), ", and the recipient keeps ", amount(vested, unit), "."]];
  }
  if (status === "completed") return ["All of it had vested by ", unixTime(stream.endTime), "."];
  const cliff = BigInt(stream.cliffTime) > BigInt(stream.startTime) && BigInt(vested) === 0n && now < BigInt(stream.cliffTime)
    && ["Nothing vests before its cliff, on ", unixTime(stream.cliffTime), "; then all that has built up since the start does at once."];
  return [status === "pending" && ["It starts on ", unixTime(stream.startTime), ". "], cliff || (status !== "pending" && `${percent(vested, stream.totalAmount)} has vested.`)];
}

function parts(stream, past, now) {
  const money = value => amount(value, stream.unit);
  return [
    el("p", {id: "story"}, statusTag(stream), " ", story(stream, now)),
    figures([["Vested", money(stream.vested)], ["Withdrawable", money(stream.withdrawable)], ["Withdrawn", money(stream.withdrawn)],
      stream.refund === undefined ? ["Locked", money(stream.locked)] : ["Refunded", money(stream.refund)]]),
    card("Vesting", curve(stream, past, now)),
    card("Terms", facts([
      ["Sender", address(stream.sender, true)],
      ["Recipient", address(stream.recipient, true)],
      ["Token", [address(stream.token, true), stream.unit.unverified && note("It is no Stellar asset, so its symbol and decimals are only its own word.")]],
      [stream.cancelled && stream.refund === undefined ? "Total after the cancel" : "Total", money(deposit(stream))],
      ["Start", stream.lost.start ? NOT_KNOWN : unixTime(stream.startTime)],
      ["Cliff", stream.lost.cliff ? NOT_KNOWN : unixTime(stream.cliffTime)],
      [stream.cancelled ? "Cancelled" : "End", unixTime(stream.endTime)],
    ])),
  ];
}
