// Searches the sentences of all studies, ignoring case, diacritics, punctuation and word order.
const MAX_SEARCH_RESULTS = 30;

const normalizeText = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{Diacritic}'’]/gu, "")
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, " ")
    .trim();

// Returns an entry for each sentence. Its texts start and end with a space, to match complete words.
function buildSearchIndex(studies) {
  return studies.flatMap((study) => {
    const studyText = normalizeText(`${study.name} ${study.title}`);
    return study.pairs.flatMap((pair) =>
      pair.sentences.map((sentence) => {
        const sentenceText = ` ${normalizeText(sentence.text)} `;
        const itemText = normalizeText(`item ${pair.item} ${pair.cell} ${sentence.condition}`);
        return { study, pair, sentence, sentenceText, fullText: `${sentenceText}${itemText} ${studyText} ` };
      }),
    );
  });
}

// Returns each pair's best entry that contains every term of the normalized `query`.
// An exact phrase ranks first, then complete words, then substrings.
function findMatches(searchIndex, query) {
  const terms = query.split(" ");
  const computeRank = ({ sentenceText, fullText }) => {
    if (sentenceText.includes(` ${query} `)) return 0;
    return terms.every((term) => fullText.includes(` ${term} `)) ? 1 : 2;
  };
  const matches = searchIndex.filter(({ fullText }) => terms.every((term) => fullText.includes(term)));
  const bestMatchByPair = new Map();
  for (const rank of [0, 1, 2]) {
    for (const entry of matches) {
      if (!bestMatchByPair.has(entry.pair) && computeRank(entry) === rank)
        bestMatchByPair.set(entry.pair, entry);
    }
  }
  return [...bestMatchByPair.values()];
}

function createSearchResult({ study, pair, sentence }) {
  const href = buildItemHash({
    study: study.name,
    item: pair.item,
    cell: pair.cell,
    condition: sentence.condition,
  });
  const caption = createElement("small", {}, `${study.title}, item ${formatPairName(pair)}`);
  return createElement("li", {}, createElement("a", { href }, sentence.text, caption));
}

function describeMatchCount(count) {
  if (!count) return "No sentence has all of those words.";
  const limitNote = count > MAX_SEARCH_RESULTS ? `, of which these are the first ${MAX_SEARCH_RESULTS}` : "";
  return `Found ${formatCount(count, "item")}${limitNote}.`;
}

function initializeSearch(studies) {
  const [input, status, resultList] = ["search", "search-count", "search-results"].map(getElement);
  let searchIndex;
  input.addEventListener("input", () => {
    const query = normalizeText(input.value);
    const matches = query ? findMatches((searchIndex ??= buildSearchIndex(studies)), query) : [];
    status.textContent = describeMatchCount(matches.length);
    status.hidden = !query;
    resultList.replaceChildren(...matches.slice(0, MAX_SEARCH_RESULTS).map(createSearchResult));
    resultList.hidden = !matches.length;
  });
  input.addEventListener("keydown", ({ key }) => {
    if (key === "Enter") resultList.querySelector("a")?.click();
  });
}
