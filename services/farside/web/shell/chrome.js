// What surrounds every page: the header, and the notice that the server is out of reach.

import { html, nothing, render } from "../vendor/lit-html.js";
import { connection } from "./api.js";
import { identity, me } from "./me.js";
import { NAVIGATION } from "./routes.js";
import { keep, kept } from "./storage.js";

const ICON = new URL("../icon.svg", import.meta.url).href;
const root = document.documentElement;
const isDark = () => (root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) === "dark";

export function switchTheme() {
  keep("theme", (root.dataset.theme = isDark() ? "light" : "dark"));
  drawChrome();
}

export const awayWords = () => connection.fault || `Reconnecting to the server…${connection.cut ? " Clocks run on while you are offline." : ""}`;

const link = ([path, words]) =>
  html`<a href=${path} aria-current=${location.pathname === path ? "page" : nothing}>${words}</a>`;

export function drawChrome() {
  render(
    html`
      <a class="skip button" href="#page">Skip to the page</a>
      <header class="masthead">
        <a class="brand" href="/"><img src=${ICON} alt="" width="26" height="26" />Farside</a>
        <nav aria-label="Site">${NAVIGATION.map(link)}</nav>
        <a class="account" href=${me() ? "/account" : "/sign-in"}>${me()?.name ?? "Sign in"}</a>
        <button class="quiet icon" aria-label="Use the ${isDark() ? "light" : "dark"} look" @click=${switchTheme}>
          <svg viewBox="0 0 20 20" width="18" height="18" aria-hidden="true">
            <circle cx="10" cy="10" r="8" fill="none" stroke="currentColor" stroke-width="2" />
            <path d="M10 2a8 8 0 0 1 0 16z" fill="currentColor" />
          </svg>
        </button>
      </header>
      <div role="status">
        ${connection.away && root.dataset.layout !== "match" ? html`<p class="away ${connection.fault && "lasting"}">${awayWords()}</p>` : nothing}
      </div>
    `,
    document.getElementById("chrome"),
  );
}

if (kept("theme")) root.dataset.theme = kept("theme");
connection.addEventListener("change", drawChrome);
identity.addEventListener("change", drawChrome);
