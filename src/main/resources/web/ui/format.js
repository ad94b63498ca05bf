import {query} from "./api.js";
import {el, tag} from "./dom.js";

/** More than fit a phone's line at the usual size. */
const LONG_NUMBER = 22;
const LAST_MILLISECOND = 253402300799999n;

/** Through BigInt, so that every digit survives. */
export const whole = value => (value === null || value === undefined ? "–" : BigInt(value).toLocaleString("en-US"));

export const count = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;

/** Base units as a decimal number, exactly. */
export function decimal(value, decimals, grouped = true) {
  const digits = String(value).replace("-", "").padStart(decimals + 1, "0");
  const units = digits.slice(0, digits.length - decimals);
  return `${String(value).startsWith("-") ? "-" : ""}${grouped ? whole(units) : units}${decimals ? `.${digits.slice(-decimals)}` : ""}`;
}

/** The number stays on one line; only its symbol may go on to the next. */
export function amount(value, {decimals = 0, symbol = "", unverified = false}) {
  const number = decimal(value, decimals);
  return el("span", {class: "amount"},
    el("span", {class: `number${number.length > LONG_NUMBER ? " long" : ""}`}, number),
    symbol && [" ", el("bdi", {class: "symbol"}, symbol)], unverified && [" ", tag("unverified", "bad")]);
}

/** Rounded down, so that 100% is all of it. */
export const percent = (part, all) => `${decimal(BigInt(all) ? (BigInt(part) * 10000n) / BigInt(all) : 0, 2)}%`;

/** @param given what a Date takes, or nothing */
export function time(given) {
  if (given === null || given === undefined) return "–";
  const date = new Date(given);
  return el("time", {datetime: date.toISOString(), title: date.toISOString()}, date.toLocaleString(undefined, {dateStyle: "medium", timeStyle: "medium"}));
}

/** A contract's time can be far past what a Date holds. */
export function unixTime(value, unit = "s") {
  const millis = BigInt(value) * (unit === "s" ? 1000n : 1n);
  return millis >= 0n && millis <= LAST_MILLISECOND ? time(Number(millis)) : `Unix time ${value}`;
}

export function span(millis) {
  const seconds = Math.max(0, Math.round(millis / 1000));
  const [size, unit] = [[86400, "d"], [3600, "h"], [60, "min"]].find(([least]) => seconds >= 2 * least) ?? [1, "s"];
  return `${Math.floor(seconds / size)} ${unit}`;
}

export const isAddress = text => /^([GCL][A-Z2-7]{55}|[MW][A-Z2-7]{68}|B[A-Z2-7]{57})$/.test(text);

export const isHash = text => /^[0-9a-f]{64}$/i.test(text);

export const short = text => (isAddress(text) || isHash(text) ? `${text.slice(0, 5)}…${text.slice(-4)}` : text);

/** The address of a page of this dashboard. */
export function href(path, values = {}) {
  const search = String(query(values));
  return `#/${path.map(encodeURIComponent).join("/")}${search && `?${search}`}`;
}

export const link = (path, values, ...text) => el("a", {href: href(path, values)}, text);

const key = (kind, id, full) =>
  el("a", {href: href([kind, id]), title: id, class: full ? "key" : "brief"}, full ? id : short(id));

export const address = (id, full = false) => (isAddress(id) ? key("address", id, full) : el("bdi", {}, id));

export const transaction = (hash, full = false) => (isHash(hash) ? key("tx", hash.toLowerCase(), full) : el("bdi", {}, hash || "–"));

export const contractLink = name => link(["events"], {contract: name}, el("bdi", {class: "name"}, short(name)));

export const outward = (url, text) => el("a", {href: url, rel: "noreferrer", target: "_blank"}, `${text} ↗`);
