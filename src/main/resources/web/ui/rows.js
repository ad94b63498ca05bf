// Reads a table's rows under the filters that a reader has typed.

import {rowsOf} from "./api.js";
import {isAddress, whole} from "./format.js";
import {MOST, narrowed} from "./list.js";
import {compare, comparisons, isCalled, isNumber, isShownAs, magnitude, scaled, terms} from "./typed.js";

/** The relay takes no more values in one filter. */
const MOST_VALUES = 50;

const DAY_SECONDS = 86400;
const PERIODS = ["day", "hour", "time", "month"];

/** Its amounts are in a token that differs from row to row. */
const isByToken = column => column.decimals === null;

function formatOf(column, unitOfRow = {}) {
  const time = {seconds: "s", milliseconds: "ms"}[column.meaning];
  if (time) return {time};
  // A wallet's amounts are all in the row's one asset.
  if (isByToken(column)) return "decimals" in unitOfRow ? unitOfRow : unitOfRow[column.name] ?? {};
  const {decimals, symbol} = column;
  return column.type === "integer" && (column.role === "sum" || decimals || symbol) ? {decimals, symbol} : {};
}

/** A source of a table's rows, each with the `formats` of its columns. @param asked parameters of its route */
export const tableRows = ({path, columns}, asked) => rowsOf(path, asked, MOST, page =>
  page.rows.map((row, i) => ({row, formats: Object.fromEntries(columns.map(column => [column.name, formatOf(column, page.units?.[i])]))})));

/** The bound that selects the same whole base units as the typed one, which may have more decimals. */
function bound({operator, number}, decimals) {
  const cut = scaled(number, decimals);
  const error = compare(magnitude(number), magnitude(cut, {decimals}));
  if (!error) return [operator, String(cut)];
  if (operator === "equals") throw new Error(`${number} has more than ${decimals} decimals`);
  return ["above", "atLeast"].includes(operator) ? [error > 0 ? "above" : "atLeast", String(cut)] : [error > 0 ? "atMost" : "below", String(cut)];
}

const isDay = text => /^\d{4}-\d\d-\d\d$/.test(text);

/** The bounds for an operator whose value is a whole stretch of time. */
const within = (operator, from, to) =>
  ({equals: [["atLeast", from], ["below", to]], atLeast: [["atLeast", from]], above: [["atLeast", to]], atMost: [["below", to]], below: [["below", from]]}[operator]);

/** The bounds for a column that counts time since 1970. A day stands for all of it, and a time for its whole second. */
function timeBounds({operator, text}, perSecond) {
  // Whether 04.01.2027 is in January or in April depends on where the reader lives.
  const start = /^\d\d?[./-]/.test(text) ? NaN : Date.parse(isDay(text) ? `${text}T00:00` : text);
  if (Number.isNaN(start)) throw new Error("write a time as 2026-06-19 or as 2026-06-19 14:05:00");
  const from = Math.floor(start / 1000) * perSecond;
  return within(operator, from, from + (isDay(text) ? DAY_SECONDS : 1) * perSecond);
}

/** In a column of hours or times, a day stands for all of it. */
function periodBounds({operator, text}, type) {
  if (["hour", "time"].includes(type) && isDay(text) && Date.parse(text)) {
    return within(operator, ...[0, DAY_SECONDS].map(seconds => new Date(Date.parse(text) + 1000 * seconds).toISOString().replace(".000", "")));
  }
  return [[operator, text.replace(/^(\S{10})\s+(\d\d:\d\d)(:\d\d)?(\s*UTC)?$/i, (_, day, minute, second = ":00") => `${day}T${minute}${second}Z`)]];
}

/** As [operator, value] pairs, or null if only the rows can tell what the text stands for. */
function translated(column, typed) {
  if (PERIODS.includes(column.type)) {
    return terms(typed).flatMap(term => periodBounds(term, column.type));
  }
  const perSecond = {seconds: 1, milliseconds: 1000}[column.meaning];
  if (perSecond && !/^[<>=\d\s]+$/.test(typed)) return terms(typed).flatMap(term => timeBounds(term, perSecond));
  if (isCalled(column.symbol, typed.toUpperCase())) return [];
  const tests = comparisons(typed);
  if (tests.length && !isByToken(column) && tests.every(({symbol}) => !symbol || isCalled(column.symbol, symbol))) {
    if (column.type === "decimal") return tests.map(({operator, number}) => [operator, number]);
    if (column.type === "integer") return tests.map(test => bound(test, column.decimals));
  }
  const isWhole = isAddress(typed.toUpperCase()) || /^(native|\w+:G\w{55})$/.test(typed);
  return isWhole || column.type === "bool" ? [["equals", typed]] : null;
}

const parameters = (column, tests) => tests.map(([operator, value]) => [`${column.name}.${operator}`, value]);

/** The symbol beside an amount names the row's asset too. */
const passes = ({row, formats}, column, typed) => isShownAs(row[column.name], formats[column.name], typed)
  || (column.meaning === "asset" && !comparisons(typed).length && Object.values(formats).some(format => isShownAs(0, format, typed)));

/**
 * A source for a list. What it gives also has `asked`: the parameters that select the same rows, for the link to their CSV.
 *
 * @param typed [column, text] pairs
 */
export const filteredRows = (table, typed, order) => async wanted => {
  const open = typed.filter(([column, text]) => !translated(column, text));
  const asked = Object.fromEntries(typed.flatMap(([column, text]) => parameters(column, translated(column, text) ?? [])));
  const notes = [];
  // What the relay must be asked for is found among the first rows. Where that is too many values, those rows are all that is searched.
  const sample = open.length ? await tableRows(table, asked)(MOST) : null;
  const unasked = [];
  let isExact = true;
  for (const [column, text] of open) {
    const values = [...new Set(sample.items.filter(item => passes(item, column, text)).map(({row}) => String(row[column.name])))];
    const decimals = new Set(sample.items.map(({formats}) => formats[column.name].decimals ?? 0));
    if (isByToken(column) && decimals.size === 1 && comparisons(text).length) {
      Object.assign(asked, Object.fromEntries(parameters(column, comparisons(text).map(test => bound(test, [...decimals][0])))));
      isExact &&= !sample.more && !comparisons(text).some(({symbol}) => symbol);
    } else if (isByToken(column) || values.length > MOST_VALUES || (!values.length && column.type !== "text")) {
      unasked.push(column);
      isExact = false;
    } else asked[`${column.name}.equals`] = values.length ? values : text;
    if (sample.more && !values.includes(text) && !unasked.includes(column)) notes.push(`what "${text}" stands for was worked out from the first ${whole(sample.items.length)} rows`);
  }
  const sorted = table.columns.find(column => isByToken(column) && order.replace(/^-/, "") === column.name);
  const stored = tableRows(table, {...asked, order});
  const isOneToken = table.columns.some(({name, meaning}) => meaning === "asset" && [asked[`${name}.equals`] ?? []].flat().length === 1);
  const source = sorted && !isOneToken ? byShownAmount(stored, sorted, order.startsWith("-") ? -1 : 1) : stored;
  const inexact = open.filter(([column]) => unasked.includes(column) || isByToken(column));
  const found = await (inexact.length ? narrowed(source, item => inexact.every(([column, text]) => passes(item, column, text))) : source)(wanted);
  return {...found, asked: isExact ? {...asked, order} : null, warning: [...notes, found.warning].filter(Boolean).join(", and that ")};
};

/** The relay sorts by base units, in which 5 of a token with 18 decimals is more than a million of one with 7. */
const byShownAmount = (source, {name}, direction) => async wanted => {
  const {items, more, partial, warning, outdated} = await source(MOST);
  const size = ({row, formats}) => (isNumber(row[name]) ? magnitude(row[name], formats[name]) : 0n);
  return {
    items: items.toSorted((a, b) => direction * compare(size(a), size(b))).slice(0, wanted),
    more: more || items.length > wanted,
    partial,
    outdated,
    warning: more ? `tokens differ in their decimals, and only ${whole(items.length)} rows were compared; filter by one token to sort all of it` : warning,
  };
};
