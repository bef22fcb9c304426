// The code that puts a page in another site, for its reader to copy.

import { Dialog } from "../shell/dialog.js";
import { field, select, textToCopy } from "../shell/widgets.js";
import { html, nothing, render } from "../vendor/lit-html.js";

const HEIGHT_PX = 640;
const KEPT = ["stage", "round", "step", "viewer", "beside"];
const THEMES = [
  ["", "The visitor's own"],
  ["light", "Light"],
  ["dark", "Dark"],
];

const escaped = (text) => text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

let dialog = null;

/** `path` is the page's own address on this site. */
export function offerEmbed(path) {
  const address = new URL(`/embed${path}`, location.href);
  // An event's link can hold its entry code, which is not for the world.
  address.search = new URLSearchParams([...address.searchParams].filter(([name]) => KEPT.includes(name)));
  const title = escaped(document.title.replace(/^● [^·]*· /, ""));
  const body = Object.assign(document.createElement("div"), { className: "stack" });

  function draw(theme) {
    if (theme) address.searchParams.set("theme", theme);
    else address.searchParams.delete("theme");
    const code = `<iframe src="${escaped(address.href)}" title="${title}" width="100%" height="${HEIGHT_PX}" style="border: 0" loading="lazy"></iframe>`;
    render(
      html`<p class="muted">Paste this into a page of your own site. It stays up to date, and shows what a visitor with no account would see.</p>
        <div @change=${({ target }) => draw(target.value)}>${field("Look", select("theme", THEMES, ""))}</div>
        ${textToCopy("Code to embed", code)}
        ${location.protocol === "http:" ? html`<p class="muted small">This server has no HTTPS, so a site with HTTPS can't show it.</p>` : nothing}
        <p class="row"><a href=${address.href} target="_blank">See how it looks</a></p>`,
      body,
    );
  }

  draw("");
  dialog ??= new Dialog(new AbortController().signal);
  dialog.show("Embed in your site", body);
}
