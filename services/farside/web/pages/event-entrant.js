// One entrant: why they stand where they do, and why they got each table.

import { EventPage } from "../event/frame.js";
import { isBye, tableCard } from "../event/tables.js";
import { statusOf, wholeName } from "../event/words.js";
import { isHostedBot } from "../players/links.js";
import { tag } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

export default function (page) {
  function fetch(_, read) {
    const entrant = Number.parseInt(page.params.entrant, 10) || -1;
    const latest = read("ExplainEntrant", { entrant });
    const stage = view.chosen("stage");
    const earlier = stage && stage < latest?.stage;
    const notIn = (refusal) => ({ ...latest, standing: [refusal.message], tables: [] });
    return earlier ? { ...read("ExplainEntrant", { entrant, stage }, notIn), stage, last: latest.stage } : { ...latest, last: latest?.stage };
  }
  const view = new EventPage(page, { tab: "/entrants", fetch, body });

  function body(event, { entrant, standing, tables, stage, last }) {
    const { player } = entrant;
    const explained = ({ table, why }) =>
      tableCard(event, table, {
        heading: `${table.round_name}, ${isBye(table) ? "a bye" : `table ${table.table}`}`,
        controls: () => html`<p class="small muted">${why}</p>`,
      });
    return html`<div class="row spread">
        <h2 class="grow">${wholeName(entrant)} ${tag(statusOf(entrant))}</h2>
        ${isHostedBot(player) ? nothing : html`<a href="/players/${player.player_id}">Profile</a>`}
      </div>
      ${view.stageSwitcher({ stage }, event.stages.slice(0, last))}
      ${standing.length
        ? html`<section class="card prose why"><h3>Why this place</h3><ul>${standing.map((line) => html`<li>${line}</li>`)}</ul></section>`
        : html`<p class="empty">They haven't played yet.</p>`}
      <div class="pairings">${tables.map(explained)}</div>`;
  }
}
