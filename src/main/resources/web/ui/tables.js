import {get, query} from "./api.js";
import {coverage} from "./coverage.js";
import {card, el, heading, note, table, tag, warning} from "./dom.js";
import {filterForm, input, select} from "./filters.js";
import {contractLink, link} from "./format.js";
import {LiveList} from "./list.js";
import {polled} from "./live.js";
import {Plot} from "./plot.js";
import {relay} from "./relay.js";
import {go} from "./router.js";
import {filteredRows, tableRows} from "./rows.js";
import {choices, isPeriod, periodShown, PLOTTED, series} from "./series.js";
import {inBrief} from "./values.js";

const COLUMNS = ["Table", "Contract", "State", "Columns", "Ledgers that it covers"];
const ABOUT_SUMS = "A sum adds up what moved in these ledgers. It is a balance only if they go back to the contract's first, with none missing.";
const ABOUT_FILTERS = "Type a value as it is shown. A number or a time can have > or < before it.";

const extent = ({fromLedger, throughLedger, missing}) => coverage(fromLedger, throughLedger, missing);

export const allTables = async () => (await get("/tables")).tables;

export function tablesPage(view) {
  view.title = "Tables";
  return [heading("Tables"), polled(view, "the tables", async () => {
    const tables = await allTables();
    return el("section", {class: "card"}, !tables.length ? note("No definition has tables. Add `tables` to one for balances, volumes and counts.")
      : table(COLUMNS, tables.map(one => [
        link(["tables", one.contract, one.name], {}, one.name),
        contractLink(one.contract),
        tag(one.state === "live" && relay.caveat() ? "behind the chain" : one.state, {live: relay.caveat() ? "bad" : "good", blocked: "bad", stale: "bad"}[one.state]),
        one.columns.map(({name}) => name).join(", "),
        extent(one),
      ])));
  })];
}

export function tablePage(view, contract, name) {
  view.title = `${name} of ${contract}`;
  return [heading(`${name} of `, contractLink(contract)), ...tableParts(view, contract, name)];
}

/** How far a table can be trusted, and its rows. */
export function tableParts(view, contract, name) {
  const body = el("div", {class: "stack"});
  let columns;
  const summary = polled(view, "this table", async () => {
    const found = (await allTables()).find(one => one.contract === contract && one.name === name);
    if (found && !columns) body.append(...browser(view, found));
    else if (columns !== JSON.stringify(found?.columns) && body.isConnected) go(location.hash);
    columns = JSON.stringify(found?.columns);
    if (!found) return note("There is no such table. See ", link(["tables"], {}, "those that there are"), ".", relay.unseen());
    return el("div", {}, extent(found), found.warning && warning(`Note that ${found.warning}.`), found.columns.some(({role}) => role === "sum") && note(ABOUT_SUMS));
  });
  return [summary, body];
}

export function cell({row, formats}, {name, type}) {
  if (row[name] === null) return "–";
  return ["hour", "time"].includes(type) ? el("span", {class: "brief"}, `${periodShown(row[name])} UTC`) : inBrief(row[name], formats[name]);
}

function browser(view, served) {
  const {path, columns} = served;
  const keys = columns.filter(({role}) => role === "key");
  const plottable = choices(columns);
  const plot = new Plot(view);
  const plotCard = Object.assign(card("Over time", plot.node), {id: "plot", hidden: true});
  const csv = el("a", {download: "", title: "All the rows that these filters select, for a spreadsheet"}, "CSV");
  const order = select("Order", "order", [["", "By key"], ...columns.flatMap(({name}) => [[`-${name}`, `${name}, greatest first`], [name, `${name}, least first`]])]);
  const sortBy = name => {
    const choice = order.querySelector("select");
    choice.value = choice.value === `-${name}` ? name : `-${name}`;
    form.requestSubmit();
  };
  const list = new LiveList(view, {
    noun: "row",
    columns: columns.map(({name}) => name),
    header: name => el("th", {scope: "col"}, el("button", {type: "button", onclick: () => sortBy(name)}, name)),
    key: ({row}) => JSON.stringify(keys.map(({name}) => row[name])),
    cells: item => columns.map(column => cell(item, column)),
    beside: plotCard,
    drawn: ({asked, plotted}) => {
      Object.assign(csv, {hidden: !asked, href: `${path}.csv?${query(asked ?? {})}`});
      plotCard.hidden = !plotted;
      if (plotted) plot.draw(...plotted);
    },
  });

  /** It is read with the rows, and the rows that are shown have the last word, so the two always agree. */
  async function withPlot(found, choice) {
    const first = found.items[0]?.row;
    const period = first && choice && keys.find(({name}) => isPeriod(first[name]));
    if (!period) return found;
    const others = keys.filter(column => column !== period).map(({name}) => name);
    const same = Object.fromEntries(others.map(name => [`${name}.equals`, String(first[name])]));
    const {items} = await tableRows(served, {...same, order: `-${period.name}`})(PLOTTED);
    const alike = [...items, ...found.items].filter(({row}) => others.every(name => row[name] === first[name]));
    return {...found, plotted: series(alike, period, columns, choice)};
  }

  // The form's own names must not be taken for a column's.
  const field = column => `key.${column.name}`;
  const mayHavePeriod = keys.some(({type}) => !["address", "integer", "bool", "decimal"].includes(type) && !keys.every(({meaning}) => meaning === "asset"));
  const form = filterForm(view, [
    columns.filter(({type}) => type !== "json").map(column => input(column.name, field(column), {size: 11})),
    order,
    mayHavePeriod && plottable.length > 1 && select("Plot", "plot", plottable),
  ], values => {
    const typed = columns.map(column => [column, values[field(column)]]).filter(([, text]) => text);
    const source = filteredRows(served, typed, values.order);
    const [, choice] = plottable.find(([value]) => value === values.plot) ?? plottable[0] ?? [];
    list.load(async wanted => withPlot(await source(wanted), choice), typed.length ? "No row matches these filters." : "It has no rows yet.");
    list.node.querySelectorAll("th").forEach((th, i) =>
      (th.ariaSort = {[columns[i].name]: "ascending", [`-${columns[i].name}`]: "descending"}[values.order] ?? null));
  });
  return [plotCard, card(["Rows", csv], form, note(ABOUT_FILTERS), list.node)];
}
