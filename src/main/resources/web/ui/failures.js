import {rowsOf} from "./api.js";
import {csvLink} from "./csv.js";
import {card, el, heading, note, show} from "./dom.js";
import {eventLink} from "./events.js";
import {contractLink, count, time, whole} from "./format.js";
import {LiveList} from "./list.js";
import {onChange, relay} from "./relay.js";

const COLUMNS = ["Time", "Event", "Reason", "Attempts"];
const SAVED = ["id", "contractId", "ledger", "closedAt", "reason", "attempts"];
const ABOUT = "These are stored, but could not be decoded or applied. They are read again when their definition is mended, and by `relay replay-failed-events`.";

export function failuresPage(view) {
  view.title = "Failed events";
  const [about, cards, shown] = [el("div"), el("div", {class: "stack"}), new Map()];
  view.whileShown(signal => onChange(signal, () => {
    const counts = new Map(relay.contracts.filter(one => one.failedEventCount).map(one => [one.name, one.failedEventCount]));
    show(about, note(counts.size ? ABOUT : "There are none."));
    for (const [name, list] of shown) {
      if (!counts.has(name) && shown.delete(name)) list.node.remove();
    }
    for (const [name, failed] of counts) {
      if (!shown.has(name)) cards.append(shown.set(name, failures(view, name)).get(name).node);
      show(shown.get(name).total, `${count(failed, "event")}, oldest first`);
    }
  }));
  return [heading("Failed events"), about, cards];
}

function failures(view, contract) {
  const list = new LiveList(view, {
    noun: "failed event",
    columns: COLUMNS,
    key: ({id, contractId}) => `${id} ${contractId}`,
    cells: failure => [
      time(failure.closedAt),
      eventLink({...failure, contract}, `in ledger ${failure.ledger}`),
      el("bdi", {class: "text"}, failure.reason),
      whole(failure.attempts),
    ],
  }).load(rowsOf("/events/failed", {contract}, 50, page => page.failures), "They have all been mended.");
  const total = el("span", {class: "soft"});
  const csv = csvLink(`${contract}-failed-events`, () => [SAVED, ...list.items.map(failure => SAVED.map(key => failure[key]))]);
  return {node: card([contractLink(contract), el("div", {class: "bar"}, total, csv)], list.node), total};
}
