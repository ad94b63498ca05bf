import {get} from "./api.js";
import {coverage} from "./coverage.js";
import {card, el, figures, heading, note, show, table, tag} from "./dom.js";
import {feed} from "./feed.js";
import {address, contractLink, count, link, span, whole} from "./format.js";
import {Live} from "./live.js";
import {Plot} from "./plot.js";
import {onChange, relay} from "./relay.js";

const COLUMNS = ["Contract", "At the tip", "Read to ledger", "Last event", "Last poll", "History"];
const PERIODS = [120, 720, 17280].map(ledgers => [ledgers, count(ledgers, "ledger")]);

export function overview(view) {
  view.title = "Overview";
  const [counts, refused, contracts] = [el("div"), el("div", {id: "refused"}), el("div", {id: "contracts"})];
  view.whileShown(signal => onChange(signal, () => {
    const poller = relay.health?.poller;
    const failed = relay.contracts.reduce((sum, contract) => sum + contract.failedEventCount, 0);
    show(counts, figures([
      ["Chain tip", String(poller?.latestLedger ?? "–")],
      ["Messages waiting", link(["destinations"], {}, whole(poller?.outbox.depth))],
      ["Dead letters", link(["destinations"], {}, whole(poller?.deadLetter.depth)), poller?.deadLetter.depth > 0],
      ["Failed events", link(["failures"], {}, whole(failed)), failed > 0],
    ]));
    show(refused, relay.definitionErrors.length > 0 && card("Refused definitions",
      note("The last good version of each stays in force until its file is mended."), relay.definitionErrors.map(error => el("pre", {class: "warn"}, error))));
    show(contracts, table(COLUMNS, relay.contracts.map(cells)));
  }));
  return [Object.assign(heading("Overview"), {className: "unseen"}), counts, refused, card("Contracts", contracts), activity(view), feed(view, "Events")];
}

function cells(contract) {
  const {name, contractId, wallets, ids, discovered = 0, ledger, lastEventLedger, updatedAt} = contract;
  return [
    [
      contractLink(name), " ", contract.definitionError && [tag("edit refused", "bad"), " "],
      el("span", {class: "soft brief"}, contractId ? contractId !== name && address(contractId) : count(wallets ?? ids + discovered, wallets === undefined ? "contract" : "wallet")),
    ],
    standing(contract),
    String(ledger ?? "–"),
    lastEventLedger ? link(["events"], {contract: name}, String(lastEventLedger)) : "none yet",
    el("span", {class: "brief"}, updatedAt ? `${span(relay.now() - Date.parse(updatedAt))} ago` : "not yet"),
    coverage(contract.fromLedger, updatedAt && ledger, contract.missing, contract.history),
  ];
}

/** The lag is as of the last good poll, so it says "caught up" only while polls are going well. */
function standing({name, scanLagLedgers: lag}) {
  const target = relay.health?.poller.targets.find(one => one.name === name);
  if (target?.hasError) return tag("polls fail", "bad");
  if (lag === null) return "–";
  if (target?.late) return tag(target.scanLagLedgers ? `${count(lag, "ledger")} behind` : "not being read", "bad");
  if (lag > 0) return tag(`${count(lag, "ledger")} behind`);
  return !relay.silence && relay.health?.status === "ok" && !relay.health.poller.paused ? tag("caught up", "good") : tag("no lag at the last poll");
}

function activity(view) {
  const period = el("select", {"aria-label": "Ledgers shown", onchange: () => live.restart()}, PERIODS.map(([value, text]) => el("option", {value}, text)));
  const plot = new Plot(view);
  const live = new Live(view, "the plot", plot.node, () => get("/events/activity", {ledgers: period.value}), ({fromLedger, bucketLedgers, counts}) => {
    const [total, {text}] = [counts.reduce((sum, one) => sum + one, 0), period.selectedOptions[0]];
    if (!total) return plot.draw(`No events in the last ${text}.`);
    return plot.draw(`${whole(total)} in the last ${text}.`, "bars", counts.map((events, i) =>
      ({label: `ledger ${fromLedger + i * bucketLedgers}`, text: `${count(events, "event")} in the ${count(bucketLedgers, "ledger")} from there`, values: [events]})));
  });
  return card(["Events over time", period], el("div", {id: "activity", class: "part"}, live.status, plot.node));
}
