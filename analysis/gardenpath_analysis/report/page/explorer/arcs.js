// Arc diagrams of partial parses. A parse covers a prefix of `n` words: see sentence_parses.sql.
const measuringContext = document.createElement("canvas").getContext("2d");
measuringContext.font = "bold 13px Helvetica, Arial, sans-serif";

// Returns each word's arc. Positions start at 1, and every head beyond the prefix is drawn at position n + 1.
// `lookahead` is such a head's distance from the prefix, in which unlabelled parses differ.
function listArcs(parse) {
  const labels = parse.labels?.split(" ") ?? [];
  return parse.heads.map((head, index) => ({
    dependent: index + 1,
    head: Math.min(head, parse.n + 1),
    label: labels[index] ?? "",
    lookahead: Math.max(0, head - parse.n),
  }));
}

// Returns the x coordinate of the center of each of `words`, and their total width, in pixels.
function layOutWords(words) {
  let width = 4;
  const centers = words.map((word) => {
    const wordWidth = Math.max(measuringContext.measureText(word).width + 10, 34);
    width += wordWidth;
    return width - wordWidth / 2;
  });
  return { centers, width };
}

// Returns `arcs` by ascending length, each with a `level` one above the highest shorter arc that it overlaps.
function assignArcLevels(arcs) {
  const spans = arcs
    .map((arc) => ({
      ...arc,
      start: Math.min(arc.dependent, arc.head),
      end: Math.max(arc.dependent, arc.head),
    }))
    .sort((a, b) => a.end - a.start - (b.end - b.start));
  for (const [index, span] of spans.entries()) {
    const overlappedSpans = spans
      .slice(0, index)
      .filter(({ start, end }) => start < end && start < span.end && end > span.start);
    span.level = 1 + Math.max(0, ...overlappedSpans.map(({ level }) => level));
  }
  return spans;
}

function createArc({ dependent, head, label, lookahead, level }, layout, isChanged) {
  const { centers, baseline, levelHeight } = layout;
  const isRoot = head === dependent;
  const endX = centers[dependent - 1];
  const startX = isRoot ? endX : centers[head - 1] + (head < dependent ? 5 : -5);
  const top = isRoot ? 12 : baseline - level * levelHeight;
  const cornerDx = Math.sign(endX - startX) * 7;
  const path = isRoot
    ? `M${endX},${top}V${baseline}`
    : `M${startX},${baseline}V${top + 7}q0,-7 ${cornerDx},-7` +
      `H${endX - cornerDx}q${cornerDx},0 ${cornerDx},7V${baseline}`;
  const arrowhead = "m-3,-5l3,5l3,-5";
  const text = isRoot ? "root" : label || (lookahead ? `+${lookahead}` : "");
  return createElement(
    "g",
    { class: isChanged ? "arc changed" : "arc" },
    createElement("path", { d: path + arrowhead }),
    createElement("text", { x: (startX + endX) / 2, y: top - 3 }, text),
  );
}

// Arcs that differ from those of `previousParse`, the most probable parse one word earlier, are highlighted.
function createArcDiagram(words, parse, previousParse) {
  const displayedWords = words.slice(0, parse.n);
  if (parse.heads.some((head) => head > parse.n)) displayedWords.push("…");
  const { centers, width } = layOutWords(displayedWords);
  const arcs = assignArcLevels(listArcs(parse));
  const levelHeight = parse.labels ? 18 : 15;
  const baseline = Math.max(2, ...arcs.map(({ level }) => level)) * levelHeight + 14;
  const height = baseline + 20;

  const changes = previousParse ? listChangedArcs(previousParse, parse) : [];
  const changedDependents = new Set(changes.map(([oldArc]) => oldArc.dependent));
  const arcElements = arcs.map((arc) =>
    createArc(arc, { centers, baseline, levelHeight }, changedDependents.has(arc.dependent)),
  );
  const wordElements = displayedWords.map((word, index) => {
    const isNew = index === previousParse?.n;
    return createElement("text", { x: centers[index], y: baseline + 14, class: isNew ? "new" : "" }, word);
  });
  const attributes = {
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    class: "arcs",
    role: "img",
    "aria-label": `A parse of “${displayedWords.join(" ")}”`,
  };
  return createElement("svg", attributes, arcElements, wordElements);
}
