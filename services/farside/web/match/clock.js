// A seat's clock, and what a player must be told about their own.

import { timeoutRule } from "../setup/clocks.js";
import { checkConnection, connection } from "../shell/api.js";
import { awayWords } from "../shell/chrome.js";
import { clockTime } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

const TICK_MS = 250;
const LOW_MS = 10_000;
const CHECK_CONNECTION_MS = 3_000;

function leftMs(frame, seat) {
  const face = frame.clocks[seat];
  // Clocks stand still only when the server says that it can't play. With no word from it, they may be running.
  const now = connection.away && !connection.cut ? connection.changed : performance.now();
  return face.left_ms - (face.running ? Math.max(0, now - (frame.heard ?? now)) : 0);
}

export function clock(frame, seat) {
  const face = frame.clocks[seat];
  if (!face || frame.resigned.includes(seat)) return nothing;
  const left = leftMs(frame, seat);
  const state = face.running ? (left < LOW_MS ? "running low" : "running") : "";
  return html`<span class="clock ${state}" role="timer">${clockTime(left)}</span>`;
}

const isOnTheClock = (frame) =>
  Boolean(frame?.clocks[frame.seat]) && !frame.result && !frame.resigned.includes(frame.seat);

function whileCutOff(frame) {
  if (!frame.clocks[frame.seat].running) return "You are offline. If your turn comes, your clock runs without you.";
  const left = leftMs(frame, frame.seat);
  return left > 0
    ? `You are offline, and your clock is still running: ${clockTime(left)} left.`
    : "You are offline, and your time has run out, unless the server was down too.";
}

/** That the server is out of reach, and what that means for the reader's clock, or null. */
export function awayNotice(frame) {
  if (!connection.away) return null;
  const timed = isOnTheClock(frame) && connection.cut && !frame.paused;
  // While it counts down, a screen reader would read it out every second.
  return html`<p class="away" role=${timed ? "timer" : "alert"}>${timed ? whileCutOff(frame) : awayWords()}</p>`;
}

/** The warning after a time-out. */
export const clockNotice = (frame) =>
  isOnTheClock(frame) && frame.warning
    ? html`<p class="refusal clock-notice" role="alert">${frame.warning}</p>`
    : nothing;

/** What running out would cost the reader. */
export const clockRule = (match, frame) =>
  isOnTheClock(frame) ? html`<span class="clock-rule">${timeoutRule(match.clock)}</span>` : null;

/** Redraws while a clock of the current frame runs, and looks for a dead connection while the reader has a clock. */
export function tickClocks(currentFrame, redraw, signal) {
  const timers = [
    setInterval(() => currentFrame()?.clocks.some((face) => face.running) && redraw(), TICK_MS),
    setInterval(() => isOnTheClock(currentFrame()) && !document.hidden && checkConnection(), CHECK_CONNECTION_MS),
  ];
  signal.addEventListener("abort", () => timers.forEach(clearInterval));
}
