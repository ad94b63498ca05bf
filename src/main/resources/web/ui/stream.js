import {get, repeat} from "./api.js";
import {card, el, figures, note, row, show, svg, table} from "./dom.js";
import {address, transaction, unixTime, whole} from "./format.js";

const COLUMNS = ["Time", "Amount", "Ledger"];
const LISTED = 100;

/** One stream. Its figures are the relay's own, asked for again and again, never worked out from this device's clock. */
export function streamPage(relay, signal, id) {
  const state = el("p", {class: "soft", role: "status"}, "Loading…");
  const body = [el("div"), el("div"), el("div"), el("div")];
  const path = `/streams/${encodeURIComponent(id)}`;
  let withdrawals, withdrawn;
  repeat(signal, 1500, async () => {
    try {
      const stream = await get(path);
      if (stream.withdrawn !== withdrawn) withdrawals = await get(`${path}/events?kind=withdrawn`);
      withdrawn = stream.withdrawn;
      state.textContent = `This stream is ${stream.status}. Amounts are in the token's base units.`;
      parts(relay, stream, withdrawals).forEach((part, i) => show(body[i], part));
    } catch (failure) {
      state.textContent = `Cannot load this stream: ${failure.message}.`;
    }
  });
  return [el("div", {}, el("h1", {tabindex: -1}, `Stream #${id}`), state), ...body];
}

function parts({explorer, health}, stream, withdrawals) {
  const unlisted = withdrawals.reduce((left, {amount}) => left - BigInt(amount), BigInt(stream.withdrawn));
  const terms = [
    ["Sender", address(explorer, stream.sender, stream.sender)], ["Recipient", address(explorer, stream.recipient, stream.recipient)],
    ["Token", address(explorer, stream.token, stream.token)], ["Total", whole(stream.totalAmount)],
    ["Start", unixTime(stream.startTime)], ["Cliff", unixTime(stream.cliffTime)], [stream.cancelled ? "Cancelled" : "End", unixTime(stream.endTime)],
  ];
  return [
    figures([["Vested", whole(stream.vested)], ["Withdrawable", whole(stream.withdrawable)], ["Withdrawn", whole(stream.withdrawn)], ["Locked", whole(stream.locked)]]),
    card("Vesting", ...curve(stream, withdrawals, BigInt(Math.floor((health ? Date.parse(health.checkedAt) : Date.now()) / 1000)))),
    card("Terms", el("dl", {class: "facts"}, terms.flatMap(([label, value]) => [el("dt", {}, label), el("dd", {}, value)]))),
    card("Withdrawals",
      withdrawals.length ? table(COLUMNS, withdrawals.slice(-LISTED).reverse().map(({closedAt, amount, txHash, ledger}) =>
        row(COLUMNS, [closedAt ? unixTime(closedAt) : "–", el("bdi", {}, whole(amount)), transaction(explorer, txHash, ledger)]))) : "",
      note(withdrawals.length > LISTED ? `The last ${LISTED} of ${whole(withdrawals.length)} loaded.` : ""),
      note(unlisted > 0n ? `${whole(unlisted)} more was withdrawn in events that are not listed here.` : withdrawals.length ? "" : "Nothing has been withdrawn.")),
  ];
}

function curve(stream, withdrawals, now) {
  const [start, cliff, end, total] = [stream.startTime, stream.cliffTime, stream.endTime, stream.totalAmount].map(BigInt);
  if (end <= start || total === 0n) return [note("Nothing vested over time, so there is no curve.")];
  const timed = withdrawals.filter(({closedAt}) => closedAt);
  const last = timed.reduce((latest, {closedAt}) => (BigInt(closedAt) > latest ? BigInt(closedAt) : latest), end);
  // Only the finished ratio becomes a float.
  const share = (part, all) => Math.min(100, Math.max(0, Number((part * 10000n) / all) / 100));
  const point = (at, value) => `${share(at - start, last - start)},${100 - share(value, total)}`;
  const from = cliff > start ? cliff : start;
  const vested = [[start, 0n], [from, 0n], [from, (total * (from - start)) / (end - start)], [end, total], [last, total]];
  let taken = 0n;
  const steps = [[start, 0n], ...timed.flatMap(({closedAt, amount}) => [[BigInt(closedAt), taken], [BigInt(closedAt), taken += BigInt(amount)]]), [now, taken]];
  const line = (name, points) => svg("polyline", {class: name, points: points.map(([at, value]) => point(at, value)).join(" ")});
  const running = now >= start && now <= last;
  return [
    el("p", {class: "soft"}, el("span", {class: "vested"}, "── vested"), " · ", el("span", {class: "withdrawn"}, "╌╌ listed withdrawals"), `${running ? " · ┊ now" : ""} · the top is ${whole(total)}`),
    svg("svg", {class: "chart tall", viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": `${stream.progress / 100}% has vested`},
      line("vested", vested), line("withdrawn", steps), running ? line("now", [[now, 0n], [now, total]]) : ""),
    el("div", {class: "bar soft"}, el("span", {}, unixTime(start)), el("span", {}, unixTime(last))),
  ];
}
