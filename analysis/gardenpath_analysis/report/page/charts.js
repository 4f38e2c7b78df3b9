// Draws the charts one at a time, nearest to the viewport first, so that the page stays responsive.

// Maps each figure to the width at which it was drawn, and the function that releases its Vega view.
const drawnCharts = new Map();
let isDrawing = false;

const readBlockPayload = (block) => decompressJson(block.querySelector(":scope > script"));
const embedChart = (container, chart) =>
  vegaEmbed(container, chart, { renderer: "svg", actions: false, tooltip: false });

// Draws every chart that has not been drawn at its figure's current width.
async function drawCharts() {
  if (isDrawing) return;
  isDrawing = true;
  delete document.body.dataset.drawn;
  for (let figure = findNearestStaleFigure(); figure; figure = findNearestStaleFigure()) {
    await drawChart(figure).catch(console.error);
    await new Promise((resolve) => setTimeout(resolve));
  }
  isDrawing = false;
  document.body.dataset.drawn = "true";
}

function findNearestStaleFigure() {
  const getDistance = (figure) => Math.abs(figure.getBoundingClientRect().top);
  const staleFigures = [...document.querySelectorAll("figure")].filter(
    (figure) => drawnCharts.get(figure)?.width !== figure.clientWidth,
  );
  return staleFigures.sort((a, b) => getDistance(a) - getDistance(b))[0];
}

async function drawChart(figure) {
  const width = figure.clientWidth;
  drawnCharts.get(figure)?.finalize?.();
  // The width is recorded first, so that a chart that throws is not retried.
  drawnCharts.set(figure, { width });
  const container = createElement("div", {});
  const { chart } = await readBlockPayload(figure);
  const embeddedChart = await embedChart(container, adaptLayout(chart, width));
  await shrinkPlotsToFit(embeddedChart, container, width);
  drawnCharts.set(figure, { width, finalize: embeddedChart.finalize });
  // A chart above the viewport must not shift the visible content. Some browsers lack scroll anchoring.
  const { bottom } = figure.getBoundingClientRect();
  figure.querySelector(".chart").replaceChildren(container);
  if (bottom < 0) scrollBy(0, figure.getBoundingClientRect().bottom - bottom);
}
