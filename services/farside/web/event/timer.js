// A round's timer. It counts by the server's clock, so that every screen in the room shows the same second.

import { call } from "../shell/api.js";
import { clockTime } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

const DAY_MS = 86_400_000;
const SAMPLES = 3;
const TRUSTED_MS = 300_000;

let aheadMs = null;
let asking = null;
let askedAt = 0;

/** The quickest answer has the least doubt about when it was given. */
async function measure() {
  const samples = [];
  while (samples.length < SAMPLES) {
    const sent = Date.now();
    const { now_ms } = await call("GetTime");
    samples.push({ took: Date.now() - sent, ahead: now_ms - (sent + Date.now()) / 2 });
  }
  aheadMs = samples.sort((a, b) => a.took - b.took)[0].ahead;
}

function askTheTime() {
  if (!asking || Math.abs(Date.now() - askedAt) > TRUSTED_MS) {
    askedAt = Date.now();
    asking = measure().catch(() => (aheadMs ??= 0));
  }
  return asking;
}

class RoundTimer extends HTMLElement {
  #round;
  #timeout;

  set round(round) {
    this.#round = round;
    if (this.isConnected) this.#draw();
  }

  connectedCallback() {
    this.#draw();
    askTheTime().then(this.#draw);
  }

  disconnectedCallback() {
    clearTimeout(this.#timeout);
  }

  #draw = () => {
    clearTimeout(this.#timeout);
    const { timer, terms } = this.#round;
    if (!this.isConnected || (timer.ends_ms && aheadMs === null)) return;
    const left = timer.ends_ms ? timer.ends_ms - Date.now() - aheadMs : timer.left_ms;
    const phase = left <= 0 ? "over" : left <= terms.warning_s * 1000 ? "near" : "";
    const words = { ready: "Not started", paused: "Paused" }[timer.status] ?? (left > 0 ? "Time left" : "Overtime");
    const digits = left > 0 ? clockTime(left) : `+${clockTime(Math.floor(-left / 1000) * 1000)}`;
    const part = (name, textContent) => Object.assign(document.createElement(name), { textContent });
    this.replaceChildren(part("small", words), " ", part("strong", digits));
    Object.assign(this.dataset, { phase, status: timer.status });
    if (!timer.ends_ms) return;
    askTheTime();
    this.#timeout = setTimeout(this.#draw, (((left % 1000) + 1000) % 1000) + 1);
  };
}
customElements.define("round-timer", RoundTimer);

/** A fixture that lasts for days is better told by its date. */
export const hasTimer = (round) =>
  Boolean(round?.timer) && !(round.timer.ends_ms && round.terms.time_cap_s * 1000 >= DAY_MS);

export const roundTimer = (round) =>
  hasTimer(round) ? html`<round-timer role="timer" .round=${round}></round-timer>` : nothing;
