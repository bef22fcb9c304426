// Holds frames back for a moment, so that a tap is answered first, and a burst of them is drawn once.

/** The longest that frames wait for a finger to lift, or for a paint. */
export const HELD_MS_MAX = 250;
const DRAWING_MS_MAX = 1_000;
/** After a drawing, frames that aren't urgent wait this long. */
const REST_MS = 250;

/** A timer set in an animation frame runs once that frame has been painted. */
export const afterPaint = (action) => requestAnimationFrame(() => setTimeout(action));

export class Pace {
  #waiting = [];
  #urgent = false;
  /** What the frames wait for, each with the timer that ends the wait. */
  #holds = new Map();
  #draw;

  /** `draw(items)` is given all that were added since its last call. It may give a promise of the drawing's end. */
  constructor(root, draw, signal) {
    this.#draw = draw;
    const on = (type, listener) => root.addEventListener(type, listener, { capture: true, signal });
    on("pointerdown", () => this.#hold("tap", HELD_MS_MAX));
    on("click", () => this.#holdUntilPainted("tap"));
    signal.addEventListener("abort", () => this.#waiting.splice(0));
  }

  add(item, urgent) {
    this.#waiting.push(item);
    this.#urgent ||= urgent;
    // A hidden tab's timers are slow, and its title must still say whose move it is.
    if (this.#isFree || document.hidden) this.flush();
  }

  flush() {
    if (!this.#waiting.length) return;
    this.#urgent = false;
    this.#hold("paint", DRAWING_MS_MAX);
    Promise.resolve(this.#draw(this.#waiting.splice(0))).then(() => {
      this.#holdUntilPainted("paint");
      this.#hold("rest", REST_MS);
    });
  }

  get #isFree() {
    return [...this.#holds.keys()].every((name) => name === "rest" && this.#urgent);
  }

  #hold(name, ms) {
    clearTimeout(this.#holds.get(name));
    const timer = setTimeout(() => this.#release(name), ms);
    this.#holds.set(name, timer);
    return timer;
  }

  #holdUntilPainted(name) {
    const timer = this.#hold(name, HELD_MS_MAX);
    afterPaint(() => this.#holds.get(name) === timer && this.#release(name));
  }

  #release(name) {
    clearTimeout(this.#holds.get(name));
    this.#holds.delete(name);
    // Just after a tap, the next is furthest off. This also stops quick taps from keeping frames out.
    if (name === "tap" || this.#isFree) this.flush();
  }
}
