// How a director's orders are asked for and sent.

import { requestId } from "../shell/api.js";
import { Dialog } from "../shell/dialog.js";
import { Action, field } from "../shell/widgets.js";
import { html } from "../vendor/lit-html.js";
import { Slips } from "./slips.js";

export const reasonField = () => field("Reason", html`<input name="reason" maxlength="500" autocomplete="off" />`, "For the event's log, which entrants can read.");

export class Desk {
  #actions = new Map();

  /** `view` is the EventPage. */
  constructor(view, { params, signal }) {
    this.view = view;
    this.dialog = new Dialog(signal);
    this.slips = new Slips(params.id, view.draw);
  }

  get event() {
    return this.view.event;
  }

  async send(name, request) {
    const answer = await this.view.ask(name, { request_id: requestId(), ...request });
    this.slips.add(answer.links ?? []);
    await this.view.refresh();
    return answer;
  }

  /** Asks for an order's details and its reason. `request(values)` gives the details, and `said(answer)` any markup to show. */
  order({ call, request = () => ({}), said, fields = "", ...question }) {
    const send = async (values) => {
      const answer = await this.send(call, { ...(await request(values)), reason: values.reason });
      return said?.(answer);
    };
    this.dialog.ask({ button: question.heading, ...question, fields: [fields, reasonField()], send });
  }

  /** A button for an order that needs no details, with its refusal beside it. */
  button(words, name, request = {}, kind = "") {
    const key = JSON.stringify([name, request]);
    if (!this.#actions.has(key)) this.#actions.set(key, new Action(() => this.send(name, request), this.view.draw));
    const action = this.#actions.get(key);
    return html`<button class=${kind} ?disabled=${action.busy} @click=${action.run}>${words}</button>${action.refusal}`;
  }
}
