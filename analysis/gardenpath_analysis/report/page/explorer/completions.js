// A model's completions of the words before the critical word, and the proportion with a wrong reading.
// See sentence_completions.sql.
function formatEstimate(estimateAndBounds, unit) {
  const [estimate, low, high] = estimateAndBounds.map((value) => formatNumber(value, 10));
  return `${estimate}${unit} [${low}, ${high}]`;
}

function createCompletionTable({ condition, completions: [commitment] }) {
  const { model, prefix, examples, decided: completionCount, misled: wrongProportion, bits } = commitment;
  const wrongPercentage = wrongProportion.map((proportion) => 100 * proportion);
  const summary = createElement(
    "p",
    {},
    createElement("b", {}, `${formatEstimate(wrongPercentage, "%")} take a wrong reading`),
    `, which is ${formatEstimate(bits, " bits")} of commitment.`,
  );
  const headerRow = createElement("tr", {}, createElement("th", { colspan: 2 }, `${prefix} …`));
  const rows = examples.map(({ reading, text }) =>
    createElement(
      "tr",
      {},
      createElement("td", {}, `… ${text}`),
      createElement("td", { class: reading }, reading),
    ),
  );
  const caption = `From ${formatCount(completionCount, "completion")} by ${model}, with 95% intervals.`;
  return createElement(
    "div",
    {},
    createElement("h4", {}, `Completions of ${formatIdentifier(condition)}`),
    summary,
    createElement("table", {}, headerRow, rows),
    createElement("p", { class: "caption" }, caption),
  );
}
