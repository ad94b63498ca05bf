import {card, el, heading, show} from "./dom.js";
import {EventList} from "./events.js";
import {filterForm, input, select} from "./filters.js";
import {short} from "./format.js";
import {allNames, definedNames, spellings} from "./names.js";
import {onChange, relay} from "./relay.js";
import {isShortened, isShownAs, subjectOf} from "./typed.js";

const DAY_MS = 86400000;

export function eventsPage(view) {
  view.title = "Events";
  return [heading("Events"), feed(view, "Newest first")];
}

/** Stored events under the reader's filter. */
export function feed(view, title) {
  const list = new EventList(view);
  const names = el("datalist", {id: "event-names"});
  let chosen;

  function apply(values) {
    chosen = values;
    const {contract, name, subject, address, value, day} = values;
    const defined = definedNames(relay.contracts.filter(one => !contract || one.name === contract));
    const known = allNames().catch(() => defined);
    known.then(all => chosen === values && show(names, (contract && defined.length ? defined : all).map(value => el("option", {value}))));
    // The relay needs a whole address.
    const whole = text => (isShortened(text) ? "" : text);
    const sought = [value, ...[subject, address].filter(isShortened)].filter(Boolean);
    const filter = {
      contract,
      subject: subjectOf(whole(subject)),
      address: whole(address),
      toLedger: values.upToLedger.replace(/[,\s]/g, ""),
      since: day,
      until: day && new Date(Date.parse(day) + DAY_MS).toJSON(),
    };
    list.load(
      async () => ({...filter, name: name ? spellings(name, await known) : []}),
      `No events ${Object.values(values).some(Boolean) ? "match these filters" : "yet"}. New ones appear here as they are stored.`,
      sought.length > 0 && (event => sought.every(text => isShownAs(event.fields ?? [event.topics, event.value], event.format, text) || isShownAs([event.contractId, event.txHash, event.call], {}, text))));
  }

  const contracts = select("Contract", "contract", [["", "All"]]);
  function offerContracts() {
    const choice = contracts.querySelector("select");
    const offered = new Set([...choice.options].map(({value}) => value));
    choice.append(...relay.contracts.filter(({name}) => !offered.has(name)).map(({name}) => el("option", {value: name}, short(name))));
  }

  offerContracts();
  const form = filterForm(view, [
    contracts,
    input("Event name", "name", {list: names.id}),
    input("Address", "address"),
    input("Subject", "subject", {size: 9, title: "What an event is about, such as claim #7"}),
    input("Any value", "value", {size: 9, title: "As it is shown, such as 9000, > 500 or USDC"}),
    input("Day (UTC)", "day", {type: "date"}),
    input("Up to ledger", "upToLedger", {size: 9, inputmode: "numeric", pattern: "[\\d,\\s]*", title: "The number of a ledger"}),
  ], apply);
  form.append(names);
  view.whileShown(signal => onChange(signal, offerContracts));
  return Object.assign(card([title, list.csv], form, list.node), {id: "feed"});
}
