import {get} from "./api.js";
import {card, el, facts, heading, note, show, warning} from "./dom.js";
import {addFormats, EventList, hasFields, isMovement, marks, streamOf} from "./events.js";
import {address, contractLink, isHash, link, outward, time, transaction} from "./format.js";
import {polled} from "./live.js";
import {relay} from "./relay.js";
import {inFull} from "./values.js";

/** One event, in full. Its contract is part of its address, since two definitions can read it differently. */
export function eventPage(view, ledger, id) {
  view.title = `Event in ledger ${ledger}`;
  const title = heading("Event");
  const others = el("div");
  let event;
  const body = polled(view, "this event", async () => {
    event ??= await find(ledger, id, view.params);
    if (!event) return note("The relay has no such event. It may not have been read yet, or retention may have deleted it.");
    await addFormats([event]);
    show(title, el("bdi", {}, event.name || "An event with no name"), marks(event));
    if (isHash(event.txHash) && !others.firstChild) {
      const list = new EventList(view).load({txHash: event.txHash}, "None is stored.");
      others.append(card(["All stored events of its transaction", list.csv], list.node));
    }
    return parts(event);
  });
  return [title, body, others];
}

async function find(ledger, id, {contract, contractId}) {
  const filter = {contract: relay.contract(contract)?.name, contractId, fromLedger: ledger, toLedger: ledger, limit: 1000};
  let page;
  do {
    page = await get("/events", {...filter, cursor: page?.nextCursor});
  } while (page.nextCursor && !page.events.some(one => one.id === id));
  return page.events.find(one => one.id === id);
}

const parts = event => [
  event.malformed && card("It does not fit its definition", warning(event.malformed), note("It is stored, but not announced or counted. It is read again when the definition is mended.")),
  hasFields(event) && card("Fields",
    isMovement(event) && !event.fields.verified
      && warning("This token is not the Stellar asset that it may name, and the definition does not list it. Anyone can deploy such a token, so its amount may be worth nothing."),
    inFull(event.fields, event.format)),
  event.previous && card("Before", inFull(event.previous, event.format)),
  event.call && card("The call", inFull(event.call)),
  card("Where and when", facts([
    ["Time", time(event.closedAt)],
    ["Ledger", link(["events"], {upToLedger: event.ledger}, String(event.ledger))],
    ["Transaction", [transaction(event.txHash, true), isHash(event.txHash) && [" ", outward(`${relay.explorer}/tx/${event.txHash}`, "explorer")]]],
    ["Definition", contractLink(event.contract)],
    ["Emitted by", address(event.contractId, true)],
    ...(streamOf(event) ? [["Stream", link(["streams", streamOf(event)], {}, `#${streamOf(event)}`)]] : []),
    ["Id", el("span", {class: "key"}, event.id)],
  ])),
  card(event.call || "previous" in event ? "As it is stored" : "As the contract emitted it", event.topics
    ? facts([["Topics", inFull(event.topics)], ["Value", inFull(event.value)]])
    : note("Its XDR cannot be decoded. It is kept, and `relay replay-failed-events` reads it again.")),
];
