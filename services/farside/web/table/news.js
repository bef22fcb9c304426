// What just happened: the end of the log, with all that came since your own last move picked out.

import { sentence } from "../board/seats.js";
import { html, nothing } from "../vendor/lit-html.js";

const LINES_BATCH = 20;
const MORE_COUNTED_MAX = 9;

/** `shorten(line)` is the board's own. Lines from `fresh` on are new. */
export function news(match, log, { fresh, shorten = (line) => line, isTheLog }) {
  // Old lines go a batch at a time: dropping one for each new one would rewrite them all.
  const first = Math.max(0, Math.floor(log.length / LINES_BATCH) - 1) * LINES_BATCH;
  const line = (text, index) => {
    const words = shorten(text);
    return words
      ? html`<li class=${first + index >= fresh ? "fresh" : ""} data-line=${first + index}>${sentence(match, words)} </li>`
      : nothing;
  };
  // The scroller is a reversed column, so it stays at the newest line unless the reader scrolls back.
  return html`<div class="lines" data-region="news" role=${isTheLog ? "log" : "group"} aria-live="polite" aria-label="News" tabindex="0">
    <ol>${log.slice(first).map(line)}</ol>
  </div>`;
}

/** In a strip, leaves only the newest lines that fit whole. The log's button counts those from `since` on that don't. */
export function fitNews(root, since) {
  const box = root.querySelector(".table-news .lines");
  const list = box.firstElementChild;
  const lines = [...list.children];
  // A desktop's news is a list that scrolls.
  const isStrip = getComputedStyle(box).overflowY === "hidden";
  const overflows = () => list.scrollHeight > box.clientHeight + 2;
  for (const line of lines) line.toggleAttribute("data-cut", isStrip && line !== lines.at(-1));
  let more = isStrip && overflows() ? 1 : 0;
  let full = Boolean(more);
  for (const line of isStrip ? lines.slice(0, -1).reverse() : []) {
    if (!full) {
      line.removeAttribute("data-cut");
      full = line.toggleAttribute("data-cut", overflows());
    }
    if (full && line.dataset.line >= since) more += 1;
  }
  const words = more > MORE_COUNTED_MAX ? "more" : `${more} more`;
  root.querySelector('.table-news [data-icon="log"]')?.setAttribute("data-more", more ? words : "");
}
