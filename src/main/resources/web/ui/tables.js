import {get, pages, query} from "./api.js";
import {bars, greatest} from "./chart.js";
import {coverage} from "./coverage.js";
import {card, el, heading, note, table, tag, warning} from "./dom.js";
import {filterForm, input, select} from "./filters.js";
import {contractLink, decimal, link} from "./format.js";
import {PagedList, polled} from "./list.js";
import {go} from "./router.js";
import {inBrief} from "./values.js";

const COLUMNS = ["Table", "Contract", "State", "Columns", "Ledgers in its sums"];
const PERIOD_MS = {day: 86400000, hour: 3600000};
const PLOTTED = 90;

/** Between an hour as a row has it and as a reader does. */
const hourShown = hour => `${hour.slice(0, 16).replace("T", " ")} UTC`;
const hourOf = typed => typed.replace(/^(\S{10})\s+(\d\d:00)(\s*UTC)?$/i, "$1T$2:00Z");

const extent = ({fromLedger, throughLedger, missing}) => coverage(fromLedger, fromLedger && throughLedger, missing);

export function tablesPage(view) {
  view.title = "Tables";
  return [heading("Tables"), polled(view, "the tables", 3000, async () => {
    const {tables} = await get("/tables");
    return el("section", {class: "card"}, !tables.length ? note("No definition has tables. Add `tables` to one for balances, volumes and counts.")
      : table(COLUMNS, tables.map(one => [
        link(["tables", one.contract, one.name], {}, one.name),
        contractLink(one.contract),
        tag(one.state, {live: "good", blocked: "bad", stale: "bad"}[one.state]),
        one.columns.map(({name}) => name).join(", "),
        extent(one),
      ])));
  })];
}

export function tablePage(view, contract, name) {
  view.title = `${name} of ${contract}`;
  const body = el("div", {class: "stack"});
  let columns, wasSettled;
  const summary = polled(view, "this table", 3000, async () => {
    const found = (await get("/tables")).tables.find(one => one.contract === contract && one.name === name);
    const settled = found?.state === "live" && !found.missing.length;
    if (found && !columns) body.append(...browser(view, found));
    else if (columns !== JSON.stringify(found?.columns) && body.isConnected) go(location.hash);
    // Sums that were loaded while some history was missing must not stand under a bar that says it is whole.
    else if (settled && !wasSettled) body.querySelector("form").dispatchEvent(new Event("submit"));
    [columns, wasSettled] = [JSON.stringify(found?.columns), settled];
    if (!found) return note("There is no such table. See ", link(["tables"], {}, "those that there are"), ".");
    return el("div", {}, extent(found), found.warning && warning(`Note that ${found.warning}.`),
      note("A sum is a balance only if it begins at the contract's first ledger and nothing is missing. For a Stellar asset it is a net flow. Apply loads the rows afresh."));
  });
  return [heading(`${name} of `, contractLink(contract)), summary, body];
}

/** A page's rows, each with how its columns are shown. */
const withFormats = page => page.rows.map((row, i) => ({row, format: column => formatOf(column, page.units?.[i])}));

function formatOf(column, unitOfRow = {}) {
  const time = {seconds: "s", milliseconds: "ms"}[column.meaning];
  if (time) return {time};
  // A wallet's amounts are all in the row's one asset.
  if (column.decimals === null) return "decimals" in unitOfRow ? unitOfRow : unitOfRow[column.name] ?? {};
  return column.type === "integer" && (column.role === "sum" || column.decimals || column.symbol) ? column : {};
}

function browser(view, {path, columns}) {
  const keys = columns.filter(({role}) => role === "key");
  const period = keys.find(({type}) => PERIOD_MS[type]);
  const numbers = columns.filter(({role, type, meaning}) => role !== "key" && type === "integer" && !meaning);
  const csv = el("a", {download: "", title: "All of these rows, for a spreadsheet"}, "CSV");
  const order = select("Order", "order", [["", "By key"], ...columns.flatMap(({name}) => [[`-${name}`, `${name}, greatest first`], [name, `${name}, least first`]])]);
  const sortBy = name => {
    const choice = order.querySelector("select");
    choice.value = choice.value === `-${name}` ? name : `-${name}`;
    form.requestSubmit();
  };
  const list = new PagedList({
    noun: "row",
    columns: columns.map(({name}) => name),
    header: name => el("th", {scope: "col"}, el("button", {type: "button", onclick: () => sortBy(name)}, name)),
    key: ({row}) => JSON.stringify(keys.map(({name}) => row[name])),
    cells: ({row, format}) => columns.map(column => (row[column.name] === null ? "–" : column.type === "hour" ? hourShown(row[column.name]) : inBrief(row[column.name], format(column)))),
  });
  let chosen, plot;
  // The form's own names must not be taken for a column's.
  const field = column => `key.${column.name}`;
  const filter = () => Object.fromEntries(keys.map(column => [column.name, column.type === "hour" ? hourOf(chosen[field(column)]) : chosen[field(column)]]));
  const form = filterForm(view, [
    keys.map(column => input(column.name + (PERIOD_MS[column.type] ? " (UTC)" : ""), field(column))),
    order,
    period && numbers.length > 1 && select("Plot", "plot", numbers.map(({name}, i) => [i ? name : "", name])),
  ], values => {
    chosen = values;
    const asked = {...filter(), order: values.order};
    csv.href = `${path}.csv?${query(asked)}`;
    list.load(pages(path, asked, withFormats), Object.values(filter()).some(Boolean) ? "No row has that key." : "It has no rows yet.");
    list.node.querySelectorAll("th").forEach((th, i) =>
      (th.ariaSort = {[columns[i].name]: "ascending", [`-${columns[i].name}`]: "descending"}[values.order] ?? null));
    plot?.refresh();
  });
  if (period && numbers.length) {
    plot = polled(view, "the plot", 5000, async () => {
      const open = keys.filter(column => column !== period && !chosen[field(column)]);
      if (open.length) return note(`Fill in ${open.map(({name}) => name).join(" and ")} below to plot it. Amounts of different keys may be in different tokens.`);
      const page = await get(path, {...filter(), [period.name]: null, order: `-${period.name}`, limit: PLOTTED});
      return overTime(withFormats(page), period, numbers.find(({name}) => name === chosen.plot) ?? numbers[0]);
    });
  }
  return [plot && card("Over time", Object.assign(plot, {id: "plot"})), card(["Rows", csv], form, list.node)].filter(Boolean);
}

/** A bar for each of the last periods. One with no row has an empty place. */
function overTime(items, period, column) {
  const step = PERIOD_MS[period.type];
  const timed = items.map(({row}) => [Date.parse(`${row[period.name]}`.replace(/^(.{10})[T ](\d\d).*/, "$1T$2:00Z")), BigInt(row[column.name] ?? 0)]);
  const values = new Map(timed.filter(([at]) => !Number.isNaN(at)));
  if (!values.size) return note("There is nothing to plot yet.");
  const last = Math.max(...values.keys());
  const first = Math.max(Math.min(...values.keys()), last - (PLOTTED - 1) * step);
  const name = at => new Date(at).toISOString().slice(0, period.type === "day" ? 10 : 16).replace("T", " ");
  const unit = items[0].format(column);
  const shown = value => `${decimal(value, unit.decimals ?? 0)} ${unit.symbol ?? ""}`.trim();
  const all = Array.from({length: (last - first) / step + 1}, (_, i) => first + i * step)
    .map(at => ({value: values.get(at) ?? 0n, title: `${name(at)}: ${values.has(at) ? shown(values.get(at)) : "no row"}`}));
  return bars(all, {label: `${column.name} by ${period.type} (UTC); the greatest is ${shown(greatest(all.map(({value}) => value)))}`, from: name(first), to: name(last)});
}
