// What a reader types into a filter is what the page showed them, which is not always what the relay stores.

import {own} from "./values.js";

const AMOUNT = /^(-?\d[\d,_ ]*(?:\.\d+)?)(?:\s*([a-z%].*))?$/i;
const OPERATORS = {">=": "atLeast", "≥": "atLeast", "<=": "atMost", "≤": "atMost", ">": "above", "<": "below"};
const ORDERS = {equals: [0], atLeast: [0, 1], atMost: [-1, 0], above: [1], below: [-1]};

/** Finer than any token. */
const SCALE = 80;

export const isShortened = text => /\w(…|\.{3})\w/.test(text);

/** The number in "#7", "claim #7" or "stream 7"; anything else as it is. */
export const subjectOf = text => text.replace(/^(?:[a-z]*\s*#|(?:claim|stream|market)\s)\s*(?=\d+$)/i, "");

/** Cuts "> 5 and < 10", or "5..10", into its terms. Each has an `operator`, as the API names it, and its `text`. */
export const terms = typed => typed.replace(/^(.*\d)\s*\.\.\s*(-?\d.*)$/, ">= $1 <= $2").split(/(?=[<>≥≤])/).map(term => {
  const [, sign, text] = term.trim().match(/^([<>]=?|[≥≤=])?\s*(.*?)(?:\s+and)?$/is);
  return {operator: OPERATORS[sign] ?? "equals", text};
});

/** From "9,000", "9000 USDC" or "> 5 < 10". Each has an `operator`, a `number` and perhaps a `symbol`. Empty for any other text. */
export function comparisons(typed) {
  const all = terms(subjectOf(typed)).map(({operator, text}) => [operator, text.match(AMOUNT)]);
  return all.some(([, found]) => !found) ? []
    : all.map(([operator, [, number, symbol]]) => ({operator, number: number.replace(/[,_ ]/g, ""), symbol: symbol?.toUpperCase()}));
}

/** A decimal number in base units, cut towards zero. */
export function scaled(number, decimals) {
  const [units, fraction = ""] = String(number).split(".");
  return BigInt(units + fraction.padEnd(decimals, "0").slice(0, decimals));
}

/** A number as readers see it, in a form that compares with any other. */
export const magnitude = (value, {decimals} = {}) => scaled(value, SCALE - (decimals ?? 0));

export const compare = (a, b) => Number(a > b) - Number(a < b);

export const isNumber = value => /^-?\d+(\.\d+)?$/.test(value);

/** The same, or the same at both ends if its middle was left out. */
function spells(text, typed) {
  const [start, end] = typed.split(/…|\.{3}/);
  return end === undefined ? text === typed : text.startsWith(start) && text.endsWith(end);
}

/** A token is shown by its label, such as "USDC (GBBD4…FLA5)", and may be typed as its code. */
export const isCalled = (label, typed) => Boolean(label) && [label, label.split(" (")[0]].some(name => name.toUpperCase() === typed);

/** Whether the page shows this value, or some part of it, as the reader has typed it. @param format as /contracts gives them */
export function isShownAs(value, format = {}, typed) {
  if (value === null || value === undefined) return false;
  if (typeof value === "object") {
    return Object.entries(value).some(([name, part]) => isShownAs(part, Array.isArray(value) ? format.items : own(format.fields, name), typed));
  }
  const [text, upper] = [String(value).toUpperCase(), typed.toUpperCase()];
  if (!isNumber(text)) {
    const [, code, issuer] = text.match(/^(\w{1,12}):(G\w{55})$/) ?? [];
    const [, typedCode, typedIssuer] = upper.match(/^(\w+)(?: \((.+)\))?$/) ?? [];
    return spells(text, upper) || (text === "NATIVE" && upper === "XLM") || (Boolean(code) && code === typedCode && spells(issuer, typedIssuer ?? issuer));
  }
  const tests = comparisons(typed);
  return isCalled(format.symbol, upper) || isCalled(own(format.labels, text), upper)
    || (tests.length > 0 && tests.every(({operator, number, symbol}) =>
      ORDERS[operator].includes(compare(magnitude(text, format), magnitude(number))) && (!symbol || isCalled(format.symbol, symbol))));
}
