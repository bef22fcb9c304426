// A series' season table, alone.

import { Pager } from "../event/pager.js";
import { howItIsScored, seasonTable, teamsCard } from "../series/table.js";
import { dayAndTime } from "../series/words.js";
import { call, stream } from "../shell/api.js";
import { counted } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

export default async function ({ params, signal, show, title, fail }) {
  const asked = { series_id: params.id };
  const pager = new Pager({ signal, event: {}, update }, "players");
  let series;
  let fetches = 0;

  async function update() {
    const number = ++fetches;
    const table = await call("GetSeasonTable", { ...asked, ...pager.asked }, { signal });
    if (number !== fetches) return;
    const [next] = series.next_starts_ms;
    title(series.name);
    show(html`<div class="event series stack">
      <header>
        <h1><bdi>${series.name}</bdi></h1>
        ${next ? html`<p class="muted">Next: ${dayAndTime(next)}</p>` : nothing}
      </header>
      <section class="card stack">
        ${table.unavailable ? html`<p class="notice">This leaves out ${counted(table.unavailable, "archived event")} that can't be read just now.</p>` : nothing}
        ${table.events.length ? pager.around(table.paging, seasonTable(table)) : html`<p class="muted">The season table begins when the first event has finished.</p>`}
        <p class="muted small">${howItIsScored(series)}</p>
      </section>
      ${teamsCard(table)}
    </div>`);
  }

  function take(latest) {
    series = latest;
    update().catch(fail);
  }

  await stream("WatchSeries", asked, take, { signal });
}
