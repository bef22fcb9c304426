// What stands around a board: whose move it is, the seats and their clocks, the log and the result.

import { sentence, who } from "../board/seats.js";
import { connection } from "../shell/api.js";
import { clockTime, ordinal } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

const LOG_LINES_SHOWN_MAX = 300;
const CLOCK_TICK_MS = 250;
const LOW_CLOCK_MS = 10_000;
const ENDINGS = {
  round_limit: "The match reached its round limit.",
  resignation: "The match ended by resignation.",
  called_off: "The match was called off, and ranked as it stood.",
};

const listed = (match, seats) =>
  seats.map((seat, index) => [index ? (index < seats.length - 1 ? ", " : " and ") : "", who(match, seat)]);

export const isYourMove = (frame) => !frame.result && !frame.paused && frame.waiting_for.includes(frame.seat);

export function verdict(match, { ranks, won }, seat = null) {
  if (won !== null) return won ? "Mission accomplished" : "The mission is lost";
  const winners = [...ranks.keys()].filter((each) => ranks[each] === 1);
  if (winners.length === ranks.length && ranks.length > 1) return "It's a tie";
  if (winners.includes(seat)) return winners.length > 1 ? "You share the win" : "You win";
  return [listed(match, winners), winners.length > 1 ? " share the win" : " wins"];
}

/** `playing` is false where the reader only looks through a seat's eyes. */
export function turnBanner(match, frame, playing = true) {
  const yours = playing && isYourMove(frame);
  let words = "In play";
  if (frame.result) words = verdict(match, frame.result, playing ? frame.seat : null);
  else if (frame.paused) words = "Paused by the director";
  else if (yours) words = "Your move";
  else if (frame.waiting_for.length) words = [playing ? "Waiting for " : "To move: ", listed(match, frame.waiting_for)];
  return html`<p class="turn ${yours ? "yours" : ""}" role="status"><span>${words}</span></p>`;
}

function clock(frame, seat) {
  const face = frame.clocks[seat];
  if (!face) return nothing;
  // Clocks count play time, which stands still while the server is away.
  const now = connection.away ? connection.changed : performance.now();
  const left = face.left_ms - (face.running ? Math.max(0, now - (frame.heard ?? now)) : 0);
  const state = face.running ? (left < LOW_CLOCK_MS ? "running low" : "running") : "";
  return html`<span class="clock ${state}" role="timer">${clockTime(left)}</span>`;
}

export const seatList = (match, frame, you = null) => html`
  <ul class="seats" aria-label="Seats">
    ${match.players.map((_, seat) => {
      const awaited = frame.waiting_for.includes(seat) && !frame.result;
      return html`<li class="seat-${seat % 8} ${awaited ? "awaited" : ""} ${frame.clocks[seat] ? "timed" : ""}">
        ${who(match, seat)} ${seat === you ? html`<span class="tag">you</span>` : nothing}
        <span class="grow muted state">${frame.resigned.includes(seat) ? "resigned" : awaited ? "to move" : ""}</span>
        ${clock(frame, seat)}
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

export function scoreTable(match, { ranks, scores, notes, ending }) {
  const order = [...ranks.keys()].sort((a, b) => ranks[a] - ranks[b]);
  return html`
    ${ending in ENDINGS ? html`<p class="muted">${ENDINGS[ending]}</p>` : nothing}
    <table class="scores">
      <thead><tr><th>Place</th><th>Player</th><th class="number">Score</th></tr></thead>
      <tbody>
        ${order.map(
          (seat) => html`<tr>
            <td>${ordinal(ranks[seat])}</td>
            <td>${who(match, seat)}<small>${sentence(match, notes[seat] ?? "")}</small></td>
            <td class="number">${scores[seat]}</td>
          </tr>`,
        )}
      </tbody>
    </table>
  `;
}

/** Redraws while a clock of the current frame runs. */
export function tickClocks(currentFrame, redraw, signal) {
  const timer = setInterval(() => currentFrame()?.clocks.some((face) => face.running) && redraw(), CLOCK_TICK_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
}
