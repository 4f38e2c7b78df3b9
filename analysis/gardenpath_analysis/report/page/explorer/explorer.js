// The explorer's state. A selection has the URL's parameters: study, item, cell, condition, word, source and
// order. A view has the objects that they resolve to. The controls change only the selection.
// catalogue.py builds the record of a study, and sentences.py that of a sentence.
let studies = [];
let currentView = {};
let latestSelection = {};

// Decompresses the sentences of `study` on first use.
async function loadSentences(study, pair) {
  study.sentenceDetails ??= decompressJson(
    document.querySelectorAll(".study-sentences")[studies.indexOf(study)],
  );
  const details = await study.sentenceDetails;
  return pair.sentences.map((sentence) => ({ ...sentence, ...details[sentence.id] }));
}

function resolvePair(study, selection) {
  const itemPairs = study.pairs.filter(({ item }) => item === selection.item);
  return (
    itemPairs.find(({ cell }) => cell === selection.cell) ??
    itemPairs.find(({ sentences }) => sentences.some(({ condition }) => condition === selection.condition)) ??
    findDefaultPair(itemPairs.length ? itemPairs : study.pairs)
  );
}

// Returns the sentence, word position and source whose parses are displayed, or {} if `sentences` have none.
function resolveParseSelection(sentences, selection) {
  const parsedSentences = sentences.filter(hasParses);
  const sentence =
    parsedSentences.find(({ condition }) => condition === selection.condition) ?? parsedSentences[0];
  if (!sentence) return {};
  const positions = listParsedPositions(sentence);
  const position =
    [Number(selection.word), sentence.critical[0]].find((candidate) => positions.includes(candidate)) ??
    positions[0];
  const sources = listSources(sentence, position);
  return { sentence, position, source: sources.includes(selection.source) ? selection.source : sources[0] };
}

// Substitutes a default for each parameter of `selection` that is absent or has no match in the report.
async function resolveView(selection) {
  const study = studies.find(({ name }) => name === selection.study) ?? studies[0];
  const pair = resolvePair(study, selection);
  const isMissing =
    (selection.study ?? study.name) !== study.name || (selection.item ?? pair.item) !== pair.item;
  const order = listEffectLabels(study).includes(selection.order) ? selection.order : "";
  const sentences = await loadSentences(study, pair);
  return { study, order, pair, sentences, isMissing, ...resolveParseSelection(sentences, selection) };
}

function serializeView({ study, order, pair, sentence, position, source }) {
  const selection = {
    study: study.name,
    item: pair.item,
    cell: pair.cell,
    condition: sentence?.condition,
    word: position,
    source,
    order,
  };
  return Object.fromEntries(Object.entries(selection).filter(([, value]) => value));
}

// Replaces only the elements that changed, which preserves the keyboard focus and the scroll position.
function renderView(view) {
  const { study, order, pair, sentences, sentence, position, source } = view;
  const isNewPair = pair !== currentView.pair;
  if (study !== currentView.study || order !== currentView.order) fillItemMenus(study, order);
  getElement("pick-study").value = study.name;
  getElement("pick-item").value = study.pairs.indexOf(pair);
  getElement("not-found").hidden = !view.isMissing;
  if (isNewPair) renderPair(study, pair, sentences);
  for (const button of getElement("sentences").querySelectorAll("button")) {
    button.ariaPressed =
      button.dataset.condition === sentence.condition && Number(button.dataset.word) === position;
  }
  getElement("parses").hidden = !sentence;
  if (sentence) renderParses(study, sentence, position, source);
  if (isNewPair) centerSelectedWord();
  currentView = view;
}

function renderPair(study, pair, sentences) {
  getElement("sentences").replaceChildren(...createPairElements(study, pair, sentences));
  getElement("completions").replaceChildren(
    ...sentences.filter(({ completions }) => completions).map(createCompletionTable),
  );
  getElement("questions").replaceChildren(
    ...sentences.filter(({ questions }) => questions).map(createQuestionTable),
  );
}

// Falls back to the critical word if no word is selected.
function centerSelectedWord() {
  const findWord = (selector) => getElement("sentences").querySelector(`.scroll ${selector}`);
  const word = findWord("[aria-pressed=true]") ?? findWord(".critical");
  if (word) centerWord(word);
}

// Renders `selection` and records it in the history. `historyMethod` is "pushState" for a step that Back
// should undo. Without `shouldUpdateHash`, only the state of the history entry changes.
async function applySelection(selection, { historyMethod = "replaceState", shouldUpdateHash = true } = {}) {
  latestSelection = selection;
  getElement("item").ariaBusy = true;
  const view = await resolveView(selection);
  // A newer selection arrived during decompression.
  if (selection !== latestSelection) return;
  latestSelection = serializeView(view);
  const url = shouldUpdateHash && !view.isMissing ? buildItemHash(latestSelection) : undefined;
  history[historyMethod](latestSelection, "", url);
  renderView(view);
  getElement("item").ariaBusy = false;
}

const pushSelection = (selection) => applySelection(selection, { historyMethod: "pushState" });

// Renders the selection in the URL or the current history entry.
function restoreSelection() {
  const shouldUpdateHash = location.hash.startsWith(EXPLORER_HASH);
  return applySelection(readSelection() ?? latestSelection, { shouldUpdateHash });
}

function selectPair({ item, cell }, order = currentView.order) {
  pushSelection({ study: currentView.study.name, item, cell, source: currentView.source, order });
}

// `offset` is 1 for the next pair in the item menu, and -1 for the previous one.
function selectAdjacentPair(offset) {
  const menu = getElement("pick-item");
  const option = menu.options[menu.selectedIndex + offset];
  if (option) selectPair(currentView.study.pairs[option.value]);
}

async function initializeExplorer() {
  studies = await decompressJson(getElement("catalogue"));
  fillMenu(
    getElement("pick-study"),
    studies.map(({ name, title }) => [name, title]),
  );
  await restoreSelection();
  const addMenuListener = (id, listener) =>
    getElement(id).addEventListener("change", ({ target }) => listener(target.value));
  addMenuListener("pick-study", (study) => pushSelection({ study, source: currentView.source }));
  addMenuListener("pick-order", (order) => selectPair(sortPairs(currentView.study.pairs, order)[0], order));
  addMenuListener("pick-item", (index) => selectPair(currentView.study.pairs[index]));
  addMenuListener("pick-source", (source) => applySelection({ ...latestSelection, source }));
  getElement("previous-item").addEventListener("click", () => selectAdjacentPair(-1));
  getElement("next-item").addEventListener("click", () => selectAdjacentPair(1));
  getElement("sentences").addEventListener("click", ({ target }) => {
    if (target.matches("button")) applySelection({ ...latestSelection, ...target.dataset });
  });
  addWidthChangeListener(centerSelectedWord);
  initializeSearch(studies);
}
