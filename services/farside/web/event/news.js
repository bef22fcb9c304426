// What an entrant hears from their event while they are at a table: the time cap or the bell, and the call to the next.

import { isFirstCallTo } from "../match/memory.js";
import { call, stream } from "../shell/api.js";
import { go } from "../shell/router.js";
import { Action, everySecond, ordinal } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { isOnStreak, pauseButton, untilBell } from "./arena.js";
import { due, pointsInWords } from "./words.js";

// Long enough to read the result.
const LINGER_MS = 6_000;
// In an arena, the next match has begun by then.
const ARENA_LINGER_MS = 3_000;
const JUST_FINISHED_MS = 60_000;

export class EventNews {
  /** The round and table, once they are known. */
  where = null;
  #place = null;
  #match;
  #pause;
  #wasInArena = false;

  constructor(match, redraw, signal) {
    this.#match = match;
    isFirstCallTo(match.match_id);
    let timer = 0;
    const take = (place) => {
      this.#place = place;
      if (this.#isHere) this.where = place.may_pause ? place.table.round_name : `Table ${place.table.table} · ${place.table.round_name}`;
      this.#wasInArena ||= place.may_pause;
      clearTimeout(timer);
      // Whoever came to look at an old match is left in peace.
      const isRecent = match.status !== "finished" || (place.may_pause && Date.now() - match.finished_ms < JUST_FINISHED_MS);
      if (this.#calledAway && isRecent) timer = setTimeout(() => go(this.#next), place.may_pause ? ARENA_LINGER_MS : LINGER_MS);
      redraw();
    };
    this.#pause = new Action((name) => call(name, { event_id: match.event_id }).then(take), redraw);
    signal.addEventListener("abort", () => clearTimeout(timer));
    everySecond(() => this.#place?.bell_ms || (this.#isHere && this.#place.deadline_ms), redraw, signal);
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

  /** `isOver` is whether this match is. */
  arena(isOver) {
    const place = this.#place;
    if (!this.#wasInArena) return nothing;
    const { may_pause, bell_ms, entrant, rank, points, standing, action, advice } = place;
    if (!may_pause) return html`<p class="notice" role="status">${isOver || this.#isHere ? advice : `${advice} This match no longer counts.`}</p>`;
    const parts = [
      bell_ms && untilBell(bell_ms),
      entrant.paused && !isOver ? "No match after this" : rank && `${ordinal(rank)}, ${pointsInWords(points)}${isOnStreak(standing) ? ", ×2" : ""}`,
    ].filter(Boolean);
    return html`${isOver && action === "wait" ? html`<p class="notice" role="status">${advice}</p>` : nothing}
      <div class="row tight small arena-line">
        <span class="grow">${parts.map((part, at) => [at ? " · " : "", part])}</span>${pauseButton(place, this.#pause, "slim")}
      </div>
      ${this.#pause.refusal}`;
  }

  get timeCap() {
    const { deadline_ms, warned } = this.#place ?? {};
    if (!this.#isHere || !deadline_ms) return nothing;
    return html`<p class=${warned ? "notice" : "muted small"}>${warned ? "Time is nearly up. " : ""}The match is ranked as it stands at ${due(deadline_ms)}</p>`;
  }
}
