import {pages} from "./api.js";
import {card, el, heading, note} from "./dom.js";
import {eventLink} from "./events.js";
import {contractLink, count, time, whole} from "./format.js";
import {PagedList} from "./list.js";
import {relay} from "./relay.js";

const COLUMNS = ["Time", "Event", "Reason", "Attempts"];

export function failuresPage(view) {
  view.title = "Failed events";
  const failing = relay.contracts.filter(({failedEventCount}) => failedEventCount);
  return [
    heading("Failed events"),
    note(failing.length
      ? "These are stored, but could not be decoded or applied. They are read again when their definition is mended, and by `relay replay-failed-events`."
      : "There are none."),
    ...failing.map(failures),
  ];
}

function failures({name: contract, failedEventCount}) {
  const list = new PagedList({
    noun: "failed event",
    columns: COLUMNS,
    key: ({id, contractId}) => `${id} ${contractId}`,
    cells: failure => [
      time(failure.closedAt),
      eventLink({...failure, contract}, `in ledger ${failure.ledger}`),
      el("bdi", {class: "text"}, failure.reason),
      whole(failure.attempts),
    ],
  });
  list.load(pages("/events/failed", {contract}, page => page.failures), "They have all been mended.");
  return card([contractLink(contract), el("span", {class: "soft"}, `${count(failedEventCount, "event")}, oldest first`)], list.node);
}
