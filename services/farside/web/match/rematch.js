// The rematch button, which also tells a player that another has asked for one.

import { botPace } from "../setup/ways.js";
import { call, poll } from "../shell/api.js";
import { go } from "../shell/router.js";
import { Action } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { namesOf } from "./open.js";

const ASK_EVERY_MS = 1_500;
const isPerson = ({ player_id }) => player_id !== "open" && !player_id.startsWith("bot:");

export class Rematch {
  #rematch = null;
  #agree;
  #match;
  #redraw;

  constructor(match, game, redraw) {
    [this.#match, this.#redraw] = [match, redraw];
    this.#agree = new Action(async () => {
      const rematch = await call("Rematch", { match_id: match.match_id, bot_pace_ms: botPace(game) });
      go(`/matches/${rematch.match_id}`);
    }, redraw);
  }

  /** Call it once the match is over. */
  async listen(signal) {
    if (this.#match.players.filter(isPerson).length < 2) return;
    const ask = async () => {
      this.#rematch = (await call("GetRematch", { match_id: this.#match.match_id }, { signal })).rematch;
      this.#redraw();
      return Boolean(this.#rematch) && this.#rematch.seat !== null;
    };
    await poll(ask, ASK_EVERY_MS, signal);
  }

  get offered() {
    return this.#rematch?.seat === null;
  }

  get notice() {
    const offer = () => html`<p class="notice" role="status"><bdi>${namesOf(this.#rematch.players.filter(isPerson))}</bdi> would like a rematch.</p>`;
    return [this.offered ? offer() : nothing, this.#agree.refusal];
  }

  get button() {
    const words = this.offered ? "Accept the rematch" : this.#rematch ? "Go to the rematch" : "Rematch";
    return html`<button class="primary" ?disabled=${this.#agree.busy} @click=${this.#agree.run}>${words}</button>`;
  }
}
