// A learner's way through a recorded tutorial: the step in hand, and the frame on show.

import { matching } from "../board/offers.js";

const WATCH_MS = 1_100;
const WATCH_QUIET_MS = 350;

export class Lesson {
  /** The step's index. It equals the number of steps once they are all done. */
  at = 0;
  /** Whether what follows the step is being played. */
  watching = false;
  #recording;
  #frame = 0;
  #timer = 0;
  #redraw;

  constructor(recording, redraw, signal) {
    [this.#recording, this.#redraw] = [recording, redraw];
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  get length() {
    return this.#recording.steps.length;
  }

  get step() {
    return this.#recording.steps[this.at];
  }

  get frame() {
    return this.#recording.frames[this.#frame];
  }

  get log() {
    return this.#recording.frames.slice(0, this.#frame + 1).flatMap((frame) => frame.log);
  }

  /** The move that the learner is to make now, if any. */
  get move() {
    return (!this.watching && this.step?.move) || null;
  }

  go(at) {
    clearTimeout(this.#timer);
    [this.at, this.watching] = [Math.max(0, Math.min(at, this.length)), false];
    this.#frame = this.step?.first ?? this.#recording.frames.length - 1;
    this.#redraw();
  }

  /** Plays the step's move, if it has one, and all that follows it. */
  playOn() {
    clearTimeout(this.#timer);
    const { first, last } = this.step;
    if (this.#frame < last) this.#frame += 1;
    // The last frame needs no time of its own if the next step speaks at it.
    const stays = first === last || this.#recording.steps[this.at + 1]?.first === last;
    if (this.#frame === last && stays) return this.go(this.at + 1);
    this.watching = true;
    const goOn = () => (this.#frame < last ? this.playOn() : this.go(this.at + 1));
    this.#timer = setTimeout(goOn, this.frame.log.length ? WATCH_MS : WATCH_QUIET_MS);
    this.#redraw();
  }

  /** Why the coach won't take this move now, or "". */
  veto(move) {
    if (this.move && matching([move], this.move).length) return "";
    if (this.watching) return "Watch for a moment. Your move will come.";
    if (!this.step) return "The guided match is over. In a real one, every move is yours.";
    if (!this.move) return "Not just yet. Read the coach's note, then press Next.";
    return this.step.hint || "A real match would allow that. For now, choose what glows.";
  }

  /** The game's own reason against a move that isn't offered, where the recording has it. */
  whyNot(move) {
    const index = this.#recording.moves.findIndex((each) => matching([move], each).length);
    const reasons = Object.entries((!this.watching && this.step?.refusals) || {});
    const reason = reasons.find(([, moves]) => moves.includes(index))?.[0];
    return reason ?? (this.move ? "That can't be played now. Choose what glows." : this.veto(move));
  }
}
