import {el, note, svg} from "./dom.js";

/** A drawing that stretches to its box, with what its two ends stand for beneath it. */
export const chart = ({width = 100, kind = "", label, from, to}, ...shapes) => el("div", {},
  svg("svg", {class: `chart ${kind}`, viewBox: `0 0 ${width} 100`, preserveAspectRatio: "none", role: "img", "aria-label": label}, shapes),
  el("div", {class: "ends soft"}, el("span", {}, from), el("span", {}, to)));

/** Where a part stands in a whole, from 0 to 100. Only the finished ratio becomes a float. */
export const share = (part, all) => (all > 0n ? Math.min(100, Math.max(0, Number((part * 100000n) / all) / 1000)) : 0);

export const greatest = values => values.reduce((most, value) => (value > most ? value : most));

/** @param all each bar's `value`, a BigInt, and its `title`. One below zero hangs from the line */
export function bars(all, ends) {
  const top = greatest([0n, ...all.map(({value}) => value)]);
  const range = top + greatest([0n, ...all.map(({value}) => -value)]);
  const zero = share(top, range);
  return el("div", {}, note(ends.label), chart({...ends, width: all.length}, all.map(({value, title}, i) => {
    const height = value ? Math.max(1.5, share(value < 0n ? -value : value, range)) : 0;
    return svg("rect", {x: i + 0.1, width: 0.8, y: value < 0n ? zero : zero - height, height, class: value < 0n ? "below" : false}, svg("title", {}, title));
  })));
}
