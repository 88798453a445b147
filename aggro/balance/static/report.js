"use strict";

const textOf = (id) => document.getElementById(id).textContent;

const AXIS = { automargin: true, gridcolor: "#eceef2", zerolinecolor: "#d5d9e0" };
const TEMPLATE = {
  layout: {
    font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: "#454c5c" },
    margin: { l: 10, r: 16, t: 12, b: 34 },
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", traceorder: "normal" },
    xaxis: AXIS,
    yaxis: AXIS,
  },
};
// Named one by one, so that no button that sends a plot elsewhere can appear.
const CONFIG = {
  responsive: true,
  displaylogo: false,
  modeBarButtons: [["toImage", "resetScale2d"]],
};

async function drawPlots() {
  const plots = JSON.parse(textOf("plots"));
  for (const area of document.querySelectorAll("[data-plot]")) {
    const { data, layout } = plots[area.dataset.plot];
    await Plotly.newPlot(area, data, { ...layout, template: TEMPLATE }, CONFIG);
  }
  document.body.dataset.drawn = "true";
}

function sortBy(heading) {
  const isText = heading.classList.contains("text");
  const was = heading.getAttribute("aria-sort");
  const ascending = was ? was === "descending" : isText;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");

  const body = heading.closest("table").tBodies[0];
  const compare = (one, other) => {
    const [a, b] = [one, other].map((row) => row.cells[heading.cellIndex]);
    return isText ? a.textContent.localeCompare(b.textContent) : a.dataset.value - b.dataset.value;
  };
  body.append(...[...body.rows].sort((a, b) => (ascending ? compare(a, b) : compare(b, a))));
}

function save(name) {
  // Without the byte order mark, Excel does not read a CSV file as UTF-8.
  const text = name.endsWith(".json")
    ? textOf("results")
    : "\ufeff" + JSON.parse(textOf("files"))[name];
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

for (const heading of document.querySelectorAll(".sortable thead th")) {
  heading.addEventListener("click", () => sortBy(heading));
}
for (const button of document.querySelectorAll("[data-file]")) {
  button.addEventListener("click", () => save(button.dataset.file));
}
drawPlots();
