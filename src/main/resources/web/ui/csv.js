import {el} from "./dom.js";

/** A spreadsheet keeps no more of a number. */
const DIGITS = 15;

/** By the rules of the relay's own exports: no text is a formula, and no number is rounded. */
function cell(value) {
  const text = String(value ?? "");
  const digits = /^\d+(\.\d+)?$/.test(text) ? text.replace(/(\.\d*?)0*$/, "$1").replace(".", "").replace(/^0*/, "") : "";
  const safe = /^([\t\r]|\s*[=+\-@＝＋－＠])/.test(text) || digits.length > DIGITS ? `'${text}` : text;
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
