// The pages about what contracts and wallets hold, and who calls them. Each shows one definition, and leads to the others.

import {get} from "./api.js";
import {card, el, heading, note, table, tag} from "./dom.js";
import {EventList, eventLink, hasFields, marks} from "./events.js";
import {filterForm, input, select} from "./filters.js";
import {address, link, time, transaction} from "./format.js";
import {polled} from "./live.js";
import {relay} from "./relay.js";
import {tableRows} from "./rows.js";
import {allTables, cell, tableParts} from "./tables.js";
import {inBrief} from "./values.js";

/** The relay takes no more names in one filter. */
const MOST_NAMES = 50;

const named = (contract, pattern) => Object.keys(contract.formats).filter(name => pattern.test(name));
const entries = contract => named(contract, /^(storage|read)\./);

/** By its path, each page: its title, which definitions it is for, what to say if there is none, and its parts. */
export const STATE_PAGES = {
  storage: ["Storage", contract => entries(contract).length > 0, "Add `storage` or `reads` to a definition to see what its contract holds.", storage],
  calls: ["Calls", contract => named(contract, /^call\./).length > 0, "Add `calls` to a definition to see who calls its contract.", calls],
  balances: ["Balances", contract => contract.hasBalances, "Add `balances` beside a definition's `wallets` to see what they hold.", (view, {name}) => tableParts(view, name, "balances")],
};

export function statePage(view, name) {
  const [title, isFor, otherwise, parts] = STATE_PAGES[view.path[0]];
  const all = relay.contracts.filter(isFor);
  const contract = name ? all.find(one => one.name === name) : all[0];
  view.title = contract ? `${title} of ${contract.name}` : title;
  const others = all.filter(one => one !== contract).map(one => [" ", link([view.path[0], one.name], {}, one.name)]);
  return [heading(view.title), others.length > 0 && note("Other definitions:", others), ...(contract ? parts(view, contract) : [note(otherwise, relay.unseen())])];
}

const values = (fields, format) => (fields ? inBrief(fields, format) : "–");

function storage(view, contract) {
  const names = entries(contract);
  const now = polled(view, "the entries", async () => {
    const tables = (await allTables()).filter(one => one.contract === contract.name && names.some(name => name.replace(/^\w+\./, "") === one.name));
    const rows = [];
    for (const served of tables) rows.push([link(["tables", contract.name, served.name], {}, served.name), await current(served)]);
    return table(["Entry", "Value"], rows);
  });
  const changes = new EventList(view, {
    noun: "change",
    columns: ["Time", "Entry", "Before", "After", "Transaction"],
    cells: event => [
      time(event.closedAt),
      [eventLink(event, el("bdi", {class: "name"}, event.name.replace(/^\w+\./, ""))), marks(event), !contract.contractId && [" ", address(event.contractId)]],
      values(event.previous, event.format),
      values(event.fields, event.format),
      transaction(event.txHash),
    ],
  });
  const form = filterForm(view, [select("Entry", "entry", [["", "All"], ...names.map(name => [name, name.replace(/^\w+\./, "")])])],
    ({entry}) => changes.load({contract: contract.name, name: entry || names.slice(0, MOST_NAMES)}, "No change is stored."));
  return [Object.assign(card("Now", now), {id: "now"}), Object.assign(card(["Changes, newest first", changes.csv], form,
    names.length > MOST_NAMES && note(`"All" is the first ${MOST_NAMES} entries. Choose an entry to see any other.`), changes.node), {id: "changes"})];
}

async function current(served) {
  const {items, more, warning} = await tableRows(served, {})(1);
  const caveat = warning && el("div", {class: "soft warn"}, `Note that ${warning}.`);
  if (more) return [link(["tables", served.contract, served.name], {}, "It has several rows"), caveat];
  const fields = items.flatMap(item => served.columns.map(column => el("span", {class: "field"}, el("bdi", {class: "soft"}, column.name), " ", cell(item, column))));
  return [fields.length ? fields : "None is known", caveat];
}

function calls(view, contract) {
  const list = new EventList(view, {
    noun: "call",
    columns: ["Time", "Function", "Outcome", "Called by", "Arguments", "Transaction"],
    cells: event => [
      time(event.closedAt),
      eventLink(event, el("bdi", {class: "name"}, event.name.replace("call.", ""))),
      !event.call ? tag("malformed", "bad") : event.call.failed ? [tag("failed", "bad"), " ", el("bdi", {class: "text warn"}, event.call.error)] : tag("succeeded", "good"),
      event.call && [address(event.call.source), event.call.caller && el("div", {class: "soft"}, "through ", address(event.call.caller))],
      hasFields(event) ? values(event.fields, event.format) : values(event.value?.args),
      transaction(event.txHash),
    ],
  });
  // `"*"` stands for functions that the definition does not list.
  const functions = async () => [...new Set([...named(contract, /^call\.\w/), ...("call.*" in contract.formats ? (await get("/events/names")).names : [])])]
    .filter(name => name.startsWith("call."));
  const form = filterForm(view, [
    input("Function", "function"),
    select("Outcome", "failed", [["", "Any"], ["true", "failed"], ["false", "succeeded"]]),
  ], ({function: typed, failed}) => list.load(async () => {
    const known = await functions();
    const name = typed && (known.find(one => one.toLowerCase() === `call.${typed.toLowerCase()}`) ?? `call.${typed}`);
    // Only a call has that field, so it selects them where their names are too many to list.
    return {contract: contract.name, name: name || (known.length <= MOST_NAMES ? known : []), "fields.call.failed": failed || "true,false"};
  }, "No such call is stored."));
  return [contract.callsWarning && note(`Note that ${contract.callsWarning}.`), Object.assign(card(["Newest first", list.csv], form, list.node), {id: "calls"})];
}
