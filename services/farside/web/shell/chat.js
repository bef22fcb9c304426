// A chat room, at a table or in an event. The server decides who reads which channel.

import { html, nothing } from "../vendor/lit-html.js";
import { call, stream } from "./api.js";
import { identity, me, signedIn } from "./me.js";
import { anySignal } from "./signals.js";
import { keep, kept } from "./storage.js";
import { isolated } from "./text.js";
import { Action, tag } from "./widgets.js";

const SIDE_CHANNELS = ["spectators", "casters"];

export class Chat {
  #lines = new Map();
  #named;
  #signal;
  #dialog = null;
  #room = null;
  #read = 0;
  #heard = 0;
  #typed = "";
  #fault = "";
  #listening = null;
  #say;
  #moderate;
  #openMenu;

  /** `room` is `{match_id}` or `{event_id}`. */
  constructor(room, redraw, signal) {
    [this.#named, this.#signal] = [room, signal];
    const draft = kept("chat-draft", "sessionStorage");
    if (draft?.key === this.#draftKey) this.#typed = draft.text;
    let starting = true;
    const take = (news) => {
      const known = this.#lines;
      // A stream begins with the whole room. What it leaves out was taken down while we weren't listening.
      if (starting) [this.#lines, starting] = [new Map(), false];
      for (const line of [...news.lines, ...news.changed]) {
        this.#heard += Boolean(this.#room) && !known.has(line.line_id);
        this.#lines.set(line.line_id, line);
      }
      for (const line_id of news.removed) this.#lines.delete(line_id);
      [this.#room, this.#fault] = [news, ""];
      redraw();
    };
    const request = () => ((starting = true), room);
    this.listen = () => {
      this.#listening?.abort();
      this.#listening = new AbortController();
      stream("WatchChat", request, take, { signal: anySignal([signal, this.#listening.signal]) }).catch((error) => {
        this.#fault = error.message;
        redraw();
      });
    };
    this.#say = new Action(async ({ target: form }) => {
      const text = this.#typed;
      if (!me()) await signedIn();
      await call("SendChat", { ...room, text });
      // They may have begun their next line meanwhile.
      if (this.#typed === text) this.#type((form.elements.text.value = ""));
    }, redraw);
    this.#moderate = new Action((order, about) => call("ModerateChat", { ...room, order, ...about }), redraw);
    this.#openMenu = new Action((line) => this.#menu(line), redraw);
    identity.addEventListener("change", this.listen, { signal });
    this.listen();
  }

  get #draftKey() {
    return JSON.stringify([this.#named, me()?.player_id]);
  }

  /** The last unsent line outlasts Back and a reload. */
  #type(text) {
    this.#typed = text;
    keep("chat-draft", { key: this.#draftKey, text }, "sessionStorage");
  }

  #isMuted({ player_id }) {
    return this.#room.muted.some((each) => each.player_id === player_id);
  }

  async #menu({ player, handle, line_id }) {
    // Few ever open it, so a first match doesn't download it.
    const [{ Dialog }, { blockChoices, reportChoice }] = await Promise.all([import("./dialog.js"), import("../players/blocks.js")]);
    const dialog = (this.#dialog ??= new Dialog(this.#signal));
    const order = (words, ...given) => this.#room.moderates && [words, () => (dialog.close(), this.#moderate.run(...given))];
    const { player_id, name } = player;
    dialog.menu(`${isolated(name)} ${handle}`.trim(), [
      reportChoice(dialog, player, { ...this.#named, line_id }),
      ...blockChoices(dialog, player),
      order("Remove the line for everyone", "remove", { line_id }),
      !this.#isMuted(player) && order("Mute for everyone in this chat", "mute", { player_id }),
    ]);
  }

  #line(line) {
    const { player, handle, role, text, channel } = line;
    const options = html`<button class="quiet slim" aria-label="Report, mute or block ${player.name} ${handle}" @click=${() => this.#openMenu.run(line)}>⋯</button>`;
    return html`<li>
      <span>
        <a href="/players/${player.player_id}"><strong><bdi>${player.name}</bdi></strong></a>
        ${handle ? html`<small class="muted">${handle}</small>` : nothing}
        ${tag(role, "strong")} ${tag(SIDE_CHANNELS.includes(channel) && channel)} ${tag(this.#isMuted(player) && "muted")}
        <bdi>${text}</bdi>
      </span>
      ${me() && player.player_id !== me().player_id ? options : nothing}
    </li>`;
  }

  #moderation() {
    const { off, muted } = this.#room;
    const order = (words, ...given) => html`<button class="slim" @click=${() => this.#moderate.run(...given)}>${words}</button>`;
    return html`<details>
        <summary>Moderate${off ? ": chat is off" : ""}</summary>
        <p class="muted small">To remove a line or mute its writer, press the ⋯ beside it.</p>
        <div class="row">
          ${order(`Switch chat ${off ? "on" : "off"}`, off ? "on" : "off")}
          ${muted.map(({ player_id, name }) => order(`Unmute ${isolated(name)} #${player_id.slice(-4)}`, "unmute", { player_id }))}
        </div>
      </details>
      ${this.#moderate.refusal}`;
  }

  #box() {
    const { channel, silenced, audience, open_to_guests } = this.#room;
    if (!channel && !open_to_guests) return html`<p class="muted small">${silenced}</p>`;
    return html`<form class="row tight" @submit=${this.#say.run}>
        <input class="grow" name="text" aria-label="Chat line" maxlength="500" autocomplete="off" required
          placeholder="Say something" .value=${this.#typed} @input=${({ target }) => this.#type(target.value)} />
        <button>Send</button>
      </form>
      <small class="muted">${audience || "Writing makes you a guest. Spectators read it, and the players once the match is over."}</small>
      ${this.#say.refusal}`;
  }

  get unread() {
    return this.#heard - this.#read;
  }

  /** Showing it counts as reading it. */
  panel() {
    this.#read = this.#heard;
    if (this.#fault || !this.#room) return html`<p class="muted small">${this.#fault || "Opening the chat…"}</p>`;
    const lines = [...this.#lines.values()].sort((a, b) => a.sent_ms - b.sent_ms);
    return html`
      <div class="log chat" role="log" aria-label="Chat" tabindex="0">
        <ol>${lines.length ? lines.map((line) => this.#line(line)) : html`<li class="muted">There are no lines to show yet.</li>`}</ol>
      </div>
      ${this.#openMenu.refusal} ${this.#box()} ${this.#room.moderates ? this.#moderation() : nothing}
    `;
  }
}
