// The webhook of an event or a series: its form, its test, and its failures.

import { Action, field, inWords, select } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

const SERVICES = [
  ["", "Detect it"],
  ["discord", "Discord"],
  ["slack", "Slack, or one that works like it"],
  ["json", "A program, in signed JSON"],
];
const KNOWN_HOST = /^https:\/\/([\w-]+\.)*(discord|discordapp|slack)\.com\//;

/** A service is chosen only where the address can't tell it, so that pasting another address is enough. */
export const webhookFields = ({ webhook_url: url, webhook_service: service }) => [
  field(
    "Address",
    html`<input name="url" type="url" autocomplete="off" value=${url} />`,
    "Paste a webhook's URL from the channel's settings, or leave it empty for none. Anyone who has it can post there, so only directors see it.",
  ),
  field("It belongs to", select("service", SERVICES, KNOWN_HOST.test(url) ? "" : service)),
];

export const webhookSaved = (service, secret) =>
  service
    ? html`<p>Registration, pairings, results and the podium will be posted to ${inWords(service)}.</p>`
    : html`<p>Each delivery is signed with this secret: <code>${secret}</code></p>`;

export class WebhookTrial {
  #action;
  #outcome = {};
  #url;

  /** `send()` gives the answer of the test. */
  constructor(send, redraw) {
    this.#action = new Action(async () => {
      this.#outcome = {};
      this.#outcome = await send();
    }, redraw);
  }

  markup({ webhook_url, webhook_service, webhook_trouble }) {
    if (webhook_url !== this.#url) [this.#url, this.#outcome] = [webhook_url, {}];
    if (!webhook_url)
      return html`<p class="muted small">With a webhook, the news is posted to your Discord or Slack channel.</p>`;
    const { run, busy, refusal } = this.#action;
    const trouble = webhook_trouble || this.#outcome.trouble;
    return html`<div class="row spread">
        <p class="grow">${webhook_service ? `News is posted to ${inWords(webhook_service)}.` : "A webhook is set."}</p>
        <button ?disabled=${busy} @click=${run}>Send a test</button>
      </div>
      ${refusal} ${trouble ? html`<p class="notice" role="status">The webhook is failing. ${trouble}</p>` : nothing}
      ${this.#outcome.arrived && !trouble ? html`<p class="notice good" role="status">The test arrived.</p>` : nothing}`;
  }
}
