// Initializes the page's components, and synchronizes them with the URL's hash.
async function initializePage() {
  const hasExplorer = Boolean(getElement("catalogue"));
  const initialHash = location.hash;
  document.querySelectorAll(".wide").forEach(addOverflowIndicators);
  getElement("menu").addEventListener("click", () => getElement("menu").togglePopover(false));
  if (hasExplorer) await initializeExplorer();
  revealTarget(initialHash);
  addEventListener("popstate", async ({ state }) => {
    const { hash } = location;
    if (hasExplorer) await restoreSelection();
    else history.replaceState({}, "");
    // An entry that has a state was visited before, and the browser restores its scroll position.
    if (!state) revealTarget(hash);
  });
  document.querySelectorAll("figure").forEach(addTooltipListeners);
  addWidthChangeListener(drawCharts);
  await drawCharts();
}

initializePage();
