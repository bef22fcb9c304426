// A real-time match waits for the players who have the site open, until each says that they are ready.

import { call } from "../shell/api.js";
import { Action, clockTime } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { listed } from "./panels.js";

const TICK_MS = 250;

export class ReadyPrompt {
  #now;
  #ready;

  /** `now()` gives the match and its latest frame. */
  constructor(now, redraw, signal) {
    this.#now = now;
    this.#ready = new Action(() => call("Ready", { match_id: now().match.match_id }), redraw);
    const timer = setInterval(() => now().frame?.ready_check?.running && redraw(), TICK_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  get refusal() {
    return this.#ready.refusal;
  }

  /** The prompt's row, or null once the match has begun. */
  get prompt() {
    const { match, frame } = this.#now();
    const check = frame.ready_check;
    if (!check) return null;
    const asked = check.seats.includes(frame.seat);
    const others = check.seats.filter((seat) => seat !== frame.seat);
    const left = Math.max(0, check.left_ms - (performance.now() - frame.heard));
    return html`<div class="table-asked">
        <span role="status">
          ${asked ? html`<b>Are you ready?</b>` : nothing}
          ${others.length ? html`${asked ? "Also waiting" : "Waiting"} for ${listed(match, others)}.` : nothing}
        </span>
        ${check.running ? html`<span role="timer">Begins in ${clockTime(left)} at the latest.</span>` : "Paused by the director."}
      </div>
      ${asked ? html`<button class="primary" data-autofocus @click=${this.#ready.run}>Ready</button>` : nothing}`;
  }
}
