import {get} from "./api.js";
import {bars} from "./chart.js";
import {coverage} from "./coverage.js";
import {card, el, figures, heading, note, show, table, tag} from "./dom.js";
import {feed} from "./feed.js";
import {address, contractLink, count, link, span, whole} from "./format.js";
import {polled} from "./list.js";
import {onChange, relay} from "./relay.js";

const COLUMNS = ["Contract", "At the tip", "Read to ledger", "Last event", "Last poll", "History"];
const PERIODS = [120, 720, 17280].map(ledgers => [ledgers, count(ledgers, "ledger")]);
const FAR_BEHIND = 12;
const STALE_MS = 120000;

export function overview(view) {
  view.title = "Overview";
  const [counts, refused, contracts] = [el("div"), el("div", {id: "refused"}), el("div", {id: "contracts"})];
  view.whileShown(signal => onChange(signal, () => {
    const poller = relay.health?.poller;
    const failed = relay.contracts.reduce((sum, contract) => sum + contract.failedEventCount, 0);
    show(counts, figures([
      ["Chain tip", String(poller?.latestLedger ?? "–")],
      ["Waiting in the outbox", link(["destinations"], {}, whole(poller?.outbox.depth))],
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
function standing({name, contractId, scanLagLedgers: lag, updatedAt}) {
  if (relay.failing().some(target => target.source === name || (contractId && target.contractId === contractId))) return tag("polls fail", "bad");
  if (lag === null) return "–";
  if (lag > 0) return tag(`${count(lag, "ledger")} behind`, lag > FAR_BEHIND ? "bad" : "");
  const sound = !relay.silence && relay.health?.status === "ok" && !relay.health.poller.paused && relay.now() - Date.parse(updatedAt) < STALE_MS;
  return sound ? tag("caught up", "good") : tag("no lag at the last poll");
}

function activity(view) {
  const period = el("select", {"aria-label": "Ledgers shown", onchange: () => plot.refresh()}, PERIODS.map(([value, text]) => el("option", {value}, text)));
  const plot = polled(view, "the plot", 5000, async () => {
    const {text, value} = period.selectedOptions[0];
    const {fromLedger, bucketLedgers, counts} = await get("/events/activity", {ledgers: value});
    const total = counts.reduce((sum, one) => sum + one, 0);
    if (!total) return note(`No events in the last ${text}.`);
    return bars(counts.map((one, i) => ({value: BigInt(one), title: `${whole(one)} from ledger ${fromLedger + i * bucketLedgers}`})), {
      label: `${whole(total)} in the last ${text}; the tallest bar is ${whole(Math.max(...counts))} in ${bucketLedgers} ledgers`,
      from: `${text} ago`,
      to: "the tip",
    });
  });
  return card(["Events over time", period], Object.assign(plot, {id: "activity"}));
}
