// Checks a finished match's record against this browser's receipt, and says what that does and doesn't show.

import { fileName, linesOf, saveMatch } from "../match/file.js";
import { Refusal } from "../shell/api.js";
import { Action, addStyles, counted, saveFile } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { holdAgainst, Mismatch } from "./check.js";
import { receiptText } from "./hashes.js";
import { idle } from "./keeper.js";
import { storedReceipt } from "./storage.js";

const STYLES = new URL("../styles/receipt.css", import.meta.url).pathname;
const SLICE_MS = 8;
const ELSEWHERE = "If you didn't use another device, someone else did it.";

const HEADLINES = {
  checking: "Checking the record…",
  good: "✓ The record matches your play",
  part: "Checked only in part",
  bad: "✗ The record differs from your play",
  unchecked: "Not checked yet",
};

function gaps({ unsent, unsentResignation, missed, timeouts, unanswered, ruled, renamed }) {
  return [
    unsent && `The record has ${counted(unsent, "move")} of yours that this browser didn't send. ${ELSEWHERE}`,
    unsentResignation && `The record has you resign, and this browser didn't send that. ${ELSEWHERE}`,
    missed && `This browser never got ${counted(missed, "step")} of the match.`,
    timeouts && `The record has ${counted(timeouts, "time-out")} of yours. Only the server keeps the time.`,
    unanswered && `The record lacks ${counted(unanswered, "move")} that you sent and got no answer to.`,
    ruled && "A director's ruling is no part of the record, and can't be checked.",
    ...renamed.map(([then, now]) => html`<bdi>${then}</bdi> is now called <bdi>${now}</bdi>.`),
  ].filter(Boolean);
}

export class ReceiptPanel {
  #match;
  #redraw;
  #signal;
  #receipt = null;
  #lines = null;
  #state = "checking";
  #findings = nothing;
  #isUrgent = false;
  #save;

  constructor(match, redraw, signal) {
    [this.#match, this.#redraw, this.#signal] = [match, redraw, signal];
    this.#save = new Action(() => saveMatch(match, this.#lines), redraw);
  }

  get failed() {
    return this.#state === "bad";
  }

  /** `keeper` is the page's own, if the match was followed on it. */
  async check(keeper) {
    await keeper?.catchUp();
    this.#receipt = keeper?.receipt ?? storedReceipt(this.#match);
    if (!this.#receipt) return;
    await addStyles(STYLES);
    if (this.#signal.aborted) return;
    this.#redraw();
    [this.#state, this.#findings] = await this.#outcome();
    if (!this.#signal.aborted) this.#redraw();
  }

  async #outcome() {
    let sinceMs = performance.now();
    const pause = () => performance.now() - sinceMs > SLICE_MS && idle().then(() => (sinceMs = performance.now()));
    try {
      this.#lines = await linesOf(this.#match, { signal: this.#signal });
      const found = await holdAgainst(this.#lines, this.#receipt, pause);
      this.#isUrgent = found.unsentResignation;
      const findings = html`${gaps(found).map((gap) => html`<p>${gap}</p>`)}
        <p>
          This browser held the server's record against its own receipt. They agree on the set-up, the seed, the
          ${counted(found.moves, "move")} that it sent, and the events that it was told of.
        </p>`;
      return [found.whole ? "good" : "part", findings];
    } catch (error) {
      if (error instanceof Refusal) return ["unchecked", html`<p>${error.message} Open this page again later.</p>`];
      const cause =
        error instanceof Mismatch ? error.message : "It can't be read as a match, or the receipt is damaged.";
      return ["bad", html`<p>${cause} Save both files, and show them to the club or the event's director.</p>`];
    }
  }

  get markup() {
    if (!this.#receipt) return nothing;
    const name = fileName(this.#match).replace(/\.jsonl$/, `-seat${this.#receipt.seat}.receipt.json`);
    const saveReceipt = () => saveFile(name, "application/json", [receiptText(this.#receipt)]);
    return html`<details class="receipt ${this.#state}" ?open=${this.failed || this.#isUrgent}>
      <summary><span aria-live=${this.failed ? "assertive" : "polite"}>${HEADLINES[this.#state]}</span></summary>
      <div>
        ${this.#findings}
        <div class="receipt-files">
          <button @click=${saveReceipt}>Save receipt</button>
          <button ?disabled=${this.#save.busy} @click=${this.#save.run}>Save record</button>
        </div>
        ${this.#save.refusal}
        <p>
          A browser doesn't have the rules, and this page came from the host. To check that the rules were followed and
          that your board was right, save both files and run <code>farside verify ${fileName(this.#match)} --receipt ${name}</code>
        </p>
        <p>Other players' moves need their own receipts. A host can still pick among seeds and read secrets.</p>
      </div>
    </details>`;
  }
}
