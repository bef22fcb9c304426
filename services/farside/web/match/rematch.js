// The rematch button, with its terms, and news of what the other players have offered or declined.

import { botPace } from "../setup/ways.js";
import { call, poll } from "../shell/api.js";
import { me } from "../shell/me.js";
import { go } from "../shell/router.js";
import { Action } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { namesOf } from "./open.js";

const ASK_EVERY_MS = 1_500;
const isPerson = ({ player_id }) => player_id !== "open" && !player_id.startsWith("bot:");

/** With a `rematch_id`, it accepts that offer and makes no other. */
export async function askForRematch(match_id, game, rematch_id = "") {
  const rematch = await call("Rematch", { match_id, rematch_id, bot_pace_ms: botPace(game) });
  go(`/matches/${rematch.match_id}`);
}

export const kindOf = (offer) => (offer.rematch_of ? "rematch" : offer.challenge ? "challenge" : offer.open_table ? "open table" : "invitation");

/** What became of an offer. Whoever ended it is "You". */
export function cancelledWords(match) {
  const { cause, by, message } = match.cancellation;
  const did = by && by.player_id === me()?.player_id && { withdrawn: "withdrew", declined: "declined" }[cause];
  if (did === "withdrew" && match.open_table) return "You closed the table.";
  return did ? `You ${did} the ${kindOf(match)}.` : message;
}

export class Rematch {
  #rematch = null;
  #cancelled = null;
  #agree;
  #decline;
  #match;
  #redraw;

  constructor(match, game, redraw) {
    [this.#match, this.#redraw] = [match, redraw];
    this.#agree = new Action(() => askForRematch(match.match_id, game, this.#rematch?.match_id), redraw);
    this.#decline = new Action(async () => {
      this.#cancelled = await call("CancelMatch", { match_id: this.#rematch.match_id });
      this.#rematch = null;
    }, redraw);
  }

  /** Call it once the match is over. */
  async listen(signal) {
    if (this.#match.players.filter(isPerson).length < 2) return;
    const ask = async () => {
      const answer = await call("GetRematch", { match_id: this.#match.match_id }, { signal });
      [this.#rematch, this.#cancelled] = [answer.rematch, answer.cancelled];
      this.#redraw();
      return Boolean(this.#rematch) && this.#rematch.status !== "waiting";
    };
    await poll(ask, ASK_EVERY_MS, signal);
  }

  get offered() {
    return this.#rematch?.seat === null;
  }

  get notice() {
    const { seat, event_id, players, cooperative } = this.#match;
    if (seat === null || event_id) return nothing;
    const seats = players.length > 2 ? "the seats move round by one" : "you swap seats";
    const offer = () => html`<p class="notice row spread" role="status">
      <span class="offer"><bdi>${namesOf(this.#rematch.players.filter(isPerson))}</bdi> would like a rematch.</span>
      <button class="primary" aria-label="Accept the rematch" ?disabled=${this.#agree.busy} @click=${this.#agree.run}>Accept</button>
      <button ?disabled=${this.#decline.busy} @click=${this.#decline.run}>Decline</button>
    </p>`;
    const ended = () => html`<p class="notice" role="status"><bdi>${cancelledWords(this.#cancelled)}</bdi></p>`;
    return html`${this.offered ? offer() : this.#cancelled ? ended() : nothing} ${this.#agree.refusal} ${this.#decline.refusal}
      <p class="muted small">A rematch is unrated, with the same clock and options${players.length > 1 && !cooperative ? `, and ${seats}` : ""}.</p>`;
  }

  get button() {
    if (this.offered) return nothing;
    const words = this.#rematch ? "Go to the rematch" : "Rematch";
    return html`<button class="primary" ?disabled=${this.#agree.busy} @click=${this.#agree.run}>${words}</button>`;
  }
}
