// The menus of a study's items. An option is a pair: the sentences of an item in one cell of the design.
// An `order` is the label of the effect to sort the pairs by, or "" for their order in the study.
const formatPairName = ({ item, cell }) => (cell === "all" ? item : `${item}, ${formatIdentifier(cell)}`);
const findEffect = (pair, label) => pair.effects.find((effect) => effect.label === label);
const formatEffect = ({ size, unit }) =>
  [formatNumber(size, Math.abs(size), "exceptZero"), unit].filter(Boolean).join(" ");
const listEffectLabels = (study) =>
  removeDuplicates(study.pairs.flatMap(({ effects }) => effects.map(({ label }) => label)));

// Replaces the options of the <select> element `menu`. Each of `options` is [value, text].
function fillMenu(menu, options, selectedValue) {
  menu.replaceChildren();
  for (const [value, text] of options) menu.add(new Option(text, value));
  menu.value = selectedValue;
}

// Returns `pairs` by descending size of the effect `order`. Pairs without that effect come last.
function sortPairs(pairs, order) {
  const getSize = (pair) => findEffect(pair, order)?.size ?? -Number.MAX_VALUE;
  return [...pairs].sort((a, b) => getSize(b) - getSize(a));
}

function fillItemMenus(study, order) {
  const effectOptions = listEffectLabels(study).map((label) => [
    label,
    `Largest effect: ${formatIdentifier(label)}`,
  ]);
  fillMenu(getElement("pick-order"), [["", "As in the study"], ...effectOptions], order);
  getElement("pick-order").parentElement.hidden = !effectOptions.length;
  const indexByPair = new Map(study.pairs.map((pair, index) => [pair, index]));
  const pairOptions = sortPairs(study.pairs, order).map((pair) => {
    const effect = findEffect(pair, order);
    const fields = [formatPairName(pair), effect && formatEffect(effect), pair.sentences[0].text];
    return [indexByPair.get(pair), fields.filter(Boolean).join(" · ")];
  });
  fillMenu(getElement("pick-item"), pairOptions);
}

// Returns the first of `pairs` with the most effects, since participants may have read only some items.
const findDefaultPair = (pairs) =>
  pairs.reduce((best, pair) => (pair.effects.length > best.effects.length ? pair : best));
