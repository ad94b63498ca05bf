import {get} from "./api.js";
import {show} from "./dom.js";
import {bare} from "./filters.js";
import {href, isAddress, isHash} from "./format.js";
import {allNames} from "./names.js";
import {relay} from "./relay.js";
import {go} from "./router.js";
import {isShortened} from "./typed.js";

/** An address is base32, and ends in the CRC-16/XMODEM of the rest, low byte first. */
function hasRightChecksum(address) {
  const bits = [...address].map(letter => "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".indexOf(letter).toString(2).padStart(5, "0")).join("");
  const bytes = bits.match(/.{8}/g);
  const [low, high] = bytes.splice(-2);
  const crc = [...bytes.join("")].reduce((sum, bit) => ((sum << 1) & 0xffff) ^ ((sum >> 15) ^ Number(bit) ? 0x1021 : 0), 0);
  return crc === parseInt(high + low, 2);
}

/** Where a search leads, however its text was pasted. Throws what to tell the reader. */
async function destination(typed) {
  const text = bare(typed.normalize("NFKC")).replace(/^["'`“‘<([]+|["'`”’>)\].,;]+$/g, "");
  // An explorer's link ends in what it is about.
  const term = /^https?:\/\//i.test(text) ? text.replace(/[?#].*/, "").replace(/\/$/, "").split("/").pop() : text;
  const [upper, lower] = [term.toUpperCase(), term.toLowerCase()];
  const named = names => names.find(name => bare(name).toLowerCase() === lower);
  const contract = named(relay.contracts.map(({name}) => name));
  if (isAddress(upper)) {
    if (!hasRightChecksum(upper)) throw new Error("That address has a wrong checksum, so a character of it is mistyped.");
    return href(["address", upper]);
  }
  if (isHash(lower.replace(/^0x/, ""))) return href(["tx", lower.replace(/^0x/, "")]);
  if (contract) return href(["events"], {contract});
  const [, number] = lower.match(/^(?:ledger|stream|claim|market|[a-z]*#)?(\d+|\d{1,3}(?:,\d{3})+)(?:·.*)?$/) ?? [];
  if (number) return href([lower.startsWith("ledger") ? "ledger" : "subject", String(BigInt(number.replaceAll(",", "")))]);
  if (/^S[A-Z2-7]{55}$/.test(upper)) throw new Error("That looks like a secret key. It has not left this page; search for its G… address.");
  if (isShortened(term)) return href(["events"], {value: term.replace("...", "…")});
  const event = named(await allNames());
  if (event) return href(["events"], {name: event});
  const alert = (await get("/alerts")).alerts.find(one => named([one.name, `${one.contract}/${one.name}`]));
  if (alert) return href(["firings"], {contract: lower.includes("/") ? alert.contract : "", alert: alert.name});
  throw new Error("That is not a whole address, a transaction hash of 64 hex digits, the name of a contract, an event or an alert, or a number such as #7.");
}

export function startSearch() {
  const form = document.getElementById("search");
  const problem = document.getElementById("search-problem");
  addEventListener("popstate", () => show(problem));
  form.addEventListener("submit", async event => {
    event.preventDefault();
    try {
      if (!relay.contracts) throw new Error("The relay has not answered yet.");
      go(await destination(form.q.value));
      show(problem);
    } catch (failure) {
      show(problem, failure.message);
    }
  });
}
