// A match's analysis, asked for until it is whole, and the words that every page uses for it.

import { call, poll, Refusal } from "../shell/api.js";
import { addStyles } from "../shell/widgets.js";

const POLL_MS = 1_000;
const REFUSED_WAIT_MS = 10_000;

export const styled = addStyles(new URL("../styles/analysis.css", import.meta.url).pathname);

export const CAVEAT = "These are a bot's estimates, and it can be wrong.";

export const percent = (chance) => `${Math.round(100 * chance)}%`;

/** A change of chance, in points. */
export function signed(change) {
  const points = Math.round(100 * Math.abs(change));
  return points ? `${change > 0 ? "+" : "−"}${points}` : "0";
}

export class Source {
  /** The latest answer. */
  analysis = { status: "working", steps: 0, steps_left: 0, seats: [], key_moments: [], poor_moves: [] };
  #refusal = "";
  #askedFor = 0;
  #wanted = 0;
  #match;
  #redraw;
  #signal;

  constructor(match, redraw, signal) {
    [this.#match, this.#redraw, this.#signal] = [match, redraw, signal];
  }

  /** Asks until the analysis is whole. A live match asks again with more `steps`. */
  async reach(steps = 1) {
    const isAsking = this.#askedFor < this.#wanted;
    this.#wanted = Math.max(this.#wanted, steps);
    if (isAsking || this.#askedFor === this.#wanted) return;
    let notBefore = 0;
    const ask = async () => {
      if (performance.now() < notBefore) return false;
      const wanted = this.#wanted;
      try {
        this.analysis = await call("GetAnalysis", { match_id: this.#match.match_id }, { signal: this.#signal });
        this.#refusal = "";
        if (this.analysis.status === "none") this.#askedFor = this.#wanted = Number.POSITIVE_INFINITY;
        else if (this.analysis.status === "done" && this.analysis.steps >= wanted) this.#askedFor = wanted;
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        const isFull = error.code === "too_many";
        this.#refusal = isFull ? "Many matches are waiting to be analysed. This page keeps trying." : error.message;
        notBefore = performance.now() + REFUSED_WAIT_MS;
      }
      this.#redraw();
      return this.#askedFor === this.#wanted;
    };
    await poll(ask, POLL_MS, this.#signal);
  }

  /** Why there is no whole analysis to show, or "". */
  get progress() {
    const { status, reason, ahead, steps, steps_left: left } = this.analysis;
    if (this.#refusal || status === "done") return this.#refusal;
    if (status === "none") return reason;
    if (ahead) return `Waiting to be analysed, behind ${ahead} ${ahead === 1 ? "match" : "matches"}…`;
    return steps ? `Analysing: ${percent(steps / (steps + left))}…` : "Analysing…";
  }
}
