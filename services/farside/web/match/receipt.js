// Queues what a seat sends and is shown. The code that hashes it is fetched once play is under way.

import { call, connection } from "../shell/api.js";

const LOAD_AFTER_MS = 5_000;

export class Receipt {
  #notes = [];
  #keeper;
  #loading;

  constructor(match, signal) {
    Object.assign(this, { match, signal });
  }

  #load() {
    this.#loading ??= import("../receipt/keeper.js").then(
      ({ Keeper }) => (this.#keeper = new Keeper(this.match, this.#notes, this.signal)),
      () => (this.#notes = null),
    );
    return this.#loading;
  }

  /** A browser may never try a failed import again. */
  #loadLater() {
    setTimeout(() => (connection.away ? this.#loadLater() : this.#load()), LOAD_AFTER_MS);
  }

  note(...note) {
    if (this.#notes?.push(note) === 1 && !this.#loading) this.#loadLater();
    this.#keeper?.soon();
  }

  async send(name, body) {
    const note = (answer) => this.note("sent", body.move_number ?? null, move, answer);
    const [move, answer] = [JSON.stringify(body.move ?? null), call(name, body)];
    note("none");
    answer.then(
      () => {
        note("done");
        this.#load();
      },
      (refusal) => note(refusal.code),
    );
    return answer;
  }

  /** Once the match is over. An upgraded server no longer has the code, and then a reload does it. */
  async check(redraw) {
    const [keeper, code] = await Promise.all([this.#load(), import("../receipt/panel.js").catch(() => null)]);
    if (!keeper || !code || this.signal.aborted) return;
    this.panel = new code.ReceiptPanel(this.match, redraw, this.signal);
    await this.panel.check(keeper);
  }
}
