// The panels that slide over the table: the menu, the log, the rules, and whatever the page adds.

import { loadRules } from "../board/load.js";
import { switchTheme } from "../shell/chrome.js";
import { markdown } from "../shell/markdown.js";
import { me } from "../shell/me.js";
import { closeOnBack } from "../shell/router.js";
import { NAVIGATION } from "../shell/routes.js";
import { html, nothing } from "../vendor/lit-html.js";
import { alertsAreOn, switchAlerts } from "./alerts.js";
import { iconButton } from "./icons.js";

export class Drawer {
  /** The name of the open panel, or null. */
  open = null;
  #opener = null;
  #rules = null;
  #root;
  #game;
  #redraw;

  constructor(root, game, redraw) {
    [this.#root, this.#game, this.#redraw] = [root, game, redraw];
    root.addEventListener("keydown", (event) => {
      // The menu says what the keys do.
      if (event.key === "?" && !event.target.matches("input, textarea")) this.show("Menu", event.target);
      if (event.key !== "Escape" || !this.open) return;
      event.preventDefault();
      this.close();
    });
  }

  close = () => {
    this.open = null;
    closeOnBack(this.close, false);
    this.#redraw();
    this.#opener?.focus();
  };

  show(name, opener) {
    [this.open, this.#opener] = [name, opener];
    closeOnBack(this.close);
    this.#redraw();
    this.#root.querySelector(".table-drawer").focus({ preventScroll: true });
  }

  button(name, count = 0) {
    const toggle = ({ currentTarget }) => (this.open === name ? this.close() : this.show(name, currentTarget));
    return iconButton(name.toLowerCase(), name, toggle, { expanded: this.open === name, count });
  }

  rules() {
    if (!this.#rules) {
      this.#rules = "Fetching the rules…";
      loadRules(this.#game).then((text) => {
        this.#rules = markdown(text);
        this.#redraw();
      });
    }
    return html`<div class="prose">${this.#rules}<p class="muted">${this.#game.credit}</p></div>`;
  }

  menu(more) {
    const links = [...NAVIGATION, me() ? ["/account", "Account"] : ["/sign-in", "Sign in"]];
    return html`<nav aria-label="Site">${links.map(([path, words]) => html`<a class="button" href=${path}>${words}</a>`)}</nav>
      <label class="field check">
        <input type="checkbox" role="switch" .checked=${alertsAreOn()} @change=${switchAlerts} />Sound and vibration
      </label>
      <button @click=${switchTheme}>Switch between light and dark</button>
      ${more}
      <p class="muted small keys">
        Tab and the arrows reach what you can play, Enter plays it, and Escape goes back. Shift with an arrow reaches
        every piece, to read about it. Plus and minus zoom.
      </p>`;
  }

  /** `bodies` has a function for each panel's name. Only the open one is called. */
  markup(bodies) {
    if (!bodies[this.open]) return nothing;
    return html`<aside class="table-drawer" tabindex="-1" aria-label="${this.open} panel" data-panel=${this.open}>
      <header><h2>${this.open}</h2>${iconButton("close", "Close", this.close)}</header>
      <div class="table-drawer-body" tabindex="0">${bodies[this.open]()}</div>
    </aside>`;
  }
}
