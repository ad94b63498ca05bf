import {get} from "./api.js";
import {csvLink} from "./csv.js";
import {el, heading, note, table, tag} from "./dom.js";
import {contractLink, link, time, whole} from "./format.js";
import {polled} from "./live.js";

const COLUMNS = ["Alert", "Contract", "State", "Last fired", "Times fired", "Rule"];
const SAVED = ["name", "contract", "kind", "state", "since", "lastFiredAt", "lastFiredLedger", "firedCount"];

/** For each state that the API names: the word that is shown, its tone and what it means. */
const STATES = {
  starting: ["starting", "", "It has not seen a ledger yet"],
  armed: ["watching", "good", "It fires when its rule is met"],
  firing: ["firing", "bad", "Its rule is still met"],
  cooldown: ["resting", "", "It fired, and its cooldown is not over"],
  collecting: ["collecting", "", "It has events for its next report"],
  waiting: ["waiting", "bad", "It cannot run"],
};

export function alertsPage(view) {
  view.title = "Alerts";
  let alerts = [];
  const csv = csvLink("alerts", () => [[...SAVED, "rule"], ...alerts.map(alert => [...SAVED.map(key => alert[key]), alert.description.join(" ")])]);
  return [el("div", {class: "bar"}, heading("Alerts"), el("div", {class: "bar"}, link(["firings"], {}, "All firings"), csv)), polled(view, "the alerts", async () => {
    ({alerts} = await get("/alerts"));
    return el("section", {class: "card"}, alerts.length
      ? [table(COLUMNS, alerts.map(cells)), note("Times are those at which ledgers closed.")]
      : note("No definition has named alerts. Add `alerts` to one for thresholds, windows, absences and digests."));
  })];
}

function standing({state, since, waitingFor, silencedUntil}) {
  const [word, tone, meaning] = STATES[state];
  return [
    tag(word, tone),
    el("div", {class: "text soft"}, meaning, waitingFor && `, because ${waitingFor}`, since && [", since ", time(since)]),
    silencedUntil && el("div", {class: "soft warn"}, "Silenced until ", time(silencedUntil)),
  ];
}

const cells = ({name, contract, firedCount, lastFiredAt, description, ...alert}) => [
  el("strong", {}, el("bdi", {class: "name"}, name)),
  contractLink(contract),
  standing(alert),
  lastFiredAt ? link(["firings", "latest"], {contract, alert: name}, time(lastFiredAt)) : "never",
  link(["firings"], {contract, alert: name}, whole(firedCount)),
  el("div", {class: "text soft"}, description.join(" ")),
];
