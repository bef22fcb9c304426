// Runs the steps of a drawing: all at once, or in short tasks between which a tap can be answered.

import { afterPaint, HELD_MS_MAX } from "./pace.js";

/** No step starts in a task that has run this long. */
const TASK_MS = 6;

export class Steps {
  #steps;
  #owed = new Set();
  #running = false;
  /** Counts the waits, so that only the newest goes on. */
  #wait = 0;
  #pressedAt = -Infinity;
  #awaitsPaint = false;
  #done = [];

  /** `steps` has a function for each name, in the order in which they run. */
  constructor(root, steps) {
    this.#steps = steps;
    const on = (type, listener) => root.addEventListener(type, listener, true);
    on("pointerdown", () => {
      this.#pressedAt = performance.now();
    });
    on("click", () => {
      this.#pressedAt = -Infinity;
      if (this.#owed.size) this.afterPaint();
    });
  }

  get underWay() {
    return this.#running || this.#owed.size > 0;
  }

  owe(...names) {
    for (const name of names) this.#owed.add(name);
  }

  /** Settles once nothing is owed. */
  get done() {
    return this.underWay ? new Promise((resolve) => this.#done.push(resolve)) : null;
  }

  finish() {
    this.#run(Infinity);
  }

  /** What is on the page now is painted before any step runs. */
  afterPaint() {
    const wait = ++this.#wait;
    this.#awaitsPaint = true;
    afterPaint(() => {
      if (wait !== this.#wait) return;
      this.#awaitsPaint = false;
      this.#goOn();
    });
  }

  soon(ms = 0) {
    if (this.#awaitsPaint) return;
    const wait = ++this.#wait;
    setTimeout(() => wait === this.#wait && this.#goOn(), ms);
  }

  /** While a finger is down, its lift is about to need an answer. */
  #goOn() {
    const heldMs = this.#pressedAt + HELD_MS_MAX - performance.now();
    if (heldMs <= 0) this.#run(performance.now() + TASK_MS);
    if (this.#owed.size) this.soon(Math.max(0, heldMs));
  }

  #run(untilMs) {
    if (this.#running) return;
    this.#running = true;
    try {
      while (this.#owed.size && performance.now() < untilMs) {
        const name = Object.keys(this.#steps).find((each) => this.#owed.has(each));
        this.#owed.delete(name);
        this.#steps[name]();
      }
    } finally {
      this.#running = false;
      if (!this.#owed.size) for (const resolve of this.#done.splice(0)) resolve();
    }
  }
}
