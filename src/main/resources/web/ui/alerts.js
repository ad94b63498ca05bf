import {get} from "./api.js";
import {csvLink} from "./csv.js";
import {el, heading, note, table, tag} from "./dom.js";
import {eventLink} from "./events.js";
import {contractLink, link, time, whole} from "./format.js";
import {polled} from "./list.js";

const COLUMNS = ["Alert", "Contract", "State", "Last fired", "Times fired", "Rule"];
const SAVED = ["name", "contract", "kind", "state", "since", "lastFiredAt", "lastFiredLedger", "firedCount"];
const TONES = {firing: "bad", armed: "good"};

export function alertsPage(view) {
  view.title = "Alerts";
  let alerts = [];
  const csv = csvLink("alerts", () => [[...SAVED, "rule"], ...alerts.map(alert => [...SAVED.map(key => alert[key]), alert.description.join("; ")])]);
  return [el("div", {class: "bar"}, heading("Alerts"), csv), polled(view, "the alerts", 2000, async () => {
    ({alerts} = await get("/alerts"));
    return el("section", {class: "card"}, alerts.length
      ? [table(COLUMNS, alerts.map(cells)), note("Times are those at which ledgers closed.")]
      : note("No definition has named alerts. Add `alerts` to one for thresholds, windows, absences and digests."));
  })];
}

function lastFiring({contract, kind, lastFiredAt, lastFiredLedger: ledger, lastFiredEventId: id}) {
  if (!lastFiredAt) return "never";
  const upToThen = text => link(["events"], {contract, upToLedger: ledger}, text);
  if (!id) return upToThen(time(lastFiredAt));
  return [eventLink({contract, ledger, id}, time(lastFiredAt)), kind === "over" && el("div", {class: "soft"}, upToThen("and the events before it"))];
}

const cells = ({name, state, since, firedCount, description, ...alert}) => [
  el("strong", {}, el("bdi", {class: "name"}, name)),
  contractLink(alert.contract),
  [tag(state, TONES[state]), since && el("div", {class: "soft"}, "since ", time(since)), alert.waitingFor && el("div", {class: "text soft"}, alert.waitingFor)],
  lastFiring(alert),
  whole(firedCount),
  description.map(line => el("div", {class: "text soft"}, line)),
];
