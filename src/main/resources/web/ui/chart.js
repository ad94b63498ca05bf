import {el, svg} from "./dom.js";

/** A drawing that stretches to its box, with what its two ends stand for beneath it. */
export const chart = ({label, from, to}, ...shapes) => el("div", {},
  svg("svg", {class: "chart", viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": label}, shapes),
  el("div", {class: "ends soft"}, el("span", {}, from), el("span", {}, to)));

/** Where a part stands in a whole, from 0 to 100. Only the finished ratio becomes a float. */
export const share = (part, all) => (all > 0n ? Math.min(100, Math.max(0, Number((part * 100000n) / all) / 1000)) : 0);

export const greatest = values => values.reduce((most, value) => (value > most ? value : most));
