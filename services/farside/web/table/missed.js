// Stands between a match's frames and its table, so that whoever comes back can step through what they missed.

import { call } from "../shell/api.js";
import { keep, kept } from "../shell/storage.js";
import { Action, counted } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { iconButton } from "./icons.js";

const MISSED_MAX = 60;
// The offer lapses once this many more frames have been seen as they came.
const OFFERED_FOR_FRAMES = 12;
const MATCHES_NOTED_MAX = 50;

export class Missed {
  #id;
  #show;
  #redraw;
  #live = null;
  #seen;
  /** The last frame seen before the gap, or null if there is none. */
  #since = null;
  #backAt = 0;
  #past = [];
  #at = 0;
  #fetch;

  /** `show(frame, log)` puts a frame on the table. */
  constructor(match_id, show, redraw, signal) {
    [this.#id, this.#show, this.#redraw] = [match_id, show, redraw];
    this.#seen = new Map(kept("frames-seen")).get(match_id);
    this.#fetch = new Action(() => this.#begin(signal), redraw);
    document.addEventListener("visibilitychange", () => this.#live && redraw(this.#note()), { signal });
  }

  take(frame, log) {
    if (frame.move_number !== (this.#live?.frame ?? frame).move_number && frame.frame === this.#seen + 1)
      this.#since = null;
    this.#live = { frame, log };
    this.#note();
    if (!this.#past.length) this.#show(frame, log);
  }

  #note() {
    const { frame } = this.#live.frame;
    if (document.hidden || frame === this.#seen) return;
    if (this.#seen && frame > this.#seen + 1) [this.#since, this.#backAt] = [this.#since ?? this.#seen, frame];
    else if (frame > this.#backAt + OFFERED_FOR_FRAMES) this.#since = null;
    this.#seen = frame;
    const others = (kept("frames-seen") ?? []).filter(([id]) => id !== this.#id);
    keep("frames-seen", [[this.#id, frame], ...others].slice(0, MATCHES_NOTED_MAX));
  }

  async #begin(signal) {
    const [last, log] = [this.#live.frame.frame, [...this.#live.log]];
    const after_frame = Math.max(this.#since, last - MISSED_MAX) - 1;
    const { frames } = await call(
      "ListFrames",
      { match_id: this.#id, after_frame, limit: last - after_frame },
      { signal },
    );
    const still = (clock) => ({ ...clock, running: false });
    let lines = log.length - frames.flatMap((frame) => frame.log).length;
    this.#past = frames.map((frame) => {
      lines += frame.log.length;
      return [{ ...frame, offers: [], clocks: frame.clocks.map(still) }, log.slice(0, lines)];
    });
    // The frame that they last saw comes first, so that pieces glide from it.
    this.#go(0);
    this.#go(1);
  }

  #go(at) {
    this.#at = at;
    if (at >= this.#past.length) [this.#past, this.#since] = [[], null];
    this.#show(...(this.#past[at] ?? [this.#live.frame, this.#live.log]));
    this.#redraw();
  }

  /** The button that starts the stepping, while there is something to step through. */
  get offer() {
    if (this.#since === null || this.#past.length) return null;
    const count = Math.min(MISSED_MAX, this.#live.frame.frame - this.#since);
    return html`<button class="missed" aria-label="See the ${counted(count, "step")} that you missed"
      ?disabled=${this.#fetch.busy} @click=${this.#fetch.run}>${count} missed</button>`;
  }

  get refusal() {
    return this.#since === null ? nothing : this.#fetch.refusal;
  }

  /** What takes the prompt's place while they step, or null. */
  get prompt() {
    if (!this.#past.length) return null;
    const [at, steps] = [this.#at, this.#past.length - 1];
    return html`<div class="table-asked"><b>What you missed:</b> step ${at} of ${steps}. The match goes on meanwhile.</div>
      ${iconButton("back", "Step back", () => this.#go(at - 1), { disabled: at < 2 })}
      <button class="primary" data-autofocus @click=${() => this.#go(at + 1)}>${at < steps ? "Next" : "Done"}</button>
      ${iconButton("close", "Back to the match", () => this.#go(Infinity))}`;
  }
}
