import {pages} from "./api.js";
import {card, el, heading, note} from "./dom.js";
import {eventLink} from "./events.js";
import {contractLink, time, whole} from "./format.js";
import {PagedList} from "./list.js";
import {onChange, relay} from "./relay.js";

const COLUMNS = ["Time", "Event", "Reason", "Attempts"];
const PAGE = 50;
const ABOUT = "These are stored, but could not be decoded or applied. They are read again when their definition is mended, and by `relay replay-failed-events`.";

export function failuresPage(view) {
  view.title = "Failed events";
  const body = el("div", {class: "stack"});
  let before;
  view.whileShown(signal => onChange(signal, () => {
    const counts = new Map(relay.contracts.filter(one => one.failedEventCount).map(one => [one.name, one.failedEventCount]));
    // While a list of several pages only grows, the reader keeps their place in it.
    const changed = ([name, count]) => count !== counts.get(name) && (count <= PAGE || !(counts.get(name) > count));
    const stale = before?.size !== counts.size || [...before].some(changed);
    if (stale) body.replaceChildren(note(counts.size ? ABOUT : "There are none."), ...[...counts.keys()].map(failures));
    before = counts;
  }));
  return [heading("Failed events"), body];
}

function failures(contract) {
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
  return card([contractLink(contract), el("span", {class: "soft"}, "oldest first")], list.node);
}
