// Downloading a match's file, and having it verified.

import { fileName, saveMatch } from "../match/file.js";
import { seedHashOf } from "../match/memory.js";
import { call } from "../shell/api.js";
import { Action, counted, refusal } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

export class Proof {
  #verification = null;
  #hash;
  #name;
  #verify;
  #download;
  #receipt = null;

  constructor(match, redraw, signal) {
    const { match_id } = match;
    [this.#hash, this.#name] = [seedHashOf(match_id), fileName(match)];
    const verify = async () => {
      if (match.seat !== null) {
        const { ReceiptPanel } = await import("../receipt/panel.js");
        await (this.#receipt = new ReceiptPanel(match, redraw, signal)).check();
      }
      this.#verification = await call("Verify", { match_id, seed_hash: this.#hash });
    };
    this.#verify = new Action(verify, redraw);
    this.#download = new Action(() => saveMatch(match).then(verify), redraw);
  }

  get buttons() {
    return html`<button ?disabled=${this.#download.busy} @click=${this.#download.run}>Download</button>
      <button ?disabled=${this.#verify.busy} @click=${this.#verify.run}>Verify</button>`;
  }

  get findings() {
    const { verified, moves, fault } = this.#verification ?? {};
    const confirmed = () => html`<div class="notice good prose" role="status">
      <p>
        <strong>✓ Verified.</strong> Every event follows from the seed and the ${counted(moves, "move")}, through to the result.
        ${this.#hash ? "The seed matches the fingerprint that this browser noted during play, so the deal was fixed from then on." : nothing}
      </p>
      <p class="small">
        The server did this check, and it can't show that the moves were the real ones. To check the file yourself, run
        <code>farside verify ${this.#name}${this.#hash && ` --seed-hash ${this.#hash}`}</code>
      </p>
    </div>`;
    if (this.#receipt?.failed) return this.#receipt.markup;
    return [this.#receipt?.markup, verified ? confirmed() : refusal(fault && `This match doesn't verify. ${fault}`), this.#verify.refusal, this.#download.refusal];
  }
}
