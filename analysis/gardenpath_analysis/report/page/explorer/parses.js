// The most probable parses before and after a word. A source is the label of a predictor that has parses.
const listParses = (sentence, source, prefixLength) =>
  (sentence.parses ?? []).filter((parse) => parse.source === source && parse.n === prefixLength);

// Returns the sources that have parses both before and after the word at `position`.
function listSources(sentence, position) {
  const parsesAfter = (sentence.parses ?? []).filter((parse) => parse.n === position);
  const sources = removeDuplicates(parsesAfter.map(({ source }) => source));
  return sources.filter((source) => listParses(sentence, source, position - 1).length);
}

// Returns the positions of the words that can be selected: those that have a source.
function listParsedPositions(sentence) {
  return sentence.words
    .map((_, index) => index + 1)
    .filter((position) => listSources(sentence, position).length);
}

const hasParses = (sentence) => listParsedPositions(sentence).length > 0;

function renderParses(study, sentence, position, source) {
  const word = `“${sentence.words[position - 1]}”`;
  const parsesBefore = listParses(sentence, source, position - 1);
  const parsesAfter = listParses(sentence, source, position);
  getElement("parses-title").textContent = `Reading ${word} in ${formatIdentifier(sentence.condition)}`;
  // The menu is refilled rather than replaced, so that it keeps the keyboard focus.
  fillMenu(
    getElement("pick-source"),
    listSources(sentence, position).map((label) => [label, formatIdentifier(label)]),
    source,
  );
  getElement("change").replaceChildren(
    describeChange(sentence.words, parsesBefore[0], parsesAfter[0]),
    createElement("span", { class: "caption" }, ` ${describeSamples(study, sentence, position, source)}`),
  );
  getElement("diagrams").replaceChildren(
    createElement(
      "div",
      { class: "pair" },
      createParseList(`Before ${word}`, sentence.words, parsesBefore),
      createParseList(`After ${word}`, sentence.words, parsesAfter, parsesBefore[0]),
    ),
    createElement(
      "p",
      { class: "caption" },
      "Arrows point from a head to its dependent, and … stands for the words to come. ",
      !parsesAfter[0].labels && "An arc marked +2 comes from the second of them. ",
      "Thick orange arcs differ from the likeliest parse before the word.",
    ),
  );
  for (const viewport of getElement("diagrams").querySelectorAll(".scroll"))
    viewport.scrollLeft = viewport.scrollWidth;
}

function describeSamples(study, sentence, position, source) {
  const { model, parser, samples: sampleCount } = study.sources.find(({ label }) => label === source);
  const { name, unit } = study.tracks.find(({ label }) => label === source);
  const value = new Map(getTrackValues(sentence, source)).get(position);
  const samples = formatCount(sampleCount, "sample");
  const notes = [`The shares come from ${samples} of how ${model} goes on, parsed by ${parser}.`];
  if (position === sentence.words.length)
    notes.push("After the last word there is only the sentence itself to parse.");
  if (value !== undefined) {
    const formattedValue = unit ? `${formatNumber(value)} ${unit}` : formatNumber(value);
    notes.push(`Over all the sampled parses, this word's ${formatIdentifier(name)} is ${formattedValue}.`);
  }
  if (name === "reanalysis")
    notes.push("It counts only arcs that had joined two words already read, so not a root.");
  return notes.join(" ");
}

function createParseList(title, words, parses, previousParse) {
  const entries = parses.map((parse) => {
    const { p: probability, rest: completion } = parse;
    const caption = createElement(
      "p",
      {},
      createElement("b", {}, formatPercentage(probability)),
      completion && ` for example: … ${completion}`,
    );
    const diagram = createScrollContainer(createArcDiagram(words, parse, previousParse));
    return createElement("div", { class: "parse" }, diagram, caption);
  });
  return createElement("div", {}, createElement("h4", {}, title), entries);
}
