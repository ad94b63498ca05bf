import {el, note, show} from "./dom.js";

const HEIGHT = 240;
const LABEL_WIDTH = 130;
const FONT = "12px system-ui, sans-serif";

const colour = name => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

/** Short where that still tells neighbouring ticks apart. */
function tickLabels(ticks) {
  const labels = options => ticks.map(tick => tick.toLocaleString("en-US", options));
  const compact = labels({notation: "compact", maximumSignificantDigits: 4});
  return new Set(compact).size === ticks.length ? compact : labels({maximumSignificantDigits: 12});
}

/**
 * Values over time, with a scale. Touching it, pointing at it or moving its slider gives a point's exact figures.
 * Only the drawing uses floating point.
 */
export class Plot {
  #about = el("div");
  #canvas = el("div", {class: "plot", "aria-hidden": true, onpointerdown: event => this.#point(event), onpointermove: event => this.#point(event)});
  #slider = el("input", {type: "range", min: 0, "aria-label": "The point to read", oninput: () => this.#choose(Number(this.#slider.value))});
  #reading = el("p", {class: "reading"});
  #figure = el("div", {hidden: ""}, this.#canvas, this.#slider, this.#reading);
  #points = [];
  #chart; #kind;

  /** The label of the point that the reader has chosen. Until there is one, the last is read. */
  #chosen = null;
  node = el("div", {}, this.#about, this.#figure);

  constructor(view) {
    view.whileShown(signal => {
      const sizes = new ResizeObserver(() => requestAnimationFrame(() => this.#chart?.setSize({width: this.#canvas.clientWidth, height: HEIGHT})));
      sizes.observe(this.#canvas);
      signal.addEventListener("abort", () => sizes.disconnect());
      matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#chart?.redraw(false, true), {signal});
    });
  }

  /**
   * @param kind bars, line or candles
   * @param points in order and evenly spaced, each with its `label`, its exact `text` and its `values`: none, one, or for a candle its
   *     open, high, low and close
   */
  draw(about, kind, points = []) {
    show(this.#about, note(about));
    [this.#points, this.#kind, this.#figure.hidden] = [points, kind, !points.length];
    if (!points.length) return;
    const data = [points.map((_, i) => i), ...[Math.min, Math.max].map(end => points.map(({values}) => (values.length ? end(...values) : null)))];
    if (this.#chart) this.#chart.setData(data);
    else this.#chart = new uPlot(this.#options(), data, this.#canvas);
    this.#slider.max = points.length - 1;
    this.#read();
  }

  #options() {
    const axis = {stroke: () => colour("soft"), font: FONT, ticks: {show: false}, grid: {stroke: () => colour("line"), width: 1}};
    const unseen = {paths: () => null, points: {show: false}};
    return {
      width: this.#canvas.clientWidth,
      height: HEIGHT,
      padding: [8, 8, 0, 0],
      legend: {show: false},
      cursor: {show: false},
      series: [{}, unseen, unseen],
      scales: {
        x: {time: false, range: () => [-0.5, this.#points.length - 0.5]},
        y: {range: (_, least, most) => (this.#kind === "bars" ? uPlot.rangeNum(Math.min(0, least), Math.max(0, most), 0.1, true) : uPlot.rangeNum(least, most, 0.1, true))},
      },
      axes: [
        {...axis, size: 24, grid: {show: false}, splits: () => this.#labelled(), values: (_, places) => places.map(i => this.#points[i]?.label)},
        {...axis, values: (_, ticks) => tickLabels(ticks), size: (_, labels) => 12 + 7 * Math.max(1, ...(labels ?? []).map(label => label.length))},
      ],
      hooks: {draw: [chart => this.#paint(chart)]},
    };
  }

  /** The points that have room for a label. None is so near an edge that it would be cut off. */
  #labelled() {
    const {length} = this.#points;
    const step = Math.ceil(length / Math.max(1, Math.floor(this.#canvas.clientWidth / LABEL_WIDTH) - 1));
    return Array.from({length: Math.floor(length / step)}, (_, i) => Math.floor((i + 0.5) * step));
  }

  #paint(chart) {
    const {ctx, bbox} = chart;
    const [x, y] = ["x", "y"].map(scale => value => chart.valToPos(value, scale, true));
    const slot = x(1) - x(0);
    const body = Math.max(1, Math.min(slot * 0.7, 40 * devicePixelRatio));
    const box = (fill, i, width, from, to) => {
      ctx.fillStyle = colour(fill);
      ctx.fillRect(x(i) - width / 2, Math.min(from, to), width, Math.max(1.5 * devicePixelRatio, Math.abs(to - from)));
    };
    ctx.save();
    box("mark", this.#index(), slot, bbox.top, bbox.top + bbox.height);
    ctx.beginPath();
    this.#points.forEach(({values}, i) => {
      const [first, high, low, close] = values.map(y);
      if (!values.length) return;
      if (this.#kind === "candles") {
        const fill = values[3] < values[0] ? "bad" : "good";
        box(fill, i, devicePixelRatio, high, low);
        box(fill, i, body, first, close);
      } else if (this.#kind === "line") {
        ctx.lineTo(x(i), first);
        box("accent", i, 4 * devicePixelRatio, first - 2 * devicePixelRatio, first + 2 * devicePixelRatio);
      } else if (values[0]) box(values[0] < 0 ? "second" : "accent", i, body, y(0), first);
    });
    Object.assign(ctx, {strokeStyle: colour("accent"), lineWidth: 1.5 * devicePixelRatio}).stroke();
    ctx.restore();
  }

  #index() {
    const found = this.#points.findIndex(({label}) => label === this.#chosen);
    return found < 0 ? this.#points.length - 1 : found;
  }

  #point({clientX}) {
    this.#choose(Math.round(this.#chart.posToVal(clientX - this.#chart.over.getBoundingClientRect().left, "x")));
  }

  #choose(index) {
    // The last point stands for whichever is newest.
    this.#chosen = index >= this.#points.length - 1 ? null : this.#points[Math.max(0, index)].label;
    this.#read();
    this.#chart.redraw(false);
  }

  #read() {
    const {label, text} = this.#points[this.#index()];
    Object.assign(this.#slider, {value: this.#index(), ariaValueText: `${label}: ${text}`});
    show(this.#reading, el("strong", {}, label), ": ", el("bdi", {}, text));
  }
}
