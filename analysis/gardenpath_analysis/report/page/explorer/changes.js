// Compares the parses before and after a word. The diagrams highlight the arcs that the text describes.
const RELATION_PHRASES = new Map(
  Object.entries({
    nsubj: "the subject of",
    nsubjpass: "the passive subject of",
    dobj: "the object of",
    obj: "the object of",
    dative: "the indirect object of",
    pobj: "the object of",
    ccomp: "the verb of a complement clause of",
    xcomp: "the verb of an open complement of",
    advcl: "the verb of an adverbial clause of",
    relcl: "the verb of a relative clause on",
    acl: "the verb of a clause that modifies",
    conj: "a conjunct of",
    det: "the determiner of",
    amod: "an adjective of",
    advmod: "an adverb of",
    prep: "a preposition attached to",
    aux: "an auxiliary of",
    auxpass: "the passive auxiliary of",
    mark: "the subordinator of",
    compound: "part of a compound with",
  }),
);

const formatPercentage = (proportion) =>
  proportion < 0.005 ? "under 1%" : `${Math.round(100 * proportion)}%`;

// Returns [oldArc, newArc] for each word of `oldParse` whose arc differs in `newParse`. A labelled parse
// records only that a head lies beyond the prefix, so the arrival of that head is not a change.
function listChangedArcs(oldParse, newParse) {
  const getHead = (parse, index) =>
    parse.labels ? Math.min(parse.heads[index], newParse.n) : parse.heads[index];
  const newArcs = listArcs(newParse);
  return listArcs(oldParse)
    .map((oldArc, index) => [oldArc, newArcs[index]])
    .filter(
      ([oldArc, newArc], index) =>
        getHead(oldParse, index) !== getHead(newParse, index) || oldArc.label !== newArc.label,
    );
}

function describeChange(words, oldParse, newParse) {
  const changes = listChangedArcs(oldParse, newParse).map(
    ([oldArc, newArc]) =>
      `“${words[oldArc.dependent - 1]}” was ${describeArc(words, oldArc)}, ` +
      `and is now ${describeArc(words, newArc)}`,
  );
  const comparison =
    `From the likeliest parse before “${words[newParse.n - 1]}” (${formatPercentage(oldParse.p)}) ` +
    `to the likeliest after it (${formatPercentage(newParse.p)})`;
  if (!changes.length) return `${comparison}, no earlier word changes its place.`;
  const verb = changes.length === 1 ? "changes" : "change";
  return `${comparison}, ${formatCount(changes.length, "arc")} ${verb}: ${changes.join("; ")}.`;
}

function describeArc(words, { dependent, head, label, lookahead }) {
  if (head === dependent) return "the root";
  // A head beyond the prefix is described relative to the prefix's last word.
  const referenceWord = `“${words[lookahead ? head - 2 : head - 1]}”`;
  if (label) {
    const relation = RELATION_PHRASES.get(label) ?? "attached to";
    return `${relation} ${lookahead ? "a word to come" : referenceWord} (${label})`;
  }
  if (!lookahead) return `attached to ${referenceWord}`;
  return `attached to ${lookahead === 1 ? "the word" : `a word ${lookahead} places`} after ${referenceWord}`;
}
