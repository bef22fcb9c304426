// How a director's orders are asked for and sent.

import { entrantsPager } from "../event/entrants.js";
import { Pager } from "../event/pager.js";
import { Dialog, STAY_OPEN } from "../shell/dialog.js";
import { Action, field, refusal } from "../shell/widgets.js";
import { html } from "../vendor/lit-html.js";
import { Consequences } from "./consequences.js";
import { QuickResults } from "./results.js";
import { Slips } from "./slips.js";

export const reasonField = () => field("Reason", html`<input name="reason" maxlength="500" autocomplete="off" />`, "For the event's log, which entrants can read.");

export class Desk {
  /** What came of the last place that was given. */
  claimNote = "";
  #actions = new Map();
  /** By button: the event's revision when its order was refused. */
  #refusedAt = new Map();

  /** `view` is the EventPage. */
  constructor(view, { params, signal }) {
    this.view = view;
    this.dialog = new Dialog(signal);
    this.slips = new Slips(params.id, view.draw, this.dialog);
    this.players = entrantsPager(view);
    this.tables = new Pager(view, "tables");
    this.results = new QuickResults(this);
  }

  get event() {
    return this.view.event;
  }

  async send(name, request) {
    const answer = await this.view.ask(name, request);
    this.slips.add(answer.links ?? []);
    await ("revision" in answer ? this.view.update(answer.revision) : this.view.refresh());
    return answer;
  }

  /**
   * Asks for an order's details and its reason. `request(values)` gives the details, and `said(answer, values)` any markup to show.
   * `seen` is the stamp of what the order is about. With `preview`, the director is shown the order's consequences:
   * "at once" as the form opens, or "on sending" where they depend on what is typed.
   */
  async order({ call, request = () => ({}), seen = this.event.stamp, preview, said, fields = "", ...question }) {
    const [button, consequences] = [question.button ?? question.heading, new Consequences(this.view, call)];
    const details = async (values) => ({ ...(await request(values)), seen });
    const send = async (values) => {
      const order = await details(values);
      if (preview && (await consequences.show(order, `Choose “${button}” again to go ahead.`))) return STAY_OPEN;
      const answer = await this.send(call, { ...order, reason: values.reason });
      return said?.(answer, values);
    };
    // An order that can't be given says so in place of its form.
    const refused = preview === "at once" && (await consequences.show(await details({})).then(() => null, (error) => error));
    if (refused?.code === "conflict") return this.dialog.show(question.heading, refusal(refused.message));
    this.dialog.ask({ ...question, button, fields: [fields, reasonField(), consequences.element], send });
  }

  async #press(key, name, order) {
    try {
      await this.send(name, order);
    } catch (error) {
      // The page may not yet show the change that made the order stale.
      if (error.code === "conflict") await this.view.refresh();
      this.#refusedAt.set(key, this.event.revision);
      throw error;
    }
  }

  /** A button for an order that needs no details, with its refusal beside it. */
  button(words, name, request = {}, kind = "") {
    // The refusal of a stale order must outlast the stamp.
    const key = JSON.stringify([name, { ...request, seen: "" }]);
    if (!this.#actions.has(key)) this.#actions.set(key, new Action((order) => this.#press(key, name, order), this.view.draw));
    const action = this.#actions.get(key);
    // What was wrong with the event as a whole may be mended by any later change.
    const stands = request.seen || this.#refusedAt.get(key) === this.event.revision;
    return html`<button class=${kind} ?disabled=${action.busy} @click=${() => action.run({ seen: this.event.stamp, ...request })}>${words}</button>${stands ? action.refusal : ""}`;
  }
}
