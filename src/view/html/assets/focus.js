// Makes each pane a single tab stop. Tab focuses its last focused item; highlight.js handles the arrow keys.

for (const pane of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".scroll"))) {
  /** @type {HTMLElement | undefined} */
  let lastItem;
  pane.tabIndex = 0;
  pane.addEventListener("focusin", (event) => {
    // While the focus is inside, Shift+Tab must skip the pane itself.
    pane.tabIndex = -1;
    if (event.target !== pane) {
      lastItem = /** @type {HTMLElement} */ (event.target);
    } else if (pane.matches(":focus-visible")) {
      const items = /** @type {NodeListOf<HTMLElement>} */ (pane.querySelectorAll("[data-span]"));
      [lastItem, ...Array.from(items)].find((item) => item?.checkVisibility())?.focus();
    }
  });
  pane.addEventListener("focusout", () => (pane.tabIndex = 0));
}
