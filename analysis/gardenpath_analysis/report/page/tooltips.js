// Displays a mark's values on mouse, touch or keyboard input. A mark of an item links to it in the explorer.

// Distances are in pixels.
const HIT_RADIUS = { mouse: 10, touch: 26 };
const TOOLTIP_OFFSET = 14;
const TOOLTIP_MARGIN = 8;
const tooltip = document.body.appendChild(
  createElement("div", { id: "tooltip", role: "status", hidden: "" }),
);
let selectedMark;

// Returns [[heading], ...[label, value]], or a falsy value if `mark` has no tooltip.
// tooltips.py builds the lines of the built-in charts. A user's chart may have a Vega tooltip instead.
function getTooltipLines(mark) {
  const { datum, tooltip: vegaTooltip } = mark.__data__ ?? {};
  if (!vegaTooltip) return mark.matches(".mark-symbol > *") && datum._tooltip;
  return typeof vegaTooltip === "object" ? [[""], ...Object.entries(vegaTooltip)] : [[`${vegaTooltip}`]];
}

const listMarks = (figure) => [...figure.querySelectorAll(".role-mark > *")].filter(getTooltipLines);

// Returns the hash of the item that `mark` represents, or null if the explorer has no such item.
function findItemHash(mark) {
  const { study: title, item, cell, condition } = mark.__data__.datum;
  const name = mark.closest("figure").dataset.study;
  const study = studies.find((candidate) => (title ? candidate.title === title : candidate.name === name));
  if (!study?.pairs.some((pair) => pair.item === `${item}`)) return null;
  return buildItemHash({ study: study.name, item, ...(cell && { cell }), ...(condition && { condition }) });
}

// Returns the nearest mark within HIT_RADIUS of a pointer event, since a touch is much wider than a point.
function findNearestMark(figure, { target, clientX, clientY, pointerType }) {
  let nearestMark = getTooltipLines(target) ? target : null;
  let minDistance = HIT_RADIUS[pointerType] ?? HIT_RADIUS.touch;
  for (const mark of listMarks(figure)) {
    const { x, y, width, height } = mark.getBoundingClientRect();
    const distance = Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
    if (distance < minDistance) [nearestMark, minDistance] = [mark, distance];
  }
  return nearestMark;
}

// Highlights `mark` and displays its tooltip. With null, clears the selection.
// With `hasLink`, the tooltip of an item has a link to it instead of a hint.
function selectMark(mark, { hasLink = false } = {}) {
  selectedMark?.classList.remove("picked");
  selectedMark = mark;
  tooltip.hidden = !mark;
  if (!mark) return;
  mark.classList.add("picked");
  fillTooltip(mark, hasLink);
  positionTooltip(mark);
}

function fillTooltip(mark, hasLink) {
  const [[heading], ...lines] = getTooltipLines(mark);
  const entries = lines.map(([label, value]) => [
    createElement("dt", {}, label),
    createElement("dd", {}, `${value}`),
  ]);
  tooltip.replaceChildren(createElement("b", {}, heading), createElement("dl", {}, entries));
  const href = findItemHash(mark);
  if (!href) return;
  tooltip.append(
    hasLink
      ? createElement("a", { href }, "Open this item")
      : createElement("small", {}, "Click or press Enter to open this item"),
  );
}

// Puts the tooltip below `mark`, or above it if it would otherwise leave the viewport.
function positionTooltip(mark) {
  const bounds = mark.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const maxLeft = document.documentElement.clientWidth - width - TOOLTIP_MARGIN;
  const left = Math.max(TOOLTIP_MARGIN, Math.min(bounds.x - width / 2, maxLeft));
  const topIfBelow = bounds.bottom + TOOLTIP_OFFSET;
  const top = topIfBelow + height > innerHeight ? bounds.top - height - TOOLTIP_OFFSET : topIfBelow;
  Object.assign(tooltip.style, { left: `${scrollX + left}px`, top: `${scrollY + top}px` });
}

function openSelectedItem() {
  const hash = selectedMark && findItemHash(selectedMark);
  if (hash === location.hash) revealTarget();
  else if (hash) location.hash = hash;
}

function addTooltipListeners(figure) {
  const viewport = figure.querySelector(".scroll");
  viewport.addEventListener("pointermove", (event) => {
    if (event.pointerType !== "mouse") return;
    selectMark(findNearestMark(figure, event));
    const isItem = Boolean(selectedMark && findItemHash(selectedMark));
    viewport.querySelector("svg")?.classList.toggle("opens", isItem);
  });
  viewport.addEventListener("pointerleave", ({ pointerType }) => {
    if (pointerType === "mouse") selectMark(null);
  });
  // A tap only displays the tooltip, with a link. In some browsers a click event has no `pointerType`.
  let pointerDownEvent;
  viewport.addEventListener("pointerdown", (event) => (pointerDownEvent = event));
  viewport.addEventListener("click", () => {
    if (pointerDownEvent?.pointerType === "mouse") openSelectedItem();
    else if (pointerDownEvent) selectMark(findNearestMark(figure, pointerDownEvent), { hasLink: true });
  });
  viewport.addEventListener("keydown", (event) => {
    if (event.key === "Enter") openSelectedItem();
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const marks = listMarks(figure);
    const mark = marks.at((marks.indexOf(selectedMark) + step) % marks.length);
    mark?.scrollIntoView({ block: "nearest", inline: "nearest" });
    selectMark(mark);
  });
}

document.addEventListener("pointerdown", ({ target }) => {
  if (!target.closest("#tooltip, figure .scroll")) selectMark(null);
});
document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape" || key === "Tab") selectMark(null);
});
addEventListener("popstate", () => selectMark(null));
addWidthChangeListener(() => selectMark(null));
