// Fits a chart to the page's width by rearranging and narrowing its panels, without scaling its text.

// Sizes are in pixels.
const MIN_PANEL_WIDTH = 205;
const MIN_PLOT_WIDTH = 90;
const MAX_SHRINK_ATTEMPTS = 6;
// These follow from chart_theme.py, chart_components.py and labels.py.
const MAX_PANEL_WIDTH = 440;
const PANEL_SPACING = 28;
const NUMERIC_AXIS_WIDTH = 50;
const LEGEND_SYMBOL_WIDTH = 36;
const CHARACTER_WIDTH = 6.2;
const MAX_LINE_CHARACTERS = 27;

const estimateLabelWidth = (labels) =>
  CHARACTER_WIDTH * Math.min(MAX_LINE_CHARACTERS, Math.max(...labels.map((label) => `${label}`.length)));
const limitColumnCount = (count, maxCount) => Math.max(1, Math.min(count, Math.floor(maxCount)));

// Returns a copy of `originalChart` with as many panel and legend columns as fit in `availableWidth`.
// A chart without the structure that charts.py builds is unchanged, and scrolls if it is too wide.
function adaptLayout(originalChart, availableWidth) {
  const chart = structuredClone(originalChart);
  const plot = chart.spec ?? chart;
  if (!plot.layer || typeof plot.width !== "number") return chart;
  const encodings = plot.layer.map(({ encoding }) => encoding ?? {});
  const categories = encodings.find(({ y }) => Array.isArray(y?.sort))?.y.sort;
  const remainingWidth = availableWidth - (categories ? estimateLabelWidth(categories) : NUMERIC_AXIS_WIDTH);
  const columnCount = limitColumnCount(
    chart.columns ?? 1,
    (remainingWidth + PANEL_SPACING) / (MIN_PANEL_WIDTH + PANEL_SPACING),
  );
  if (columnCount < chart.columns) {
    plot.width = Math.min(MAX_PANEL_WIDTH, (plot.width * chart.columns) / columnCount);
    chart.columns = columnCount;
  }
  for (const { color } of encodings) {
    if (!color?.legend?.columns) continue;
    const entryWidth = estimateLabelWidth(color.scale.domain) + LEGEND_SYMBOL_WIDTH;
    color.legend.columns = limitColumnCount(color.legend.columns, remainingWidth / entryWidth);
  }
  if (remainingWidth < 3 * MIN_PANEL_WIDTH) chart.config.legend.layout = { top: { direction: "vertical" } };
  return chart;
}

// Narrows the plots by the chart's overflow, which is only known after Vega has rendered the labels.
async function shrinkPlotsToFit({ view, spec, vgSpec }, container, availableWidth) {
  const widthSignal = spec.facet ? "child_width" : "width";
  if (spec.facet && !vgSpec.signals?.some(({ name }) => name === widthSignal)) return;
  for (let attempt = 0; attempt < MAX_SHRINK_ATTEMPTS; attempt++) {
    const overflow = container.querySelector("svg").width.baseVal.value - availableWidth;
    const canShrink = overflow > 0 && view.signal(widthSignal) > MIN_PLOT_WIDTH;
    if (!canShrink) return;
    const width = view.signal(widthSignal) - Math.ceil(overflow / (spec.columns ?? 1));
    await view.signal(widthSignal, Math.max(MIN_PLOT_WIDTH, width)).resize().runAsync();
  }
}
