// What an entrant hears from their event while they are at a table: the time cap, and the call to the next.

import { isFirstCallTo } from "../match/memory.js";
import { stream } from "../shell/api.js";
import { go } from "../shell/router.js";
import { everySecond } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { due } from "./words.js";

// Long enough to read the result.
const LINGER_MS = 6_000;

export class EventNews {
  /** The round and table, once they are known. */
  where = null;
  #place = null;
  #match;

  constructor(match, redraw, signal) {
    this.#match = match;
    isFirstCallTo(match.match_id);
    let timer = 0;
    const take = (place) => {
      this.#place = place;
      if (this.#isHere) this.where = `Table ${place.table.table} · ${place.table.round_name}`;
      clearTimeout(timer);
      // Whoever came to look at an old match is left in peace.
      if (this.#calledAway && match.status !== "finished") timer = setTimeout(() => go(this.#next), LINGER_MS);
      redraw();
    };
    signal.addEventListener("abort", () => clearTimeout(timer));
    everySecond(() => this.#isHere && this.#place.deadline_ms, redraw, signal);
    // A substitute may have their place by now. The match is shown all the same.
    stream("WatchPlace", { event_id: match.event_id }, take, { signal }).catch(() => {});
  }

  get #isHere() {
    return this.#place?.match_id === this.#match.match_id;
  }

  get #calledAway() {
    return !this.#isHere && ["play", "take_seat"].includes(this.#place?.action);
  }

  get #next() {
    return this.#place.match_id ? `/matches/${this.#place.match_id}` : `/events/${this.#match.event_id}`;
  }

  get call() {
    return this.#calledAway ? html`<p class="notice" role="status">${this.#place.advice} <a href=${this.#next}>Go there now</a></p>` : nothing;
  }

  get timeCap() {
    const { deadline_ms, warned } = this.#place ?? {};
    if (!this.#isHere || !deadline_ms) return nothing;
    return html`<p class=${warned ? "notice" : "muted small"}>${warned ? "Time is nearly up. " : ""}The match is ranked as it stands at ${due(deadline_ms)}</p>`;
  }
}
