// A happening that gets a moment on the board: a ring around its piece, and a card that gives the reason.

import { pieceIn, restingBox } from "../board/motion.js";
import { who } from "../board/seats.js";
import { html, nothing } from "../vendor/lit-html.js";
import { afterPaint } from "./pace.js";

const SHOWN_MS = 3_200;
const HURRIED_MS = 1_700;
const OVERTAKEN_MS = 900;
const WAITING_MAX = 3;

/** A moment for each seat that has just left a match that goes on. The next turn's news would hide it. */
export const leavings = (match, { resigned, remarks, result }, before) =>
  resigned
    .filter((seat) => !result && !before.resigned.includes(seat))
    .map((seat) => ({ title: html`${who(match, seat)}: ${remarks[seat]}`, why: "The others play on.", tone: "bad" }));

export class Moments {
  #waiting = [];
  #shown = null;
  #timer = 0;
  #root;
  #map;
  #redraw;

  constructor(root, map, redraw) {
    [this.#root, this.#map, this.#redraw] = [root, map, redraw];
    // Whoever plays on has seen it, and wants the board back. Their tap is answered first.
    const dismiss = ({ target }) => {
      const shown = this.#shown;
      if (shown && target.closest(".board, .table-dock")) afterPaint(() => this.#shown === shown && this.#next());
    };
    root.addEventListener("click", dismiss, true);
  }

  /**
   * Each is `{title, why, at, tone}`. They overtake those of earlier frames, so that the cards keep up with the board.
   * If they `follow` the last frame, a glimpse is left of the one on show, and of the last that is good or bad news.
   */
  add(moments, follow) {
    if (follow && !moments.length) return;
    const kept = follow && this.#waiting.findLast(({ tone }) => tone);
    this.#waiting = [...(kept ? [{ ...kept, ms: OVERTAKEN_MS }] : []), ...moments].slice(-WAITING_MAX);
    if (follow && this.#shown) this.#endIn(this.#shown.since + OVERTAKEN_MS - performance.now());
    else if (this.#shown || moments.length) this.#next();
  }

  #endIn(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#next(), ms);
  }

  #next() {
    clearTimeout(this.#timer);
    this.#shown?.element?.removeAttribute("data-moment");
    const moment = this.#waiting.shift();
    this.#shown = moment ? { ...moment, ...this.#mark(moment), since: performance.now() } : null;
    if (moment) this.#endIn(moment.ms ?? (this.#waiting.length ? HURRIED_MS : SHOWN_MS));
    this.#redraw();
  }

  #mark({ at, tone = "" }) {
    const element = at === undefined ? null : pieceIn(this.#root, at);
    if (!element) return {};
    element.setAttribute("data-moment", tone);
    if (this.#map.content.contains(element)) this.#map.reveal([element]);
    const [box, stage] = [element, this.#root.querySelector(".table-stage")].map(restingBox);
    return { element, low: box.top + box.bottom < stage.top + stage.bottom };
  }

  get markup() {
    const { title, why, tone = "", low } = this.#shown ?? {};
    return html`<div class="table-moments ${low ? "low" : ""}" data-region="moment" role="status">
      ${title ? html`<p class="table-moment ${tone}"><strong>${title}</strong> ${why}</p>` : nothing}
    </div>`;
  }
}
