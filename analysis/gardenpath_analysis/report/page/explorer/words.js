// A pair's sentences, word by word. They are in one table, so that they align and scroll together.
// A track is a row of bars, with the values of one predictor or reading measure. Positions start at 1.
const MAX_BAR_HEIGHT = 34;
const COLUMNS_PER_PRINTED_TABLE = 11;

// Returns [position, value, readingCount] for each word or region that the track `label` has a value for.
const getTrackValues = (sentence, label) =>
  sentence.tracks?.find((track) => track.label === label)?.values ?? [];

function createPairElements(study, pair, sentences) {
  return [
    createElement("h3", { class: "on-paper" }, `${study.title}, item ${formatPairName(pair)}`),
    createElement("dl", { class: "texts" }, sentences.map(createSentenceText)),
    ...(study.tracks.length ? createWordTables(study, sentences) : []),
    createElement("p", { class: "caption" }, describeWordTable(study, sentences)),
    ...(pair.effects.length ? [createEffectList(pair)] : []),
  ];
}

function createSentenceText({ condition, context, words, critical: criticalPositions }) {
  const wordNodes = words.map((word, index) => [
    criticalPositions.includes(index + 1) ? createElement("span", { class: "critical" }, word) : word,
    " ",
  ]);
  const contextNode = context && createElement("span", { class: "context" }, `${context} `);
  return [
    createElement("dt", {}, formatIdentifier(condition)),
    createElement("dd", {}, contextNode, wordNodes),
  ];
}

// Returns the table for the screen, and its copy for print. The sentences align at their critical words.
function createWordTables(study, sentences) {
  const anchors = sentences.map((sentence) => sentence.critical[0] ?? 1);
  const alignedSentences = sentences.map((sentence, index) => ({
    sentence,
    indent: Math.max(...anchors) - anchors[index],
  }));
  const columnCount = Math.max(
    ...alignedSentences.map(({ sentence, indent }) => indent + sentence.words.length),
  );
  const allColumns = Array.from({ length: columnCount }, (_, index) => index + 1);
  const createTable = (columns) =>
    createElement(
      "table",
      { class: "words" },
      alignedSentences.map((alignedSentence) => createSentenceRows(study, alignedSentence, columns)),
    );
  // A printed page cannot scroll, so its table is split by columns.
  const printedTables = [];
  for (let start = 0; start < columnCount; start += COLUMNS_PER_PRINTED_TABLE)
    printedTables.push(createTable(allColumns.slice(start, start + COLUMNS_PER_PRINTED_TABLE)));
  return [
    createElement("div", { class: "on-screen" }, createScrollContainer(createTable(allColumns))),
    createElement("div", { class: "on-paper" }, printedTables),
  ];
}

function createSentenceRows(study, { sentence, indent }, columns) {
  const positions = columns.map((column) => (sentence.words[column - indent - 1] ? column - indent : null));
  const wordRow = createElement(
    "tr",
    {},
    createElement("th", { class: "condition", scope: "rowgroup" }, formatIdentifier(sentence.condition)),
    positions.map((position) => (position ? createWordCell(sentence, position) : createElement("th", {}))),
  );
  const trackRows = study.tracks.map((track) => createTrackRow(sentence, track, positions));
  return createElement("tbody", { class: "sentence" }, wordRow, trackRows);
}

function createWordCell(sentence, position) {
  const attributes = { class: sentence.critical.includes(position) ? "word critical" : "word" };
  const buttonAttributes = {
    "data-condition": sentence.condition,
    "data-word": position,
    "aria-pressed": false,
  };
  const text = sentence.words[position - 1];
  const word = listSources(sentence, position).length
    ? createElement("button", { ...attributes, ...buttonAttributes }, text)
    : createElement("span", attributes, text);
  return createElement("th", { scope: "col" }, word);
}

// `positions` has the position of each column's word, or null for a column outside the sentence.
function createTrackRow(sentence, track, positions) {
  const values = getTrackValues(sentence, track.label);
  const details = [
    track.run && formatIdentifier(track.run),
    track.unit,
    values.length && describeSampleSize(track, values),
  ];
  const header = createElement(
    "th",
    { scope: "row" },
    formatIdentifier(track.name),
    createElement("small", {}, details.filter(Boolean).join(" · ")),
  );
  if (values.length)
    return createElement("tr", {}, header, createValueCells(sentence, track, positions, values));
  const reason = track.grain ? "No reading times for this sentence" : "Not measured on this sentence";
  const message = createElement("span", {}, reason);
  return createElement(
    "tr",
    {},
    header,
    createElement("td", { colspan: positions.length, class: "none" }, message),
  );
}

// Returns a cell for each segment: a word, or a region, whose cell spans the columns of its words.
function createValueCells(sentence, track, positions, values) {
  const segments = positions.map(
    (position) => position && (track.covers === "region" ? sentence.regions[position - 1] : position),
  );
  return segments.map((segment, index) => {
    if (segment === null) return createElement("td", { class: "blank" });
    if (segment === segments[index - 1]) return null;
    const attributes = { colspan: segments.lastIndexOf(segment) - index + 1 };
    const [, value, readingCount] = values.find(([position]) => position === segment) ?? [];
    if (value === undefined) return createElement("td", attributes, "·");
    if (track.grain === "trial") attributes.title = `n = ${readingCount}`;
    return createElement("td", attributes, createBar(track, value));
  });
}

// Returns undefined for a predictor, whose `grain` is null.
function describeSampleSize({ grain }, values) {
  if (grain !== "trial")
    return { item: "item means, n not known", condition: "the condition's means, n not known" }[grain];
  const counts = values.map(([, , readingCount]) => readingCount);
  return `n = ${removeDuplicates([Math.min(...counts), Math.max(...counts)]).join("–")}`;
}

// `low` and `high` bound the track's values in the study, so that all its items have the same scale.
function createBar({ low, high, colour: color }, value) {
  const scaleToPixels = (size) => `${(MAX_BAR_HEIGHT * size) / (high - low || 1)}px`;
  const style = [
    `height: ${scaleToPixels(Math.abs(value))}`,
    `margin-bottom: ${scaleToPixels(Math.min(value, 0) - low)}`,
    `background: ${color}`,
  ].join("; ");
  const zeroLine = low < 0 && createElement("hr", { style: `bottom: ${scaleToPixels(-low)}` });
  return [formatNumber(value, Math.max(high, -low)), createElement("div", { class: "bar", style }), zeroLine];
}

function describeWordTable(study, sentences) {
  const notes = [];
  if (study.tracks.length)
    notes.push(
      "A measure's bars have one scale in the whole study, and a dot marks a word that it does not cover.",
    );
  if (!study.tracks.some((track) => track.grain))
    notes.push("This study has no reading times for its words.");
  if (sentences.some(hasParses)) notes.push("Pick a word in a box to see the parses before and after it.");
  return notes.join(" ");
}

function createEffectList({ sentences, effects }) {
  const contrast = sentences.map(({ condition }) => formatIdentifier(condition)).join(" minus ");
  const entries = effects.map((effect) =>
    createElement(
      "li",
      {},
      createElement("b", {}, formatEffect(effect)),
      ` ${formatIdentifier(effect.label)}`,
    ),
  );
  return createElement(
    "div",
    { class: "effects" },
    createElement("h4", {}, `Effects: ${contrast}`),
    createElement("ul", {}, entries),
  );
}

// Scrolls the element `word` to the center of the area to the right of the sticky row headers.
function centerWord(word) {
  const viewport = word.closest(".scroll");
  const areaLeft = viewport.querySelector("th").getBoundingClientRect().right;
  const areaRight = viewport.getBoundingClientRect().right;
  const { left, right } = word.getBoundingClientRect();
  viewport.scrollLeft += (left + right - areaLeft - areaRight) / 2;
}
