// Opens the page for the address. docs/site.md says what a page is given.

import { html, nothing, render } from "../vendor/lit-html.js";
import { mentioned, Refusal } from "./api.js";
import { drawChrome } from "./chrome.js";
import { me } from "./me.js";
import { ROUTES } from "./routes.js";
import { addStyles } from "./widgets.js";

// The pages on the way to a first match do without these style sheets.
export const LATER_STYLES = ["events", "bracket", "event-sheets", "hall"].map((name) => new URL(`../styles/${name}.css`, import.meta.url).pathname);
const FIRST_PAGES = /^\/($|games\/|matches\/)/;

const main = document.getElementById("page");
let leaving = new AbortController();
// What lies over the page, as functions that close it. One entry in the history stands for them all.
const sheets = new Set();
let openPath = "";
let onSheetEntry = false;
let reminders = null;

function paramsOf(pattern, path) {
  const wanted = pattern.split("/");
  const parts = path.replace(/(.)\/$/, "$1").split("/");
  if (wanted.length !== parts.length) return null;
  const params = {};
  for (const [index, part] of wanted.entries()) {
    if (part.startsWith(":")) params[part.slice(1)] = decodeURIComponent(parts[index]);
    else if (part !== parts[index]) return null;
  }
  return params;
}

export function route(path, routes = ROUTES) {
  for (const [pattern, load] of routes) {
    const params = paramsOf(pattern, path);
    if (params) return { load, params };
  }
  throw new Refusal("not_found", "There is no page at this address.");
}

const apology = (message) => html`
  <section class="narrow card stack">
    <h1>This page can't be shown</h1>
    <p class="refusal" role="alert">${message}</p>
    <p><a class="button" href="/">Go to the front page</a></p>
  </section>
`;

async function open(followed) {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const show = (markup) => signal.aborted || render(markup, main);
  const title = (text) => signal.aborted || (document.title = text ? `${text} · Farside` : "Farside");
  const fail = (error) => {
    if (signal.aborted) return;
    if (!(error instanceof Refusal)) console.error(error);
    show(apology(error.message));
    leaving.abort();
  };
  // An upgraded server no longer has this edition's files, so a failed import takes a real page load.
  const imported = (module) =>
    new Promise((resolve, reject) => {
      module.then((found) => signal.aborted || resolve(found), (error) => (followed ? location.reload() : reject(error)));
    });
  sheets.clear();
  [openPath, onSheetEntry] = [location.pathname, Boolean(history.state?.sheet)];
  mentioned.clear();
  render(nothing, main);
  delete document.documentElement.dataset.layout;
  title("");
  drawChrome();
  dispatchEvent(new Event("page-opened"));
  // A newcomer on the way to a first match has no other to be reminded of.
  if (me() && !(followed && openPath.startsWith("/matches/"))) reminders ??= import("./reminders.js");
  reminders?.then(({ remind }) => remind(), () => {});
  try {
    const { load, params } = route(location.pathname);
    const styles = FIRST_PAGES.test(openPath) ? [] : LATER_STYLES.map(addStyles);
    const [page] = await imported(Promise.all([load(), ...styles]));
    document.body.classList.toggle("plain", Boolean(page.plain));
    await page.default({ params, query: new URLSearchParams(location.search), signal, show, title, fail, imported });
  } catch (error) {
    fail(error);
  }
}

export function go(address, { replace = false } = {}) {
  history[replace || onSheetEntry ? "replaceState" : "pushState"](null, "", address);
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
  open(true);
}

/** Draws the open page anew, from the server. */
export const reopen = () => open(true);

/** Keeps the address in step with the page, so that a link opens the same thing. Empty values are left out. */
export function setQuery(values) {
  const query = new URLSearchParams(Object.entries(values).filter(([, value]) => (value ?? "") !== ""));
  history.replaceState(history.state, "", location.pathname + (String(query) && `?${query}`));
}

/** While `isOpen`, the browser's Back calls `close` and stays on the page. */
export function closeOnBack(close, isOpen = true) {
  if (!isOpen) return sheets.delete(close);
  sheets.add(close);
  if (!onSheetEntry) history.pushState({ sheet: true }, "");
  onSheetEntry = true;
}

function travel({ state }) {
  const left = onSheetEntry;
  onSheetEntry = Boolean(state?.sheet);
  if (location.pathname !== openPath || left === onSheetEntry) return open(true);
  if (onSheetEntry) return;
  const [top, ...under] = [...sheets].reverse();
  // A sheet that was closed by its button has left its entry behind.
  if (!top) return history.back();
  top();
  if (under.length) closeOnBack(under[0]);
}

function follow(event) {
  const link = event.target.closest("a[href]");
  if (!link || event.defaultPrevented || event.button || event.metaKey || event.ctrlKey || event.shiftKey) return;
  if (link.origin !== location.origin || link.target || link.hasAttribute("download")) return;
  event.preventDefault();
  if (link.getAttribute("href").startsWith("#")) {
    const there = document.getElementById(link.hash.slice(1));
    there?.scrollIntoView();
    there?.focus();
  } else go(link.href);
}

export function startRouter() {
  addEventListener("click", follow);
  addEventListener("popstate", travel);
  open(false);
}
