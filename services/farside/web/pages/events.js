// Tournaments and leagues: the reader's own, those to enter, those in play, and the archive.

import { eventLinks } from "../event/list.js";
import { call, callArchived, poll } from "../shell/api.js";
import { games } from "../shell/games.js";
import { me } from "../shell/me.js";
import { onAnyRename } from "../shell/names.js";
import { Action } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

const REFRESH_MS = 8_000;
const PAGE_EVENTS = 12;
const PAGES_READ_MAX = 25;

export default async function ({ signal, show, title, fail }) {
  const hosted = await games();
  const sections = [
    me() && ["Yours", { mine: true }],
    ["Open for entries", { status: "registration" }],
    ["In play", { status: "running" }],
    ["Finished", { status: "finished" }],
  ]
    .filter(Boolean)
    .map(([heading, request]) => ({ heading, request, wanted: PAGE_EVENTS, events: [], more: false }));

  async function fetch(section) {
    const found = [];
    let page = "";
    for (let read = 0; read < PAGES_READ_MAX && found.length < section.wanted && (page || !read); read++) {
      const ask = (section.request.status ?? "finished") === "finished" ? callArchived : call;
      const answer = await ask("ListEvents", { ...section.request, page, limit: PAGE_EVENTS }, { signal });
      if (answer.fault) return Object.assign(section, answer);
      found.push(...answer.events);
      page = answer.next_page;
    }
    Object.assign(section, { events: found, more: Boolean(page), fault: "" });
  }

  const showMore = new Action((section) => fetch(Object.assign(section, { wanted: section.wanted + PAGE_EVENTS })), draw);

  function draw() {
    const seen = new Set();
    const listed = (section) => {
      const events = section.events.filter(({ event_id }) => !seen.has(event_id) && seen.add(event_id));
      if (!events.length && section.fault) return html`<h2>${section.heading}</h2><p class="muted">${section.fault}</p>`;
      if (!events.length && !section.more) return nothing;
      return html`<h2>${section.heading}</h2>
        ${eventLinks(events, hosted)} ${section.more ? html`<p><button @click=${() => showMore.run(section)}>Show more</button></p>` : nothing}`;
    };
    const lists = sections.map(listed);
    show(html`<div class="stack">
      <div class="row spread">
        <h1>Events</h1>
        <div class="row"><a class="button primary" href="/events/new">New tournament</a><a class="button" href="/events/new?kind=league">New league</a><a class="button" href="/series">Series</a></div>
      </div>
      ${lists} ${showMore.refusal}
      ${seen.size || sections.some(({ fault }) => fault) ? nothing : html`<p class="empty">There is no event yet. Anyone can run one, from a club night to a league that lasts months.</p>`}
    </div>`);
  }

  title("Events");
  const refresh = async () => draw(await Promise.all(sections.map(fetch)));
  onAnyRename(() => refresh().catch(fail), signal);
  await poll(refresh, REFRESH_MS, signal);
}
