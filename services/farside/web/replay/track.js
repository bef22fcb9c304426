// One viewer's frames of a match, held in the page so that any step is at hand.

import { call } from "../shell/api.js";

// Few enough that reading a page in the background never holds up a step.
const PAGE_FRAMES = 125;

export class Track {
  /** The last step that this track is sure of. */
  reach = 0;
  #frames = [];
  #log = [];
  #fetching = Promise.resolve();
  #request;
  #signal;

  /** `viewer` is a seat's number as text, "public" or "everything". */
  constructor(match_id, viewer, signal) {
    [this.#request, this.#signal] = [{ match_id, viewer, limit: PAGE_FRAMES }, signal];
  }

  /** Fetches as far as the server allows, or just one page, unless it already reaches `step`. */
  fetch(step, { onePage = false } = {}) {
    const run = async () => {
      for (let from = this.reach, more = this.reach < step; more; more = from > 0 && !onePage) {
        const page = await call("Replay", { ...this.#request, step: from }, { signal: this.#signal });
        for (const { step, frame } of page.frames.filter((each) => each.step > this.reach)) {
          this.#frames.push({ step, frame, lines: this.#log.push(...frame.log) });
        }
        from = page.next_step;
        this.reach = from ? from - 1 : page.steps;
      }
    };
    return (this.#fetching = this.#fetching.then(run));
  }

  /** The viewer's frame and log at a step, and whether that step told them anything. Null if it isn't here yet. */
  at(step) {
    const found = step <= this.reach && this.#frames.findLast((each) => each.step <= step);
    return found ? { frame: found.frame, log: this.#log.slice(0, found.lines), told: found.step === step } : null;
  }
}
