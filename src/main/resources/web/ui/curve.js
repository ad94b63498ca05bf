import {chart, greatest, share} from "./chart.js";
import {el, note, svg} from "./dom.js";
import {amount, percent, unixTime} from "./format.js";
import {deposit} from "./streams.js";

const secondOf = event => BigInt(Math.floor(Date.parse(event.closedAt) / 1000));

const least = values => -greatest(values.map(value => -value));

/** The terms that have been in force, oldest first: from when, and with what total and end. */
function terms(stream, changes) {
  const [start, kept, total] = [BigInt(stream.startTime), BigInt(stream.totalAmount), deposit(stream)];
  const topUps = changes.filter(({name}) => name === "topped_up");
  const created = changes.find(({name}) => name === "created")?.fields;
  // A cancel overwrites the end. Without an event that tells it, it follows from how much had vested by then.
  const end = stream.cancelled && kept > 0n ? start + ((BigInt(stream.endTime) - start) * total) / kept : BigInt(stream.endTime);
  const first = topUps[0]?.fields;
  return [
    {from: start, total: first ? BigInt(first.new_total_amount) - BigInt(first.added_amount) : total, end: BigInt(created?.end_time ?? first?.new_end_time ?? end)},
    ...topUps.map(event => ({from: secondOf(event), total: BigInt(event.fields.new_total_amount), end: BigInt(event.fields.new_end_time)})),
  ];
}

/** The corners of what had vested at each time, by the contract's formula under the terms of that time. */
function vesting(all, start, cliff, until) {
  return all.flatMap(({from, total, end}, i) => {
    const to = least([all[i + 1]?.from ?? until, until]);
    const at = time => [time, time < cliff || time < start ? 0n : time >= end ? total : (total * (time - start)) / (end - start)];
    const within = time => time > from && time <= to;
    return from > to ? [] : [at(from), ...(within(cliff) ? [[cliff, 0n], at(cliff)] : []), ...(within(end) ? [at(end)] : []), at(to)];
  });
}

/** Back from today's sum, so that it ends right even when the oldest withdrawals are not among these. */
function withdrawing(stream, withdrawals, start, now) {
  let taken = withdrawals.reduce((left, {fields}) => left - BigInt(fields.amount), BigInt(stream.withdrawn));
  const opening = taken === 0n ? [[start, 0n]] : [];
  return [...opening, ...withdrawals.flatMap(event => [[secondOf(event), taken], [secondOf(event), taken += BigInt(event.fields.amount)]]), [now, taken]];
}

export function curve(stream, {changes, withdrawals}, now) {
  const [start, cliff, stop, top] = [BigInt(stream.startTime), BigInt(stream.cliffTime), BigInt(stream.endTime), deposit(stream)];
  if (stream.cancelled && stream.refund === undefined) return note("How far it had come is not known without the event of its cancel, so there is no curve.");
  // A cancel overwrites the end and the cliff. With nothing vested, only the `created` event still tells them.
  const unknown = stream.cancelled && BigInt(stream.vested) === 0n && !changes.some(({name}) => name === "created");
  if (unknown || stop <= start || top === 0n) return note("Nothing vested over time, so there is no curve.");
  const all = terms(stream, changes);
  const last = greatest([stop, all.at(-1).end, ...withdrawals.map(secondOf)]);
  const line = (name, points) => svg("polyline", {class: name, points: points.map(([at, value]) => `${share(at - start, last - start)},${100 - share(value, top)}`).join(" ")});
  const vested = stream.cancelled
    ? [...vesting(all, start, cliff, stop), [stop, BigInt(stream.vested)], [last, BigInt(stream.vested)]]
    : vesting(all, start, cliff, last);
  const taken = withdrawing(stream, withdrawals, start, now);
  const planned = stream.cancelled && all.at(-1).end > stop;
  const running = now >= start && now <= last;
  const legend = (name, text) => [el("span", {class: `${name} brief`}, text), " · "];
  return [
    note(legend("vested", "── vested"), legend("withdrawn", "╌╌ withdrawn"), planned && legend("planned", "┄┄ as it was planned"),
      running && legend("now", "┊ now"), "the top is ", amount(top, stream.unit)),
    chart({label: `${percent(stream.vested, top)} has vested`, from: unixTime(start), to: unixTime(last)},
      planned && line("planned", vesting(all, start, cliff, last)), line("vested", vested), line("withdrawn", taken), running && line("now", [[now, 0n], [now, top]])),
    taken[0][1] > 0n && note(amount(taken[0][1], stream.unit), " was withdrawn before the line begins."),
  ];
}
