// Highlights every element that corresponds to one source span. span_links.rs describes how the spans are numbered.

/** A span with more descendants is highlighted without them: they would fill every pane, and be slow to restyle. */
const MAX_HIGHLIGHTED_DESCENDANTS = 300;
/** Other panes scroll only after the pointer has stayed on an item this long, so not while it crosses the page. */
const HOVER_DELAY_MILLISECONDS = 160;

/** @typedef {HTMLElement | SVGElement} Item An element that is linked to a span. */

class SpanHighlighter {
  /** @type {Item[]} */
  highlightedItems = [];
  /** @type {Item[][]} */
  itemsBySpan = [];
  scrollTimer = 0;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    /** @type {number[]} */
    this.subtreeEnds = JSON.parse(root.dataset.ends ?? "[]");
    for (const item of findItems(root)) {
      for (const spanIndex of new Set([item.dataset.span, item.dataset.call])) {
        if (spanIndex) (this.itemsBySpan[Number(spanIndex)] ??= []).push(item);
      }
    }
    root.addEventListener("pointerover", (event) => this.highlightItem(getTargetItem(event), HOVER_DELAY_MILLISECONDS));
    root.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && this.highlightItem(null, 0));
    root.addEventListener("focusin", (event) => this.highlightItem(getTargetItem(event), 0));
    root.addEventListener("keydown", (event) => this.handleKey(event));
    // replay.js dispatches this event on the assembly line that executes next.
    root.addEventListener("replaystep", (event) => {
      this.highlightItem(getTargetItem(event), 0);
      scrollPaneToItem(/** @type {Element} */ (event.target));
    });
  }

  /**
   * @param {Item | null} item `null` clears the highlight
   * @param {number} scrollDelay in milliseconds, before the other panes scroll to the corresponding items
   */
  highlightItem(item, scrollDelay) {
    clearTimeout(this.scrollTimer);
    for (const previous of this.highlightedItems) previous.classList.remove("highlighted", "descendant", "enclosing");
    this.highlightedItems = [];
    if (!item) return;
    const spanIndex = Number(item.dataset.span);
    const subtreeEnd = this.subtreeEnds[spanIndex];
    const end = subtreeEnd - spanIndex > MAX_HIGHLIGHTED_DESCENDANTS ? spanIndex : subtreeEnd;
    const [matches, descendants] = [this.itemsBySpan[spanIndex], this.itemsBySpan.slice(spanIndex + 1, end).flat()];
    for (const match of matches) match.classList.add("highlighted");
    for (const descendant of descendants) descendant.classList.add("descendant");
    this.highlightedItems = [...matches, ...descendants];
    if (!this.highlightedItems.some(isCode)) {
      // An operand that the optimizer folded into an instruction has no code, so outline that of its parent.
      const parentIndex = this.subtreeEnds.findLastIndex((otherEnd, index) => index < spanIndex && spanIndex < otherEnd);
      const parentItems = this.itemsBySpan[parentIndex]?.filter(isCode) ?? [];
      for (const parentItem of parentItems) parentItem.classList.add("enclosing");
      this.highlightedItems.push(...parentItems);
    }
    this.scrollTimer = setTimeout(() => {
      for (const match of this.findCorrespondingItems(item)) if (match !== item) scrollPaneToItem(match);
    }, scrollDelay);
  }

  /**
   * @param {Item} item
   * @returns {Item[]} `item` and the first visible highlighted item of each other pane, in document order
   */
  findCorrespondingItems(item) {
    const itemsByPane = new Map([[item.closest(".scroll"), item]]);
    for (const candidate of this.highlightedItems) {
      const pane = candidate.closest(".scroll");
      if (!itemsByPane.has(pane) && candidate.checkVisibility()) itemsByPane.set(pane, candidate);
    }
    return [...this.root.querySelectorAll(".scroll")].flatMap((pane) => itemsByPane.get(pane) ?? []);
  }

  /**
   * Up and down move the focus within a pane, and left and right to the corresponding item of an adjacent pane.
   * @param {KeyboardEvent} event
   */
  handleKey(event) {
    const item = getTargetItem(event);
    const step = { ArrowUp: -1, ArrowDown: 1, ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!item || !step || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    this.highlightItem(item, 0);
    const isHorizontal = event.key === "ArrowLeft" || event.key === "ArrowRight";
    const items = isHorizontal ? this.findCorrespondingItems(item) : findItems(item.closest(".scroll") ?? this.root);
    let nextIndex = items.indexOf(item) + step;
    while (items[nextIndex] && !items[nextIndex].checkVisibility()) nextIndex += step;
    items[nextIndex]?.focus();
  }
}

/**
 * @param {Item} item
 * @returns {boolean}
 */
function isCode(item) {
  return item.closest(".code, .cfg") !== null;
}

/**
 * @param {Element} parent
 * @returns {Item[]}
 */
function findItems(parent) {
  return [.../** @type {NodeListOf<Item>} */ (parent.querySelectorAll("[data-span]"))];
}

/**
 * @param {Event} event
 * @returns {Item | null}
 */
function getTargetItem(event) {
  return /** @type {Element} */ (event.target).closest("[data-span]");
}

/**
 * Scrolls the pane of `item` until `item` is visible. Unlike `scrollIntoView`, it never scrolls the page.
 * @param {Element} item
 */
function scrollPaneToItem(item) {
  const pane = item.closest(".scroll");
  if (!pane) return;
  const [bounds, viewport] = [item.getBoundingClientRect(), pane.getBoundingClientRect()];
  const fitsVertically = bounds.top >= viewport.top + bounds.height && bounds.bottom <= viewport.bottom - bounds.height;
  const fitsHorizontally = bounds.width > viewport.width || (bounds.left >= viewport.left && bounds.right <= viewport.right);
  pane.scrollBy({
    top: fitsVertically ? 0 : bounds.top - viewport.top - viewport.height / 3,
    left: fitsHorizontally ? 0 : bounds.left - viewport.left - (viewport.width - bounds.width) / 2,
  });
}

for (const root of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".compilation"))) {
  new SpanHighlighter(root);
}
