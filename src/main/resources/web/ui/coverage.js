import {el, svg} from "./dom.js";
import {count, percent, span, whole} from "./format.js";
import {relay} from "./relay.js";

const LISTED = 3;

/** So that a few missing ledgers among millions can still be seen. */
const NARROWEST = 0.6;

/** Which of the ledgers from one to another have been read, as a bar and in words. @param from null if that is not known. @param history as /contracts gives it */
export function coverage(from, to, missing, history) {
  if (!to) return "–";
  const last = Math.max(to, ...missing.map(range => range.to));
  const first = Math.min(from ?? last, last, ...missing.map(range => range.from));
  const all = last - first + 1;
  const lacking = missing.reduce((sum, range) => sum + range.to - range.from + 1, 0);
  const ranges = missing.slice(0, LISTED).map(range => `${range.from} to ${range.to}`).join(", ") + (missing.length > LISTED ? ", …" : "");
  const gaps = lacking ? `${count(lacking, "ledger")} missing (${ranges})` : "No ledger is missing";
  const words = !from ? gaps : lacking ? `${percent(all - lacking, all)} read since ledger ${first}; ${gaps}` : `Complete from ledger ${first}`;
  return el("div", {class: "coverage"},
    svg("svg", {viewBox: "0 0 100 1", preserveAspectRatio: "none", "aria-hidden": true}, svg("rect", {class: "read", width: 100, height: 1}),
      missing.map(range => {
        const width = Math.max(NARROWEST, (100 * (range.to - range.from + 1)) / all);
        return svg("rect", {class: "missing", x: Math.min(100 - width, (100 * (range.from - first)) / all), width, height: 1});
      })),
    el("span", {class: "soft"}, words, history?.doneAt && `. ${whole(history.ledgersPerSecond)} a second, done in about ${span(Date.parse(history.doneAt) - relay.now())}`),
    history?.problem && el("span", {class: "soft warn"}, `. ${history.problem[0].toUpperCase()}${history.problem.slice(1)}`));
}
