// A sound, a buzz and a mark in the tab's title for your turn, low time and the end.

import { isYourMove } from "../match/panels.js";
import { keep, kept } from "../shell/storage.js";

const LOW_TIME_MS = 10_000;
// A clock that starts nearly as low as that is low only in its last third.
const LOW_SHARE = 1 / 3;
const NOTE_S = 0.13;
const SIGNALS = {
  turn: { hertz: [587, 880], buzz: [60], mark: "● Your move · " },
  ready: { hertz: [587, 880], buzz: [60], mark: "● Ready? · " },
  low: { hertz: [988, 988, 988], buzz: [80, 60, 80, 60, 80], mark: "▲ Low time · " },
  end: { hertz: [523, 659, 784, 1047], buzz: [200], mark: "■ Match over · " },
};

let touched = false;
let audio = null;

export const alertsAreOn = () => kept("alerts") !== false;

export function switchAlerts() {
  keep("alerts", !alertsAreOn());
  wake();
  sound("turn");
}

// It is slow, so it is done as the table opens, and not at a tap.
function setSoundUp() {
  if (alertsAreOn()) audio ??= new AudioContext();
}

// Browsers allow sound and buzzing only after a gesture, and Safari only if the sound is resumed within one.
function wake() {
  touched = true;
  if (audio?.state === "running" || !alertsAreOn()) return;
  setSoundUp();
  audio.resume();
}

function sound(name) {
  if (!touched || !alertsAreOn()) return;
  navigator.vibrate?.(SIGNALS[name].buzz);
  if (audio?.state !== "running") return;
  for (const [index, frequency] of SIGNALS[name].hertz.entries()) {
    const start = audio.currentTime + index * NOTE_S;
    const [note, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio, { gain: 0 })];
    volume.gain.setValueAtTime(0, start).linearRampToValueAtTime(0.12, start + 0.01);
    volume.gain.exponentialRampToValueAtTime(0.001, start + 3 * NOTE_S);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + 3 * NOTE_S);
  }
}

export class Alerts {
  #state;
  #timer = 0;
  #redraw;

  constructor(redraw, signal) {
    this.#redraw = redraw;
    setTimeout(setSoundUp);
    for (const type of ["click", "keydown"]) addEventListener(type, wake, { signal });
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  /** What goes before the tab's title. */
  get mark() {
    return SIGNALS[this.#state]?.mark ?? "";
  }

  take(frame) {
    clearTimeout(this.#timer);
    // A match that was over when it was opened is no news.
    if (frame.result) return this.#enter(this.#state === undefined || this.#state === "old" ? "old" : "end");
    if (frame.ready_check?.seats.includes(frame.seat)) return this.#enter("ready");
    if (!isYourMove(frame)) return this.#enter(null);
    const clock = frame.clocks[frame.seat];
    const lowAt = Math.min(LOW_TIME_MS, (clock?.left_ms ?? 0) * LOW_SHARE);
    if (this.#state === "low" && clock?.left_ms < LOW_TIME_MS) return;
    this.#enter("turn");
    if (!clock?.running) return;
    // A longer wait than this overflows a timer.
    const wait = Math.min(clock.left_ms - lowAt, 2 ** 31 - 1);
    this.#timer = setTimeout(() => this.#redraw(this.#enter("low")), wait);
  }

  #enter(state) {
    const news = state !== this.#state && state in SIGNALS && !(state === "turn" && this.#state === "low");
    this.#state = state;
    if (news) sound(state);
  }
}
