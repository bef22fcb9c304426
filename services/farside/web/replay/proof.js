// Downloading a match's file, and having it verified.

import { seedHashOf } from "../match/memory.js";
import { call } from "../shell/api.js";
import { Action, counted, refusal, saveFile } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

async function download(match_id, name) {
  const lines = [];
  let offset = 0;
  do {
    const page = await call("Export", { match_id, offset });
    lines.push(page.lines.join("\n"), "\n");
    offset = page.next_offset;
  } while (offset);
  saveFile(name, "application/x-ndjson", lines);
}

export class Proof {
  #verification = null;
  #hash;
  #name;
  #verify;
  #download;

  constructor({ match_id, game }, redraw) {
    [this.#hash, this.#name] = [seedHashOf(match_id), `${game}-${match_id}.jsonl`];
    const verify = async () => (this.#verification = await call("Verify", { match_id, seed_hash: this.#hash }));
    this.#verify = new Action(verify, redraw);
    this.#download = new Action(() => download(match_id, this.#name).then(verify), redraw);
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
    return [verified ? confirmed() : refusal(fault && `This match doesn't verify. ${fault}`), this.#verify.refusal, this.#download.refusal];
  }
}
