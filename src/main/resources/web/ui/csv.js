import {el} from "./dom.js";

/** A spreadsheet keeps no more of a number. */
const DIGITS = 15;

const NUMBER = /^(0|[1-9]\d*)(\.\d+)?$/;

/** What a spreadsheet takes for a number, a percentage, money, a date or a time. An event's id is none of those. */
const isConverted = text => !/^\d{19}-\d{10}$/.test(text) && /\d/.test(text)
  && /^[\d\s.,/:%()\p{Sc}+e-]+$/iu.test(text.replace(/(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}|(?<=[\d\s])[ap]m?/gi, ""));

/** By the rules of the relay's own exports: text stays text, and no number is rounded. */
function cell(value) {
  const text = String(value ?? "");
  const digits = NUMBER.test(text) ? text.replace(/(\.\d*?)0*$/, "$1").replace(".", "").replace(/^0*/, "") : "";
  const safe = /^([\t\r]|\s*[=+\-@＝＋－＠])/.test(text) || (NUMBER.test(text) ? digits.length > DIGITS : isConverted(text)) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

/** A link that saves rows which have no export route. @param lines gives them, with the headings first */
export function csvLink(name, lines) {
  const link = el("a", {href: "#", class: "of-rows", download: `${name}.csv`, title: "The rows that are shown, for a spreadsheet"}, "CSV");
  link.addEventListener("click", () => {
    URL.revokeObjectURL(link.href);
    link.href = URL.createObjectURL(new Blob(["\ufeff", ...lines().map(line => `${line.map(cell).join()}\r\n`)], {type: "text/csv"}));
  });
  return link;
}
