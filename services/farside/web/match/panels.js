// What stands around a board: whose move it is, the seats and the log.

import { sentence, sideTag, who } from "../board/seats.js";
import { html, nothing } from "../vendor/lit-html.js";
import { clock } from "./clock.js";
import { verdict } from "./outcome.js";
import { ratedName } from "./ratings.js";

const LOG_LINES_SHOWN_MAX = 300;
// The prompt has room for no more. The seats show who is awaited.
const NAMES_LISTED_MAX = 2;

export const listed = (match, seats) =>
  seats.length > NAMES_LISTED_MAX ? `${seats.length} players` : seats.map((seat, index) => [index ? " and " : "", who(match, seat)]);

export const isYourMove = (frame) => !frame.result && !frame.paused && frame.waiting_for.includes(frame.seat);

/** `playing` is false where the reader only looks through a seat's eyes. */
export function turnBanner(match, frame, playing = true) {
  const yours = playing && isYourMove(frame);
  let words = "In play";
  if (frame.result) words = verdict(match, frame.result, playing ? frame.seat : null);
  else if (playing && frame.resigned.includes(frame.seat)) words = frame.warning.replace(/\.$/, "");
  else if (frame.ready_check) words = "Waiting for the players to be ready";
  else if (frame.paused) words = "Paused by the director";
  else if (yours) words = "Your move";
  else if (frame.waiting_for.length) words = [playing ? "Waiting for " : "To move: ", listed(match, frame.waiting_for)];
  return html`<p class="turn ${yours ? "yours" : ""} ${words === frame.warning ? "stopped" : ""}" role="status"><span>${words}</span></p>`;
}

/** `lineOf(seat)` is what the board says of a seat. */
export const seatList = (match, frame, you = null, lineOf = null) => html`
  <ul class="seats" aria-label="Seats">
    ${match.players.map((_, seat) => {
      const awaited = (frame.ready_check?.seats ?? frame.waiting_for).includes(seat) && !frame.result;
      const remark = (frame.result ?? frame).remarks[seat];
      return html`<li class="seat-${seat % 8} ${awaited ? "awaited" : ""} ${seat === you ? "you" : ""}">
        ${ratedName(match, seat, Boolean(frame.result))} ${seat === you ? html`<span class="tag">you</span>` : remark ? nothing : sideTag(match, seat, you)}
        <span class="unseen">${awaited ? (frame.ready_check ? "not ready" : "to move") : ""}</span>
        ${remark ? html`<span class="remark" title=${remark}>${remark}</span>` : lineOf?.(seat)} ${clock(frame, seat)}
      </li>`;
    })}
  </ul>
`;

const line = (match, text) => html`<li>${sentence(match, text)}</li>`;

// The scroller is a reversed column, so it stays at the newest line unless the reader scrolls back.
export function logPanel(match, log, most = LOG_LINES_SHOWN_MAX) {
  // Old lines go a batch at a time: dropping one for each new one would rewrite them all.
  const batch = Math.ceil(most / 3);
  const first = Math.max(0, Math.floor((log.length - most) / batch) * batch);
  return html`<div class="log" role="log" aria-label="Log" tabindex="0">
    <ol>${log.slice(first).map((text) => line(match, text))}</ol>
  </div>`;
}
