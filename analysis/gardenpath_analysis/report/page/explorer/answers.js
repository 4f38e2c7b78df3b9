// Participants' and models' answers to the questions about a sentence. See sentence_questions.sql.
const formatVerdict = (isCorrect) => ({ true: "right", false: "wrong" })[isCorrect] ?? "unscored";
const countAnswers = (groups) => groups.reduce((total, group) => total + group.n, 0);

function createQuestionTable({ condition, questions }) {
  const hasParticipantAnswers = questions.some((question) => question.people);
  return createElement(
    "div",
    {},
    createElement("h4", {}, `Questions on ${formatIdentifier(condition)}`),
    !hasParticipantAnswers && createElement("p", { class: "caption" }, "There are no answers from people."),
    createElement(
      "table",
      {},
      questions.map((question) => createQuestionRows(question, hasParticipantAnswers)),
    ),
  );
}

function createQuestionRows({ question, accepted, people: verdicts, models }, hasParticipantRows) {
  const acceptedAnswers = createElement("small", {}, `Accepted: ${accepted.join("; ")}`);
  return createElement(
    "tbody",
    {},
    createElement("tr", {}, createElement("th", { colspan: 3 }, question, acceptedAnswers)),
    hasParticipantRows && createParticipantRows(verdicts ?? []),
    (models ?? []).map(({ who: responder, text, correct }) => createAnswerRow(responder, text, correct)),
  );
}

function createAnswerRow(responder, text, isCorrect) {
  const verdict = formatVerdict(isCorrect);
  return createElement(
    "tr",
    {},
    createElement("td", {}, responder),
    createElement("td", {}, text),
    createElement("td", { class: verdict }, verdict),
  );
}

// `verdicts` counts the correct, incorrect and unscored answers, each with its most frequent texts.
function createParticipantRows(verdicts) {
  const summaryRow = createElement(
    "tr",
    { class: "people" },
    createElement("td", {}, "people"),
    createElement("td", { colspan: 2 }, summarizeVerdicts(verdicts)),
  );
  const textRows = verdicts
    .filter((verdict) => verdict.commonest)
    .map((verdict) => createAnswerRow("", formatFrequentTexts(verdict), verdict.correct));
  return [summaryRow, textRows];
}

function summarizeVerdicts(verdicts) {
  const scoredCount = countAnswers(verdicts.filter(({ correct }) => correct !== null));
  const correctCount = countAnswers(verdicts.filter(({ correct }) => correct));
  const unscoredCount = countAnswers(verdicts) - scoredCount;
  const clauses = [];
  if (scoredCount) clauses.push(`${correctCount} of ${scoredCount} right`);
  if (unscoredCount) clauses.push(`${unscoredCount} unscored`);
  return clauses.join(", ") || "no answers";
}

function formatFrequentTexts({ n: totalCount, commonest: frequentTexts }) {
  const entries = frequentTexts.map(({ text, n: count }) => `“${text}” (${count})`);
  const remainingCount = totalCount - countAnswers(frequentTexts);
  if (remainingCount) entries.push(formatCount(remainingCount, "other"));
  return entries.join(", ");
}
