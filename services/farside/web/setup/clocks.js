// The clocks on offer, and any clock in words.

import { counted, field, select } from "../shell/widgets.js";
import { nothing } from "../vendor/lit-html.js";

export const CLOCKS = [
  {},
  { per_move_s: 15 },
  { per_move_s: 30, bank_s: 120 },
  { per_move_s: 60, bank_s: 300 },
  { bank_s: 300, increment_s: 5 },
  { bank_s: 900, increment_s: 10 },
  { days_per_move: 1 },
  { days_per_move: 3 },
];

export function span(seconds) {
  const whole = (unit) => seconds >= unit && seconds % unit === 0;
  if (whole(86_400)) return counted(seconds / 86_400, "day");
  return whole(3_600) ? `${seconds / 3_600} h` : whole(60) ? `${seconds / 60} min` : `${seconds} s`;
}

export function clockInWords(clock) {
  const { per_move_s, days_per_move, bank_s, increment_s } = clock ?? {};
  const allowance = days_per_move ? counted(days_per_move, "day") : per_move_s && span(per_move_s);
  const parts = [
    allowance && `${allowance} a move`,
    bank_s && `${span(bank_s)} ${allowance ? "in reserve" : "in all"}`,
    increment_s && `plus ${span(increment_s)} a move`,
  ];
  return parts.filter(Boolean).join(", ") || "No clock";
}

/** Whether the server sends notices of its turns. */
export function isSlow(clock) {
  const seconds = (clock?.per_move_s ?? 0) + 86_400 * (clock?.days_per_move ?? 0) + (clock?.bank_s ?? 0);
  return seconds === 0 || seconds >= 600;
}

/** What running out costs, or nothing if there is no clock. */
export function timeoutRule(clock) {
  if (!(clock?.per_move_s || clock?.days_per_move || clock?.bank_s)) return "";
  const limit = clock.timeouts_to_resign ?? 3;
  if (limit === 1) return "If your time runs out, you are resigned.";
  return `If your time runs out, a move is made for you. After ${limit} time-outs in a row, you are resigned.`;
}

export const clockAndRule = (clock) => [clockInWords(clock), timeoutRule(clock)].filter(Boolean).join(". ");

/** `timed` starts it at a clock fit for strangers. With the form's `values`, the rule is that of the chosen clock. */
export function clockField(game, { timed = false, values } = {}) {
  const choices = CLOCKS.map((clock, index) => [index, clockInWords(clock)]);
  return game.real_time ? nothing : field("Clock", select("clock", choices, timed ? 3 : 0), timeoutRule(values ? readClock(values) : CLOCKS[1]));
}

export const readClock = (values) => CLOCKS[values.clock ?? 0];
