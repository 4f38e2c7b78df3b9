// Expands the collapsed tables for printing, and collapses them again afterwards.
addEventListener("beforeprint", () => {
  const collapsedBlocks = document.querySelectorAll(".folded:not([open])");
  const setExpanded = (isExpanded) => {
    for (const block of collapsedBlocks) block.open = isExpanded;
  };
  setExpanded(true);
  addEventListener("afterprint", () => setExpanded(false), { once: true });
});
