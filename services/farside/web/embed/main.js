// Opens one embed. It has no session and no router, and its links open in a new tab.

import "./isolate.js";
import { Refusal, stream } from "../shell/api.js";
import { takeNames } from "../shell/names.js";
import { LATER_STYLES, route } from "../shell/router.js";
import { addStyles } from "../shell/widgets.js";
import { html, nothing, render } from "../vendor/lit-html.js";
import { EMBEDS } from "./routes.js";

const main = document.getElementById("page");
const theme = new URLSearchParams(location.search).get("theme");
let leaving = new AbortController();

async function open() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const show = (markup) => signal.aborted || render(markup, main);
  const title = (text) => {
    document.title = text;
  };
  const fail = (error) => {
    if (signal.aborted) return;
    if (!(error instanceof Refusal)) console.error(error);
    show(html`<p class="empty" role="alert">${error.message}</p>`);
    leaving.abort();
  };
  show(nothing);
  try {
    const { load, params } = route(location.pathname, EMBEDS);
    const styles = location.pathname.startsWith("/embed/matches/") ? [] : LATER_STYLES.map(addStyles);
    const [page] = await Promise.all([load(), ...styles]);
    const query = new URLSearchParams(location.search);
    await page.default({ params, query, signal, show, title, fail, imported: (module) => module });
  } catch (error) {
    fail(error);
  }
}

if (theme === "light" || theme === "dark") document.documentElement.dataset.theme = theme;
document.getElementById("source").href = location.pathname.replace(/^\/embed\/+/, "/").replace(/^\/\W.*/, "/");
// A name that a moderator takes away must leave other sites' pages too.
stream("WatchNames", {}, (names) => takeNames(names, open)).catch(() => {});
open();
