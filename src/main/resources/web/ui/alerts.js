import {get} from "./api.js";
import {el, heading, note, table, tag} from "./dom.js";
import {contractLink, link, time, whole} from "./format.js";
import {polled} from "./list.js";

const COLUMNS = ["Alert", "Contract", "State", "Last fired", "Times fired", "Rule"];
const TONES = {firing: "bad", armed: "good"};

export function alertsPage(view) {
  view.title = "Alerts";
  return [heading("Alerts"), polled(view, "the alerts", 2000, async () => {
    const {alerts} = await get("/alerts");
    return el("section", {class: "card"}, alerts.length
      ? [table(COLUMNS, alerts.map(cells)), note("Times are those at which ledgers closed.")]
      : note("No definition has named alerts. Add `alerts` to one for thresholds, windows, absences and digests."));
  })];
}

const cells = ({contract, name, state, since, firedCount, lastFiredAt, lastFiredLedger, description}) => [
  el("strong", {}, el("bdi", {class: "name"}, name)),
  contractLink(contract),
  [tag(state, TONES[state]), since && el("div", {class: "soft"}, "since ", time(since))],
  // With those before it, which a window or a digest has summed.
  lastFiredAt ? link(["events"], {contract, upToLedger: lastFiredLedger}, time(lastFiredAt)) : "never",
  whole(firedCount),
  description.map(line => el("div", {class: "text soft"}, line)),
];
