// Self-paced reading for PCIbex, written by gardenpath. Upload it with items.csv.
// Change the wording as you like. `gardenpath add` needs the elements and the logged columns as they are.
PennController.ResetPrefix(null);
// DebugOff(); // Uncomment this before you collect data.

const INSTRUCTIONS = [
  "You will read sentences one word at a time. Press the space bar to see each word.",
  "Read at your natural pace. After some sentences there is a question.",
];
const [YES, NO] = ["Yes", "No"];

// items.csv has an apostrophe before text that a spreadsheet would evaluate as a formula.
const unescapeCell = (text) => text.replace(/^'(?=\s*[=+\-@])/, "");
const escapeHtmlText = (text) => text.replace(/&/g, "&amp;").replace(/</g, "&lt;").replace(/>/g, "&gt;");
// DashedSentence would end the sentence at a word that starts with @, so it is prefixed with a word joiner.
const splitIntoWords = (sentence) => sentence.split(" ").map((word) => word.replace(/^@/, "\u2060@"));

const createPrompt = (text) => [
  newText("prompt", text).center().print(),
  newKey("continue", " ").wait(),
  getText("prompt").remove(),
];

function createQuestion(row) {
  const text = escapeHtmlText(unescapeCell(row.question));
  if (row.question_kind === "yes_no") {
    const options = { q: text, as: [YES, NO], hasCorrect: row.answer === "Yes" ? 0 : 1, randomOrder: false };
    return [newController("Question", options).print().log().wait().remove()];
  }
  if (row.question_kind === "span") {
    return [newText("question", text).print(), newTextInput("answer").log("final").print().wait()];
  }
  return [];
}

// Each new participant gets the next list, which is a `group` of items.csv.
SetCounter("counter", "inc", 1);
Sequence("counter", "instructions", "practice", "start", rshuffle("experimental", "filler"), SendResults(), "end");

newTrial("instructions", ...INSTRUCTIONS.map((text) => newText(text).print()), newButton("Continue").print().wait());
newTrial("start", ...createPrompt("Press the space bar to begin the experiment."));

Template("items.csv", (row) =>
  newTrial(
    row.kind,
    ...(row.context ? createPrompt(escapeHtmlText(unescapeCell(row.context))) : []),
    newController("DashedSentence", { s: splitIntoWords(unescapeCell(row.sentence)), hideUnderscores: false })
      .print()
      .log()
      .wait()
      .remove(),
    ...createQuestion(row),
  )
    .log("item", unescapeCell(row.item))
    .log("condition", unescapeCell(row.condition))
    .log("kind", row.kind)
    .log("group", row.group)
    .log("question", escapeHtmlText(unescapeCell(row.question)))
    .log("correct_answer", unescapeCell(row.answer)),
);

newTrial("end", newText("Thank you. Your answers have been sent.").print(), newButton().wait());
