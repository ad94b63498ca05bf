import {pages} from "./api.js";
import {csvLink} from "./csv.js";
import {card, el, heading, note, show} from "./dom.js";
import {eventLink} from "./events.js";
import {contractLink, count, time, whole} from "./format.js";
import {PagedList} from "./list.js";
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
      if (!shown.has(name)) cards.append(shown.set(name, failures(name)).get(name).node);
      shown.get(name).counts(failed);
    }
  }));
  return [heading("Failed events"), about, cards];
}

/** One contract's. When their number changes it offers to load them again, and leaves the reader's place until then. */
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
  const total = el("span", {class: "soft", tabindex: -1});
  const csv = csvLink(`${contract}-failed-events`, () => [SAVED, ...list.items.map(failure => SAVED.map(key => failure[key]))]);
  const again = el("button", {type: "button", onclick: loadAgain}, "Load again");
  let now, loaded;

  function loadAgain() {
    loaded = undefined;
    // The button is about to be hidden, which would drop the focus.
    total.focus();
    counts(now);
  }

  function counts(failed) {
    now = failed;
    if (loaded === undefined) {
      loaded = now;
      list.load(pages("/events/failed", {contract}, page => page.failures), "They have all been mended.");
    }
    again.hidden = now === loaded;
    show(total, now === loaded ? `${count(now, "event")}, oldest first` : `There are ${whole(now)} now`);
  }

  return {node: card([contractLink(contract), el("div", {class: "bar"}, total, again, csv)], list.node), counts};
}
