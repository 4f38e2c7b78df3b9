// Saves a figure or table, or copies its query, from the page's embedded data. It needs no exported file.
const PNG_SCALE = 3;
const OBJECT_URL_LIFETIME_MS = 60_000;

// `extension` is "csv", "tex", "svg" or "png".
async function createBlockBlob(block, extension) {
  const payload = await readBlockPayload(block);
  if (extension in payload) return new Blob([payload[extension]]);
  // The chart is drawn again at its original size, so that the file does not depend on the screen's width.
  const { view, finalize } = await embedChart(createElement("div", {}), payload.chart);
  const image = await (extension === "svg" ? view.toSVG() : view.toCanvas(PNG_SCALE));
  finalize();
  return extension === "svg"
    ? new Blob([image], { type: "image/svg+xml" })
    : new Promise((resolve) => image.toBlob(resolve));
}

async function saveBlock(block, extension) {
  const href = URL.createObjectURL(await createBlockBlob(block, extension));
  createElement("a", { href, download: `${block.id}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), OBJECT_URL_LIFETIME_MS);
}

async function copyQuery(block) {
  const code = block.querySelector(".saving code");
  const status = block.querySelector(".saving [role=status]");
  try {
    await navigator.clipboard.writeText(code.textContent);
    status.textContent = "Copied.";
  } catch {
    code.closest("details").open = true;
    getSelection().selectAllChildren(code);
    status.textContent = "This browser does not let the page copy. The query is selected, for you to copy.";
  }
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-save]")) saveBlock(target.closest(".block"), target.dataset.save);
  if (target.matches("[data-copy]")) copyQuery(target.closest(".block"));
});
