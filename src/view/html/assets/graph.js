// Zooms, pans and enlarges graphs. The style sheet fits each graph to its pane, and multiplies that size by `--zoom`;
// panning is scrolling, so one finger, the wheel and the scroll bars need no script.

const ZOOM_STEP = 1.5;
/** Relative to a graph's natural size. panes.css has the same limit. */
const MAX_SCALE = 3;
const PAN_STEP_PIXELS = 80;
/** The wheel movement that doubles the size. */
const WHEEL_PIXELS_PER_DOUBLING = 200;

/** @typedef {{clientX: number, clientY: number}} Point */

class GraphViewer {
  /** @param {HTMLElement} viewport */
  constructor(viewport) {
    this.viewport = viewport;
    this.pane = /** @type {HTMLElement} */ (viewport.parentElement);
    this.toolbar = document.createElement("div");
    this.toolbar.className = "toolbar";
    this.pane.querySelector("header")?.append(this.toolbar);

    /** @type {Map<string, () => void>} */
    this.actionsByKey = new Map();
    this.addButton("zoom-out", "−", "Zoom out", ["-", "_"], () => this.zoomGraph(1 / ZOOM_STEP));
    this.addButton("zoom-in", "+", "Zoom in", ["+", "="], () => this.zoomGraph(ZOOM_STEP));
    this.addButton("fit", "fit", "Fit the whole graph", ["0"], () => this.fitGraph());
    this.enlargeButton = this.addButton("enlarge", "enlarge", "Fill the window, or go back", ["Enter"], () =>
      this.setEnlarged(!this.pane.classList.contains("enlarged")),
    );

    this.pane.addEventListener("keydown", (event) => this.handleKey(event));
    document.addEventListener("keydown", (event) => event.key === "Escape" && this.setEnlarged(false));
    // An enlarged pane would hide the one that Tab has moved to.
    document.addEventListener("focusin", () => this.pane.matches(":focus-within") || this.setEnlarged(false));
    viewport.addEventListener("dblclick", (event) => this.zoomGraph(ZOOM_STEP ** (event.shiftKey ? -2 : 2), event));
    viewport.addEventListener("wheel", (event) => this.handleWheel(event), { passive: false });
    this.listenForDrags();
    this.listenForPinches();
  }

  /**
   * The button is not a tab stop, since `keys` trigger `action` from within the pane.
   * @param {string} className
   * @param {string} text
   * @param {string} label
   * @param {string[]} keys
   * @param {() => void} action
   * @returns {HTMLButtonElement}
   */
  addButton(className, text, label, keys, action) {
    const button = this.toolbar.appendChild(document.createElement("button"));
    Object.assign(button, { className, textContent: text, ariaLabel: label, title: `${label} (${keys[0]})`, tabIndex: -1 });
    button.addEventListener("click", () => {
      action();
      // Keys now go to the graph, and Enter does not press this button again.
      this.viewport.focus({ preventScroll: true });
    });
    for (const key of keys) this.actionsByKey.set(key, action);
    return button;
  }

  /** @param {KeyboardEvent} event */
  handleKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const direction = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    const action = this.actionsByKey.get(event.key);
    if (direction && event.shiftKey) this.viewport.scrollBy(direction[0] * PAN_STEP_PIXELS, direction[1] * PAN_STEP_PIXELS);
    else if (action) action();
    else return;
    event.preventDefault();
  }

  /**
   * Browsers report a pinch on a touchpad as the wheel with Ctrl.
   * @param {WheelEvent} event
   */
  handleWheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    this.zoomGraph(2 ** (-event.deltaY / WHEEL_PIXELS_PER_DOUBLING), event);
  }

  listenForDrags() {
    /** @type {Point | null} */
    let previous = null;
    this.viewport.addEventListener("pointerdown", (event) => {
      const isOnScrollBar =
        event.target === this.viewport &&
        (event.offsetX >= this.viewport.clientWidth || event.offsetY >= this.viewport.clientHeight);
      previous = event.pointerType === "mouse" && !isOnScrollBar ? event : null;
    });
    this.viewport.addEventListener("pointermove", (event) => {
      if (event.buttons !== 1) previous = null;
      if (!previous) return;
      this.viewport.setPointerCapture(event.pointerId);
      this.panViewport(previous, event);
      previous = event;
    });
  }

  listenForPinches() {
    /** @type {ReturnType<typeof measurePinch>} */
    let previous = null;
    this.viewport.addEventListener("touchstart", (event) => (previous = measurePinch(event.touches)), { passive: true });
    const handleMove = (/** @type {TouchEvent} */ event) => {
      const pinch = measurePinch(event.touches);
      if (pinch && previous && event.cancelable) {
        event.preventDefault();
        this.zoomGraph(pinch.distance / previous.distance, previous);
        this.panViewport(previous, pinch);
      }
      previous = pinch;
    };
    this.viewport.addEventListener("touchmove", handleMove, { passive: false });
  }

  /**
   * @param {Point} from
   * @param {Point} to
   */
  panViewport(from, to) {
    this.viewport.scrollBy(from.clientX - to.clientX, from.clientY - to.clientY);
  }

  /**
   * Scales by `factor`, between the size that shows the whole graph and `MAX_SCALE`. The point at `anchor` does not move.
   * @param {number} factor
   * @param {Point} anchor
   */
  zoomGraph(factor, anchor = this.getDefaultAnchor()) {
    const graph = this.findGraphAt(anchor);
    const before = graph.getBoundingClientRect();
    const zoom = Number(this.viewport.style.getPropertyValue("--zoom") || 1);
    const style = getComputedStyle(this.viewport);
    const availableHeight = this.viewport.offsetHeight - parseFloat(style.paddingTop) - parseFloat(style.paddingBottom);
    const minFactor = Math.min(1 / zoom, availableHeight / before.height);
    const maxFactor = (MAX_SCALE * graph.viewBox.baseVal.width) / before.width;
    this.viewport.style.setProperty("--zoom", String(zoom * Math.max(minFactor, Math.min(factor, maxFactor))));

    const after = graph.getBoundingClientRect();
    const scale = after.width / before.width;
    const clientX = after.left + (anchor.clientX - before.left) * scale;
    const clientY = after.top + (anchor.clientY - before.top) * scale;
    this.panViewport({ clientX, clientY }, anchor);
  }

  fitGraph() {
    const graph = this.findGraphAt(this.getDefaultAnchor());
    this.zoomGraph(0);
    this.scrollToGraph(graph);
  }

  /** @param {boolean} isEnlarged */
  setEnlarged(isEnlarged) {
    if (isEnlarged === this.pane.classList.contains("enlarged")) return;
    const graph = this.findGraphAt(this.getDefaultAnchor());
    this.pane.classList.toggle("enlarged", isEnlarged);
    this.enlargeButton.textContent = isEnlarged ? "close" : "enlarge";
    this.viewport.style.removeProperty("--zoom");
    this.scrollToGraph(graph);
  }

  /** @param {SVGSVGElement} graph */
  scrollToGraph(graph) {
    const paddingTop = parseFloat(getComputedStyle(this.viewport).paddingTop);
    this.viewport.scrollBy(0, graph.getBoundingClientRect().top - this.viewport.getBoundingClientRect().top - paddingTop);
  }

  /**
   * The center of the focused item if that is in view, and otherwise of the viewport.
   * @returns {Point}
   */
  getDefaultAnchor() {
    const bounds = this.viewport.getBoundingClientRect();
    const { left, top, width, height } = this.viewport.querySelector(":focus")?.getBoundingClientRect() ?? bounds;
    const [clientX, clientY] = [left + width / 2, top + height / 2];
    const isInView = clientX > bounds.left && clientX < bounds.right && clientY > bounds.top && clientY < bounds.bottom;
    return isInView ? { clientX, clientY } : { clientX: bounds.left + bounds.width / 2, clientY: bounds.top + bounds.height / 2 };
  }

  /**
   * The CFG pane has a graph for each function, one below the other.
   * @param {Point} point
   * @returns {SVGSVGElement}
   */
  findGraphAt({ clientY }) {
    const graphs = [...this.viewport.querySelectorAll("svg")];
    return graphs.findLast((graph) => graph.getBoundingClientRect().top <= clientY) ?? graphs[0];
  }
}

/**
 * @param {TouchList} touches
 * @returns {(Point & {distance: number}) | null} the midpoint and distance of exactly two fingers
 */
function measurePinch(touches) {
  if (touches.length !== 2) return null;
  const [first, second] = [touches[0], touches[1]];
  return {
    clientX: (first.clientX + second.clientX) / 2,
    clientY: (first.clientY + second.clientY) / 2,
    distance: Math.hypot(first.clientX - second.clientX, first.clientY - second.clientY) || 1,
  };
}

for (const viewport of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".graph:has(svg)"))) {
  new GraphViewer(viewport);
}
