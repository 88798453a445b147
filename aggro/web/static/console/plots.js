// Hate over time, and the server's load, drawn by plotly.js.

import { byId, el, setText } from "../shared/dom.js";
import { hideTooltip, showTooltipAt } from "../shared/tooltip.js";
import { nameColour } from "./colours.js";

const LOAD_POINTS = 120;
// Over less than this, a rate is mostly chance.
const LOAD_STEP_SECONDS = 0.8;
const AXIS = { gridcolor: "#232b38", zeroline: false, automargin: true };
const CONFIG = { displayModeBar: false, responsive: true };

// It is several megabytes, so the rest of the page does not wait for it.
let plotly;
const loadPlotly = () =>
  (plotly ??= new Promise((resolve, reject) => {
    const onerror = () => {
      plotly = null;
      reject(new Error("plotly.js could not be loaded"));
    };
    document.head.append(
      el("script", { src: "plotly.min.js", onload: () => resolve(window["Plotly"]), onerror }),
    );
  }));

/** plotly reads tags in any text that it is given. */
const asText = (text) =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

const drawn = new Map();

async function plot(id, traces, layout) {
  const picture = JSON.stringify([traces, layout]);
  if (drawn.get(id) === picture) return;
  const entry = ({ name, line }) => el("span.clip", { style: { "--colour": line.color } }, name);
  byId(`${id}-key`).replaceChildren(...traces.filter((trace) => trace.line).map(entry));
  const library = await loadPlotly();
  drawn.set(id, picture);
  const style = {
    margin: { l: 10, r: 10, t: 10, b: 10 },
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    font: { color: "#98a2b3", size: 11, family: getComputedStyle(document.body).fontFamily },
    hoverlabel: { bgcolor: "#0c0f14", font: { color: "#e9e6dd" } },
    showlegend: false,
    xaxis: { ...AXIS, ticksuffix: " s" },
    yaxis: { ...AXIS, rangemode: "tozero" },
  };
  const safe = traces.map((trace) => ({
    ...trace,
    name: asText(trace.name),
    text: trace.text?.map(asText),
  }));
  await library.react(byId(id), safe, { ...style, ...layout }, CONFIG);
}

/** The changes since the table was last empty, and whether it is empty again. */
function latestFight(changes) {
  const hated = new Set();
  let start = 0;
  changes.forEach(({ target, old, new: value }, index) => {
    if (!hated.size && !old) start = index;
    if (value) hated.add(target);
    else hated.delete(target);
  });
  return { fight: changes.slice(start), over: !hated.size };
}

/** A retarget's reason goes in the page's tooltip, since plotly's neither wraps nor leaves the plot. */
function listenToRetargets(area, seek) {
  const retargetIn = ({ points }) => points.find((point) => point.customdata)?.customdata;
  for (const name of ["plotly_hover", "plotly_unhover", "plotly_click"])
    area.removeAllListeners(name);
  area.on("plotly_hover", (hover) => {
    const [retarget, { clientX, clientY }] = [retargetIn(hover), hover.event];
    if (retarget) showTooltipAt(new DOMRect(clientX, clientY - 10, 0, 20), [retarget.text]);
  });
  area.on("plotly_unhover", hideTooltip);
  area.on("plotly_click", (click) => retargetIn(click) && seek(retargetIn(click).t));
}

/** `seek` is called with the time of a retarget that is clicked. */
export async function plotHate(name, { changes, retargets }, now, seek) {
  const { fight, over } = latestFight(changes);
  const end = over ? fight.at(-1)?.t : Math.max(now, fight.at(-1).t);
  const changesOf = (target) => fight.filter((change) => change.target === target);
  const lines = [...new Set(fight.map((change) => change.target))].map((target) => {
    const own = changesOf(target);
    const points = own.at(-1).new ? [...own, { ...own.at(-1), t: end }] : own;
    return {
      name: target,
      x: points.map((change) => change.t),
      y: points.map((change) => change.new),
      text: points.map((change) => `${target}: ${change.new} (${change.reason})`),
      hoverinfo: "text",
      mode: "lines",
      line: { shape: "hv", width: 2, color: nameColour(target) },
    };
  });
  const turns = retargets.filter(({ t }) => t >= fight[0]?.t);
  const marks = {
    name: "retarget",
    x: turns.map(({ t }) => t),
    // In a strip of their own, where no line's point competes for the pointer.
    y: turns.map(() => 0),
    yaxis: "y2",
    customdata: turns,
    hoverinfo: "none",
    mode: "markers",
    cliponaxis: false,
    marker: {
      symbol: "diamond",
      size: 14,
      color: turns.map(({ target }) => nameColour(target)),
      line: { color: "#fff", width: 1.5 },
    },
  };
  const shapes = turns.map(({ t }) => ({
    type: "line",
    x0: t,
    x1: t,
    yref: "paper",
    y0: 0,
    y1: 1,
    layer: "below",
    line: { color: "#ffffff40", width: 1, dash: "dot" },
  }));
  setText(byId("hate-title"), name ? `Hate over time: ${name} (◆ retarget)` : "Hate over time");
  const empty = {
    xaxis: { visible: false },
    yaxis: { visible: false },
    annotations: [{ text: "Choose a monster that has fought.", showarrow: false }],
  };
  // While `uirevision` stays the same, so does the reader's zoom.
  const layout = {
    shapes,
    uirevision: `${name} ${fight[0]?.t}`,
    yaxis: { ...AXIS, rangemode: "tozero", domain: [0, 0.86] },
    yaxis2: { domain: [0.86, 1], range: [-1, 1], visible: false, fixedrange: true },
  };
  if (!fight.length) return plot("hate-plot", [], empty);
  await plot("hate-plot", [...lines, marks], layout);
  listenToRetargets(byId("hate-plot"), seek);
}

let samples = [];

export function plotLoad(stats) {
  // A recording can go back.
  samples = samples.filter(({ t }) => t <= stats.t);
  const last = samples.at(-1);
  if (!last || stats.t - last.t >= LOAD_STEP_SECONDS) {
    const rate = last ? Math.max(0, stats.messages - last.messages) / (stats.t - last.t) : null;
    samples = [...samples.slice(-LOAD_POINTS), { ...stats, rate }];
  }
  const series = (name, key, color, more = {}) => ({
    name,
    x: samples.map(({ t }) => t),
    y: samples.map((sample) => sample[key]),
    mode: "lines",
    line: { color, width: 1.5 },
    ...more,
  });
  const traces = [
    series("median", "tick_ms_median", "#6fd68b"),
    series("worst", "tick_ms_max", "#ffb347"),
    series("lag", "lag_ms", "#ff6b5b"),
    series("messages", "rate", "#6cb4ff", { yaxis: "y2", fill: "tozeroy" }),
  ];
  return plot("load-plot", traces, {
    uirevision: "load",
    xaxis: { ...AXIS, ticksuffix: " s", anchor: "y2" },
    yaxis: { ...AXIS, rangemode: "tozero", domain: [0.45, 1], ticksuffix: " ms" },
    yaxis2: { ...AXIS, rangemode: "tozero", domain: [0, 0.33], ticksuffix: " msg/s", nticks: 3 },
  });
}
