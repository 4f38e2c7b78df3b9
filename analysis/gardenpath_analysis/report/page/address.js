// The URL's hash identifies an element, as in #methods, or an item, as in #explorer?study=sap&item=3.
// Every history entry also stores the explorer's selection as its state, so a reload or Back preserves it.
const EXPLORER_HASH = "#explorer";

const buildItemHash = (selection) => `${EXPLORER_HASH}?${new URLSearchParams(selection)}`;
const isItemHash = (hash) => hash.startsWith(`${EXPLORER_HASH}?`);

// Returns the selection in the hash, or else that of the history entry, which may be null.
function readSelection() {
  if (!isItemHash(location.hash)) return history.state;
  return Object.fromEntries(new URLSearchParams(location.hash.slice(EXPLORER_HASH.length)));
}

// Uses URLSearchParams because decodeURIComponent throws on a malformed escape.
function decodeElementId(hash) {
  const encodedId = hash.slice(1).replace(/\?.*/, "").replaceAll("+", "%2B");
  return new URLSearchParams(`id=${encodedId}`).get("id");
}

// Expands, scrolls to and focuses the element that `hash` identifies.
function revealTarget(hash = location.hash) {
  const target = getElement(isItemHash(hash) ? "item" : decodeElementId(hash));
  if (!target) return;
  for (let details = target.closest("details"); details; details = details.parentElement.closest("details"))
    details.open = true;
  target.scrollIntoView();
  if (!target.matches("details")) target.tabIndex = -1;
  (target.querySelector(":scope > summary") ?? target).focus({ preventScroll: true });
}

// A link to the current hash fires no navigation event.
document.addEventListener("click", ({ target }) => {
  if (target.closest("a[href^='#']")?.hash === location.hash) revealTarget();
});
