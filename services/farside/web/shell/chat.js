// A chat room, at a table or in an event. The server decides who reads which channel.

import { html, nothing } from "../vendor/lit-html.js";
import { call, requestId, stream } from "./api.js";
import { identity, me, signedIn } from "./me.js";
import { anySignal } from "./signals.js";
import { Action, refusal } from "./widgets.js";

const LINES_MAX = 300;
const AUDIENCES = {
  spectators: "The players can't read this until the match is over.",
  casters: "Only casters can read this until the match is over.",
};

export class Chat {
  #lines = new Map();
  #room = null;
  #read = 0;
  #heard = 0;
  #typed = "";
  #fault = "";
  #listening = null;
  #say;
  #moderate;
  /** Set it for a director or an admin, who may then mute and switch off. */
  moderator = false;

  /** `room` is `{match_id}` or `{event_id}`. */
  constructor(room, redraw, signal) {
    const take = (news) => {
      for (const line of news.lines) {
        this.#heard += Boolean(this.#room) && !this.#lines.has(line.line_id);
        this.#lines.set(line.line_id, line);
      }
      for (const old of [...this.#lines.keys()].slice(0, -LINES_MAX)) this.#lines.delete(old);
      this.#room = news;
      redraw();
    };
    this.listen = () => {
      this.#listening?.abort();
      this.#listening = new AbortController();
      stream("WatchChat", room, take, { signal: anySignal([signal, this.#listening.signal]) }).catch((error) => {
        this.#fault = error.message;
        redraw();
      });
    };
    this.#say = new Action(async ({ target: form }) => {
      const text = this.#typed;
      if (!me()) await signedIn();
      await call("SendChat", { ...room, text, request_id: requestId() });
      // They may have begun their next line meanwhile.
      if (this.#typed === text) form.elements.text.value = this.#typed = "";
    }, redraw);
    this.#moderate = new Action((order, player_id) => call("ModerateChat", { ...room, order, player_id }), redraw);
    identity.addEventListener("change", this.listen, { signal });
    this.listen();
  }

  #moderation() {
    const { off, muted = [] } = this.#room ?? {};
    const order = (words, ...given) => html`<button class="slim" @click=${() => this.#moderate.run(...given)}>${words}</button>`;
    const speakers = new Map([...this.#lines.values()].map(({ player }) => [player.player_id, player.name]));
    for (const player_id of [me().player_id, ...muted.map((each) => each.player_id)]) speakers.delete(player_id);
    return html`<details>
      <summary>Moderate</summary>
      <div class="row">
        ${order(`Switch chat ${off ? "on" : "off"}`, off ? "on" : "off")}
        ${[...speakers].map(([player_id, name]) => order(`Mute ${name}`, "mute", player_id))}
        ${muted.map(({ player_id, name }) => order(`Unmute ${name}`, "unmute", player_id))}
      </div>
      ${this.#moderate.refusal}
    </details>`;
  }

  get unread() {
    return this.#heard - this.#read;
  }

  /** Showing it counts as reading it. */
  panel() {
    this.#read = this.#heard;
    const lines = [...this.#lines.values()].sort((a, b) => a.sent_ms - b.sent_ms);
    const { channel, silenced, off } = this.#room ?? {};
    const line = ({ player, text, channel }) => html`<li>
      <strong><bdi>${player.name}</bdi></strong> ${channel in AUDIENCES ? html`<span class="tag">${channel}</span>` : nothing}
      <bdi>${text}</bdi>
    </li>`;
    const form = () => html`<form class="row tight" @submit=${this.#say.run}>
      <input class="grow" name="text" aria-label="Chat line" maxlength="500" autocomplete="off" required
        placeholder="Say something" .value=${this.#typed} @input=${({ target }) => (this.#typed = target.value)} />
      <button>Send</button>
    </form>`;
    return html`
      <div class="log chat" role="log" aria-label="Chat" tabindex="0">
        <ol>${lines.length ? lines.map(line) : html`<li class="muted">Nobody has said anything yet.</li>`}</ol>
      </div>
      ${off || (silenced && me()) ? html`<p class="muted small">${silenced || "Chat is switched off."}</p>` : form()}
      ${channel in AUDIENCES ? html`<small class="muted">${AUDIENCES[channel]}</small>` : nothing}
      ${this.#say.refusal} ${refusal(this.#fault)} ${this.moderator ? this.#moderation() : nothing}
    `;
  }
}
