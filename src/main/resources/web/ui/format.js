import {el} from "./dom.js";

/** Through BigInt, so that every digit survives. */
export const whole = value => (value === null ? "–" : BigInt(value).toLocaleString("en-US"));

export function amount(value, {decimals, symbol}) {
  const digits = value.replace("-", "").padStart(decimals + 1, "0");
  const point = digits.length - decimals;
  return `${value.startsWith("-") ? "-" : ""}${whole(digits.slice(0, point))}${decimals ? "." + digits.slice(point) : ""} ${symbol}`.trim();
}

export const time = date => date.toLocaleString(undefined, {dateStyle: "medium", timeStyle: "medium"});

/** A contract's time can be far past what a Date holds. */
export const unixTime = seconds => (BigInt(seconds) < 253402300800n ? time(new Date(Number(seconds) * 1000)) : `Unix time ${seconds}`);

export function span(millis) {
  const seconds = Math.max(0, Math.round(millis / 1000));
  const [size, unit] = [[86400, "d"], [3600, "h"], [60, "min"]].find(([least]) => seconds >= 2 * least) ?? [1, "s"];
  return `${Math.floor(seconds / size)} ${unit}`;
}

export const isAddress = text => /^[GC][A-Z2-7]{55}$/.test(text);

export const short = text => (isAddress(text) ? `${text.slice(0, 5)}…${text.slice(-4)}` : text);

const outward = (href, title, text) => el("a", {href, title, rel: "noreferrer", target: "_blank"}, text);

export const address = (explorer, id, text = short(id)) =>
  (isAddress(id) ? outward(`${explorer}/${id[0] === "C" ? "contract" : "account"}/${id}`, id, text) : el("bdi", {}, id));

export const transaction = (explorer, hash, ledger) =>
  (/^[0-9a-f]{64}$/i.test(hash) ? outward(`${explorer}/tx/${hash}`, "The transaction", String(ledger)) : String(ledger));
