// What just happened: the end of the log, with all that came since your own last move picked out.

import { sentence } from "../board/seats.js";
import { html, nothing } from "../vendor/lit-html.js";

const LINES_BATCH = 20;

/** `shorten(line)` is the board's own. Lines from `fresh` on are new. */
export function news(match, log, { fresh, shorten = (line) => line, isTheLog }) {
  // Old lines go a batch at a time: dropping one for each new one would rewrite them all.
  const first = Math.max(0, Math.floor(log.length / LINES_BATCH) - 1) * LINES_BATCH;
  const line = (text, index) => {
    const words = shorten(text);
    return words ? html`<li class=${first + index >= fresh ? "fresh" : ""}>${sentence(match, words)} </li>` : nothing;
  };
  // The scroller is a reversed column, so it stays at the newest line unless the reader scrolls back.
  return html`<div class="lines" data-region="news" role=${isTheLog ? "log" : "group"} aria-live="polite" aria-label="News" tabindex="0">
    <ol>${log.slice(first).map(line)}</ol>
  </div>`;
}
