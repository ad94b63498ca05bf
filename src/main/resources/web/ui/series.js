// What the plot of a table shows.

import {decimal, short} from "./format.js";
import {isNumber} from "./typed.js";

/** So many periods are plotted. */
export const PLOTTED = 90;

const CANDLE = ["open", "high", "low", "close"];
const PERIOD = /^\d{4}-\d\d(-\d\d([T ]\d\d:\d\d(:\d\d)?Z?)?)?$/;
const STEPS = {day: 86400000, hour: 3600000};

export const isPeriod = value => typeof value === "string" && PERIOD.test(value);

/** In UTC, without what a whole minute leaves at zero. */
export const periodShown = period => (period.length <= 10 ? period : period.replace("T", " ").replace(/(:\d\d):00Z?$/, "$1").replace("Z", ""));

/** What can be plotted of these columns, as [value, words] pairs. The first is the default. */
export function choices(columns) {
  const numbers = columns.filter(({role, type, meaning}) => role !== "key" && ["integer", "decimal"].includes(type) && !meaning).map(({name}) => name);
  const candles = CANDLE.every(name => numbers.includes(name));
  return [...(candles ? [["", "candles"]] : []), ...numbers.map((name, i) => [candles || i ? name : "", name])];
}

const divisor = (a, b) => (b ? divisor(b, a % b) : a);

/** The periods from the first to the last, so that one with no row keeps its place. */
function evenlySpaced(periods, type) {
  const times = periods.map(period => Date.parse(period.length > 10 ? period.replace(" ", "T").replace(/Z?$/, "Z") : period));
  const [last, sample] = [Math.max(...times), periods[0]];
  const step = STEPS[type] ?? times.reduce((all, time) => divisor(all, last - time), 0);
  // Months differ in length, and single moments have no step.
  if (sample.length === 7 || !(step >= 60000) || times.some(time => time % 60000)) return periods.map(periodShown).sort();
  const length = Math.min(PLOTTED, (last - Math.min(...times)) / step + 1);
  return Array.from({length}, (_, i) => new Date(last - (length - 1 - i) * step).toISOString().slice(0, sample.length === 10 ? 10 : 16).replace("T", " "));
}

const exact = (value, {decimals, symbol}) => `${/^-?\d+$/.test(value) ? decimal(value, decimals ?? 0) : value} ${symbol ?? ""}`.trim();

/**
 * The arguments of a plot's `draw`.
 *
 * @param items rows with the same other keys. Of two for one period, the later counts
 * @param choice the words of one of {@link choices}
 */
export function series(items, period, columns, choice) {
  const plotted = (choice === "candles" ? CANDLE : [choice]).map(name => columns.find(column => column.name === name));
  const dated = items.filter(({row}) => isPeriod(row[period.name]));
  if (!dated.length) return ["There is nothing to plot."];
  const byLabel = new Map(dated.map(item => [periodShown(item.row[period.name]), item]));
  const points = evenlySpaced([...new Set(dated.map(({row}) => row[period.name]))], period.type).map(label => {
    const {row, formats} = byLabel.get(label) ?? {};
    if (!row || !plotted.every(({name}) => isNumber(row[name]))) return {label, text: row ? "no value" : "no row", values: []};
    return {
      label,
      text: plotted.map(({name}) => `${name} ${exact(row[name], formats[name])}`).join(", "),
      values: plotted.map(({name}) => Number(row[name]) / 10 ** (formats[name].decimals ?? 0)),
    };
  });
  const others = columns.filter(column => column.role === "key" && column !== period);
  const whose = others.map(({name}) => `${name} ${short(String(dated[0].row[name]))}`).join(" and ");
  return [
    `${choice === "candles" ? "open, high, low and close" : choice} ${period.type in STEPS ? `by ${period.type}` : "over time"} (UTC)${whose && `, for ${whose}. To plot another, filter the rows below`}.`,
    choice === "candles" ? "candles" : plotted[0].role === "sum" ? "bars" : "line",
    points,
  ];
}
