// Runs one board: keeps its draft, turns pointing into moves, and asks for a confirmation on touch.

import { refusal } from "../shell/widgets.js";
import { html, nothing, render } from "../vendor/lit-html.js";
import { neighbour } from "./keyboard.js";
import { loadGeneric } from "./load.js";
import { offered, same } from "./offers.js";
import { targets } from "./targets.js";

export const NOT_YET = html`<p class="empty">This match is shown with a delay. Its start will appear here by itself.</p>`;

export class BoardHost {
  /** Put this in the page. */
  element = document.createElement("div");
  #board;
  #game;
  #send;
  #match;
  #frame;
  #viewer;
  #drafts = [];
  #look = {};
  #typed = {};
  #pointed = null;
  #pending = null;
  #sent = null;
  #refusal = "";
  #touching = false;

  /** `send(move, number)` plays a move. Without it, the board is only looked at. */
  constructor(game, board, send = null) {
    [this.#game, this.#board, this.#send] = [game, board, send];
    this.element.className = "board-host";
    const on = (type, listener) => this.element.addEventListener(type, listener);
    on("pointerdown", (event) => (this.#touching = event.pointerType === "touch"));
    on("click", (event) => this.#activate(event.target));
    on("keydown", (event) => this.#key(event));
    on("pointerover", (event) => event.pointerType === "touch" || this.#point(event.target));
    on("pointerleave", () => this.#point(this.element));
    on("focusin", (event) => this.#touching || this.#point(event.target));
    on("input", ({ target }) => {
      if (!target.dataset.typing) return;
      this.#typed = { ...this.#typed, [target.dataset.typing]: target.value };
      this.#draw();
    });
  }

  /** `viewer` is "seat", "public" or "everything". */
  show(match, frame, viewer = frame.seat === null ? "public" : "seat") {
    const before = this.#frame;
    [this.#match, this.#frame, this.#viewer] = [match, frame, viewer];
    if (frame.move_number !== before?.move_number || frame.seat !== before.seat || !frame.offers.length) {
      this.#drafts = this.#sent?.then && frame.offers.length ? [this.#sent.then] : [];
      this.#pending = this.#pointed = this.#sent = null;
    }
    if (this.#pending && !offered(frame.offers, this.#pending.value)) this.#pending = null;
    this.#draw();
  }

  #targetAt(element) {
    return targets.get(element.closest("[data-target]")) ?? null;
  }

  #point(element) {
    const target = this.#targetAt(element);
    const pointed = target?.kind === "look" ? null : target;
    if (same(pointed, this.#pointed)) return;
    this.#pointed = pointed;
    this.#draw();
  }

  #key(event) {
    this.#touching = false;
    const { key, target } = event;
    if (key === "Escape") return this.#back();
    if (target.matches("input, textarea, select")) return;
    if ((key === "Enter" || key === " ") && target.matches("[data-target]:not(button)")) {
      event.preventDefault();
      if (!event.repeat) this.#activate(target);
    } else if (this.#send) {
      const next = neighbour(this.element, target, key);
      if (next) event.preventDefault();
      next?.focus();
    }
  }

  #activate(element) {
    const target = this.#targetAt(element);
    if (!target || (this.#sent && target.kind !== "look")) return;
    this.#refusal = "";
    if (target.kind === "play") {
      const asks = target.confirm ?? (this.#touching && !this.#board.oneTap);
      if (!asks || same(this.#pending?.value, target.value)) return this.#play(target);
      this.#pending = target;
    } else {
      if (target.kind === "look") this.#look = { ...this.#look, ...target.value };
      else if (Object.keys(target.value).length) this.#drafts.push(target.value);
      else this.#drafts = [];
      this.#pending = this.#pointed = null;
    }
    this.#draw();
  }

  #back() {
    if (this.#pending) this.#pending = null;
    else this.#drafts.pop();
    this.#draw();
  }

  async #play(target) {
    [this.#sent, this.#pending] = [target, null];
    this.#draw();
    try {
      await this.#send(target.value, this.#frame.move_number);
      this.#typed = {};
    } catch (error) {
      this.#refusal = error.message;
      if (this.#sent === target) this.#sent = null;
    }
    this.#draw();
  }

  #table() {
    const [match, frame] = [this.#match, this.#frame];
    const shown = this.#sent ?? this.#pending ?? this.#pointed;
    return {
      view: frame.view,
      offers: this.#send ? frame.offers : [],
      draft: this.#drafts.at(-1) ?? {},
      preview: shown?.kind === "play" ? shown.value : null,
      settings: this.#look,
      typed: this.#typed,
      seat: frame.seat,
      allSeeing: this.#viewer === "everything",
      players: match.players,
      options: match.options,
      rulesVersion: match.rules_version,
      events: frame.events,
      log: frame.log,
      waitingFor: frame.waiting_for,
      resigned: frame.resigned,
      timers: frame.timers,
      result: frame.result,
    };
  }

  #bar() {
    const pending = this.#pending;
    const asking = pending || this.#drafts.length;
    const words = (pending ?? this.#pointed)?.label;
    if (!this.#send) return nothing;
    return html`<div class="move-bar ${asking || this.#refusal ? "asking" : ""}">
      ${refusal(this.#refusal)}
      <span class="grow">${words ?? (asking ? "Your move is half made." : "")}</span>
      ${asking ? html`<button @click=${() => this.#back()}>${pending ? "Cancel" : "Back"}</button>` : nothing}
      ${pending ? html`<button class="primary" @click=${() => this.#play(pending)}>Confirm</button>` : nothing}
    </div>`;
  }

  #draw() {
    if (!this.#frame) return;
    // A delay keeps even the deal back, and a board need not know how to draw a blank table.
    if (this.#frame.frame === 0) return render(NOT_YET, this.element);
    const { default: board, fault } = this.#board;
    const focused = this.element.contains(document.activeElement);
    try {
      render(
        html`${refusal(fault && `This game's own board failed, so here is a plain one. ${fault}`)}
          <div class="board" tabindex="-1" data-game=${this.#game.id} data-frame=${this.#frame.frame}
            aria-busy=${Boolean(this.#sent)}>${board(this.#table())}</div>
          ${this.#bar()}`,
        this.element,
      );
    } catch (error) {
      console.error(error);
      if (!fault) this.#fallBack(error);
      return;
    }
    const chosen = (this.#sent ?? this.#pending)?.value;
    for (const element of this.element.querySelectorAll("[data-target=play], [data-chosen]")) {
      element.toggleAttribute("data-chosen", Boolean(chosen) && same(targets.get(element)?.value, chosen));
    }
    if (focused && (!this.element.contains(document.activeElement) || document.activeElement.disabled)) {
      this.element.querySelector(".board").focus({ preventScroll: true });
    }
  }

  async #fallBack(fault) {
    this.#board = { ...(await loadGeneric()), fault };
    this.#drafts = [];
    this.#draw();
  }
}
