// Series: those that the reader directs, and all the others.

import { seriesLinks } from "../series/list.js";
import { call } from "../shell/api.js";
import { games } from "../shell/games.js";
import { me } from "../shell/me.js";
import { Action } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

const PAGE_SERIES = 24;
const OWN_MAX = 100;

export default async function ({ signal, show, title }) {
  const hosted = await games();
  const own = me() ? (await call("ListSeries", { mine: true, limit: OWN_MAX }, { signal })).series : [];
  const others = [];
  let page = "";

  async function fetch() {
    const answer = await call("ListSeries", { page, limit: PAGE_SERIES }, { signal });
    others.push(...answer.series.filter(({ series_id }) => !own.some((each) => each.series_id === series_id)));
    page = answer.next_page;
  }

  const showMore = new Action(fetch, draw);
  const section = (heading, listed) =>
    listed.length ? html`<h2>${heading}</h2>${seriesLinks(listed, hosted)}` : nothing;

  function draw() {
    show(html`<div class="stack">
      <div class="row spread"><h1>Series</h1><a class="button primary" href="/series/new">New series</a></div>
      ${section("Yours", own)}
      ${section(
        "Running",
        others.filter(({ status }) => status === "running"),
      )}
      ${section(
        "Paused or ended",
        others.filter(({ status }) => status !== "running"),
      )}
      ${page ? html`<p><button @click=${showMore.run}>Show more</button></p>` : nothing} ${showMore.refusal}
      ${own.length || others.length ? nothing : html`<p class="empty">There is no series yet. A series repeats an event, such as every Wednesday at 19:30, and keeps a season table.</p>`}
    </div>`);
  }

  title("Series");
  await fetch();
  draw();
}
