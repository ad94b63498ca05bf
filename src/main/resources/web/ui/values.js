import {el, facts} from "./dom.js";
import {address, amount, isAddress, unixTime} from "./format.js";

const BRIEF_CHARS = 80;

/** At each depth. */
const BRIEF_PARTS = [12, 4, 4];

/** Names come from the chain, so one may be `constructor`. */
export const own = (object, name) => (object && Object.hasOwn(object, name) ? object[name] : undefined);

const isNested = value => value !== null && typeof value === "object";

/** A map's or a list's parts, each with its name and its format. */
const parts = (value, format) => Object.entries(value).map(([name, part]) =>
  (Array.isArray(value) ? [String(Number(name) + 1), part, format.items] : [name, part, own(format.fields, name)]));

function plain(value, format, full) {
  if (format.show) return format.show(value);
  const text = typeof value === "string" ? value : JSON.stringify(value);
  if (/^-?\d+$/.test(text)) {
    const label = own(format.labels, text);
    if (label) return el("bdi", {}, full ? `${label} (${text})` : label);
    if (format.time) return unixTime(text, format.time);
    return "decimals" in format ? amount(text, format) : el("span", {class: text.length > 20 ? "key" : "number"}, text);
  }
  if (/^-?\d+\.\d+$/.test(text) && text.length <= 40) return el("span", {class: "number"}, text);
  if (isAddress(text)) return address(text, full);
  const points = [...text];
  return el("bdi", {class: "text"}, !full && points.length > BRIEF_CHARS ? `${points.slice(0, BRIEF_CHARS).join("")}…` : text);
}

/** All of a value. @param format as /contracts gives them */
export function inFull(value, format = {}) {
  if (!isNested(value) || !Object.keys(value).length) return plain(value, format, true);
  return facts(parts(value, format).map(([name, part, its]) => [name, inFull(part, its)]));
}

/** A value on a line or two, with its first parts by name. */
export function inBrief(value, format = {}, depth = 0) {
  if (!isNested(value)) return plain(value, format, false);
  const all = parts(value, format).filter(([, part]) => part !== null);
  const shown = all.slice(0, BRIEF_PARTS[depth] ?? 0).map(([name, part, its]) =>
    [el("span", {class: "field"}, !Array.isArray(value) && [el("bdi", {class: "soft"}, name), " "], inBrief(part, its, depth + 1)), " "]);
  const inner = [shown, all.length > shown.length && el("span", {class: "soft"}, shown.length ? `and ${all.length - shown.length} more` : "…")];
  return depth ? ["( ", inner, ")"] : inner;
}
