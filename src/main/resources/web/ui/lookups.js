// The pages that a search leads to. Each is a few lists under a fixed filter.

import {get} from "./api.js";
import {card, el, heading, note} from "./dom.js";
import {EventList} from "./events.js";
import {contractLink, outward, short} from "./format.js";
import {relay, STREAM_CONTRACT} from "./relay.js";
import {StreamList} from "./streams.js";

const KINDS = {G: "Account", C: "Contract", M: "Muxed account", W: "Muxed contract", B: "Claimable balance", L: "Liquidity pool"};

const section = (id, title, list) => Object.assign(card([title, list.csv], list.node), {id});

const events = (view, id, title, filter, empty) => section(id, title, new EventList(view).load(filter, empty));

const streams = (view, title, filter, empty) => relay.contract(STREAM_CONTRACT) && section("streams", title, new StreamList(view).load(filter, empty));

const head = (title, id, ...notes) => el("div", {}, heading(title), el("p", {class: "key"}, id), note(notes));

export function addressPage(view, given) {
  const id = given.toUpperCase();
  const kind = KINDS[id[0]] ?? "Address";
  const wallets = relay.contracts.filter(contract => "wallets" in contract).map(({name}) => name);
  const watch = relay.contracts.find(({contractId}) => contractId === id);
  view.title = `${kind} ${short(id)}`;
  return [
    head(kind, id, watch && ["It is followed as ", contractLink(watch.name), ". "], "Only what this relay has stored is shown. ",
      /^[GC]/.test(id) && outward(`${relay.explorer}/${id[0] === "C" ? "contract" : "account"}/${encodeURIComponent(id)}`, "explorer")),
    id[0] === "C" && events(view, "emitted", "Events that it emitted", {contractId: id}, "None is stored."),
    wallets.length > 0 && events(view, "movements", "Wallet movements", {contract: wallets, address: id}, "It has none with a watched wallet."),
    /^[GC]/.test(id) && streams(view, "Streams from it and to it", {address: id}, "It has no streams."),
    events(view, "named", "Events that name it", {address: id}, "No stored event names it."),
  ];
}

export function transactionPage(view, hash) {
  view.title = `Transaction ${short(hash)}`;
  return [
    head("Transaction", hash, outward(`${relay.explorer}/tx/${encodeURIComponent(hash)}`, "explorer")),
    events(view, "named", "Its events", {txHash: hash}, "None is stored. The relay keeps only the events of what it follows."),
  ];
}

export function ledgerPage(view, ledger) {
  view.title = `Ledger ${ledger}`;
  return [
    heading(view.title),
    events(view, "ledger", "Its events", {fromLedger: ledger, toLedger: ledger}, "None is stored. The overview shows which ledgers have been read."),
  ];
}

export function subjectPage(view, subject) {
  view.title = `#${subject}`;
  return [
    heading(`#${subject}`),
    /^\d{1,19}$/.test(subject) && streams(view, "The stream of that number", {ids: subject}, "There is none."),
    events(view, "named", "Events about it, in any contract", {subject}, "No stored event has that subject."),
    /^\d{1,10}$/.test(subject) && inLedger(view, subject),
  ];
}

/** Nothing, if the number is no ledger with stored events. */
function inLedger(view, ledger) {
  const [place, filter] = [el("div"), {fromLedger: ledger, toLedger: ledger}];
  get("/events", {...filter, limit: 1})
    .then(found => found.events.length, failure => failure.status !== 400)
    .then(maybe => maybe && place.append(events(view, "ledger", "Events in the ledger of that number", filter, "None is stored.")));
  return place;
}
