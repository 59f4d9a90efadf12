// Replays the run that replay.rs serialized.

const STEP_MILLISECONDS = 280;

/** @typedef {[name: string, value: string, hasChanged: boolean]} NamedValue */
/** @typedef {[start: number, end: number, count: number]} SlotRange */
/** @typedef {{line: number, registers: NamedValue[], slots: [number, NamedValue][], slotRange: SlotRange, output: string}} Frame */

class ReplayPlayer {
  timer = 0;

  /** @param {Element} pane */
  constructor(pane) {
    this.pane = pane;
    /** @type {Frame[]} */
    this.frames = JSON.parse(this.findElement("[data-frames]").dataset.frames ?? "[]");
    this.slider = /** @type {HTMLInputElement} */ (this.findElement("input"));
    this.slider.addEventListener("input", () => this.moveSlider(0));
    this.findElement(".back").addEventListener("click", () => this.moveSlider(-1));
    this.findElement(".forward").addEventListener("click", () => this.moveSlider(1));
    this.findElement(".play").addEventListener("click", () => (this.timer ? this.pausePlayback() : this.startPlayback()));
    this.findElement(".stack").addEventListener("scroll", () => this.showSlotCount());
    new ResizeObserver(() => this.showSlotCount()).observe(this.findElement(".stack"));
    this.renderStep(0);
  }

  /**
   * @param {string} selector
   * @returns {HTMLElement}
   */
  findElement(selector) {
    return /** @type {HTMLElement} */ (this.pane.querySelector(selector));
  }

  /** @param {number} stepCount */
  moveSlider(stepCount) {
    this.pausePlayback();
    this.selectStep(this.slider.valueAsNumber + stepCount);
  }

  startPlayback() {
    const isAtEnd = () => this.slider.valueAsNumber === this.frames.length - 1;
    if (isAtEnd()) this.selectStep(0);
    this.timer = setInterval(
      () => (isAtEnd() ? this.pausePlayback() : this.selectStep(this.slider.valueAsNumber + 1)),
      STEP_MILLISECONDS,
    );
    this.findElement(".play").textContent = "pause";
  }

  pausePlayback() {
    clearInterval(this.timer);
    this.timer = 0;
    this.findElement(".play").textContent = "play";
  }

  /**
   * Renders `step`, and notifies highlight.js of its assembly line.
   * @param {number} step
   */
  selectStep(step) {
    this.renderStep(Math.max(0, Math.min(step, this.frames.length - 1)))?.dispatchEvent(new Event("replaystep", { bubbles: true }));
  }

  /**
   * @param {number} step
   * @returns {Element | null} the assembly line of `step`
   */
  renderStep(step) {
    const [frame, history] = [this.frames[step], this.frames.slice(0, step + 1)];
    const registers = new Map(history.flatMap((earlier) => earlier.registers).map((register) => [register[0], register]));
    renderValues(this.findElement(".registers"), [...registers.values()]);
    this.slider.valueAsNumber = step;
    this.showStack(new Map(history.flatMap((earlier) => earlier.slots)), frame.slotRange);
    this.findElement("output").textContent = `${step + 1} / ${this.frames.length}`;
    const output = this.findElement(".stdout");
    output.textContent = history.map((earlier) => earlier.output).join("");
    output.scrollTop = output.scrollHeight;

    document.querySelector(".line.current")?.classList.remove("current");
    const line = document.querySelector(`.code [data-line="${frame.line}"]`);
    line?.classList.add("current");
    this.findElement(".next").textContent = line?.textContent ?? "this step";
    return line;
  }

  /**
   * Each slot keeps its position from step to step. The list scrolls only if a slot that changed is out of view.
   * @param {Map<number, NamedValue>} slots by index
   * @param {SlotRange} range
   */
  showStack(slots, [start, end]) {
    const list = this.findElement(".stack");
    renderValues(list, Array.from({ length: end - start }, (_, offset) => /** @type {NamedValue} */ (slots.get(start + offset))));
    const changed = list.querySelector(".changed");
    if (changed && !isInView(changed, list)) {
      list.scrollBy(changed.getBoundingClientRect().left - list.getBoundingClientRect().left, 0);
    }
    this.showSlotCount();
  }

  /** Displays which of the stack frame's slots are in view. */
  showSlotCount() {
    const list = this.findElement(".stack");
    const [start, , count] = this.frames[this.slider.valueAsNumber].slotRange;
    const rows = Array.from(list.children);
    const first = start + rows.findIndex((row) => isInView(row, list)) + 1;
    const last = start + rows.findLastIndex((row) => isInView(row, list)) + 1;
    const total = count === 1 ? "1 slot" : `${count} slots`;
    const visibleRange = `${first > 1 ? "‹ " : ""}${first}–${last} of ${total}${last < count ? " ›" : ""}`;
    this.findElement(".slot-count").textContent = last - first + 1 >= count ? total : visibleRange;
  }
}

/**
 * @param {Element} row
 * @param {Element} list which scrolls horizontally
 * @returns {boolean}
 */
function isInView(row, list) {
  const [bounds, viewport] = [row.getBoundingClientRect(), list.getBoundingClientRect()];
  return bounds.left >= viewport.left - 1 && bounds.right <= viewport.right + 1;
}

/**
 * @param {HTMLElement} list
 * @param {NamedValue[]} values
 */
function renderValues(list, values) {
  const rows = values.map(([name, value, hasChanged]) => {
    const row = document.createElement("div");
    row.title = `${name} ${value}`;
    row.dataset.name = name;
    row.classList.toggle("changed", hasChanged);
    row.appendChild(document.createElement("dt")).textContent = name;
    row.appendChild(document.createElement("dd")).textContent = value;
    return row;
  });
  list.replaceChildren(...rows);
}

for (const pane of document.querySelectorAll(".pane.run:has([data-frames])")) new ReplayPlayer(pane);
