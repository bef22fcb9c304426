// The switch for pushes, the offer of them, and how to install the site.

import { me } from "../shell/me.js";
import { keep, kept } from "../shell/storage.js";
import { Action } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { isApple, isInstalled, isOn, obstacle, turnOff, turnOn } from "./push.js";
import { installing } from "./worker.js";

const OBSTACLES = {
  http: "Notifications need HTTPS, and this server uses plain HTTP, as is usual on a club's Wi-Fi. Keep the page open, and it sounds when you are wanted.",
  install: "An iPhone or iPad shows notifications only once Farside is on its Home Screen, and from iOS 16.4 on.",
  browser: "This browser can't show notifications. A private window can't, and neither can iOS before 16.4.",
  denied:
    "Notifications are blocked for this site. Allow them in the browser's or the device's settings, and come back.",
};

function howToInstall(redraw) {
  if (isInstalled()) return nothing;
  if (isApple()) {
    return html`<p>
      To install Farside, press <strong>Share</strong> in Safari, then <strong>Add to Home Screen</strong>, and open it
      from there. It may open signed out, so a guest should make an account first.
    </p>`;
  }
  const { offer } = installing;
  const install = () => {
    installing.offer = null;
    offer.prompt();
    redraw();
  };
  if (offer) return html`<p><button @click=${install}>Install Farside</button></p>`;
  return html`<p class="muted small">
    To keep Farside on a phone, choose Install or Add to Home Screen in its browser's menu. On an iPhone that is under Share.
  </p>`;
}

export class PushSwitch {
  #redraw;
  #flip;

  constructor(redraw, signal) {
    this.#redraw = redraw;
    this.#flip = new Action(() => (isOn() ? turnOff() : turnOn()), redraw);
    installing.addEventListener("change", redraw, { signal });
    // The permission is changed outside the page.
    addEventListener("focus", redraw, { signal });
  }

  get card() {
    const button = html`<p>
      <button ?disabled=${this.#flip.busy} @click=${this.#flip.run}>Turn notifications ${isOn() ? "off" : "on"}</button>
    </p>`;
    return html`<section class="card stack">
      <h2>Notifications and the app</h2>
      <p class="muted" role="status">
        ${isOn() ? "This device is" : "This device can be"} told when a table is ready, a round is about to start, or a
        slow match is waiting for your move.
      </p>
      ${obstacle() ? html`<p class="notice">${OBSTACLES[obstacle()]}</p>` : button} ${this.#flip.refusal}
      ${howToInstall(this.#redraw)}
    </section>`;
  }

  /** Shown until it is answered, and only where the answer can be yes. */
  offer(question, { oneLine = false } = {}) {
    if (!me() || isOn() || kept("push-declined") || !["", "install"].includes(obstacle())) return nothing;
    const decline = () => this.#redraw(keep("push-declined", true));
    const yes = obstacle()
      ? html`<a class="button" href="/account">How</a>`
      : html`<button ?disabled=${this.#flip.busy} @click=${this.#flip.run}>Notify me</button>`;
    return html`<div class="notice row spread no-print ${oneLine ? "tight" : ""}">
        <span class=${oneLine ? "grow" : ""}>${question}</span>
        <span class="row tight">${yes}<button class="quiet" @click=${decline}>No</button></span>
      </div>
      ${this.#flip.refusal}`;
  }
}
