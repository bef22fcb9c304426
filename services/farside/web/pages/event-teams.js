// The teams' standings, with who counts for each.

import { EventPage } from "../event/frame.js";
import { Pager } from "../event/pager.js";
import { teamPodium } from "../event/podium.js";
import { teamsTable } from "../event/teams.js";
import { html, nothing } from "../vendor/lit-html.js";

export default function (page) {
  const fetch = (event, read) =>
    event.settings.teams &&
    read("GetTeamStandings", { stage: event.stages[view.chosen("stage") - 1]?.stage, ...pager.asked });
  const view = new EventPage(page, { tab: "/teams", fetch, body });
  const pager = new Pager(view, "teams", { searchedFrom: 8 });
  let desk = null;

  async function manage({ name }) {
    const [{ Desk }, { manageTeam }] = await Promise.all([import("../desk/desk.js"), import("../desk/teams.js")]);
    desk ??= new Desk(view, page);
    manageTeam(desk, name);
  }
  const controls = (team) =>
    html`<button class="slim" aria-label="Manage ${team.name}" @click=${() => manage(team)}>Manage</button>`;

  function body(event, standings) {
    if (!standings) return html`<p class="empty">This event has no teams.</p>`;
    const { stage, stage_name, rows, paging, rule } = standings;
    const table = rows.length
      ? html`<section class="card sheet">${teamsTable(event, rows, event.you_direct && controls)}</section>`
      : html`<p class="empty">Nobody has named a team yet.</p>`;
    const hasPodium = event.podium?.teams.length && !view.chosen("stage");
    return html`${view.stageSwitcher(event.stages[stage - 1])}
      <div class="row spread heading"><h2>${stage ? `${stage_name}: teams` : "Teams"}</h2>${view.waysOut("teams")}</div>
      ${hasPodium ? html`<div class="podiums space no-print">${teamPodium(event)}</div>` : nothing}
      ${pager.around(paging, table, { label: "Find a team or a player" })}
      <section class="card stack legend">
        <h2>How teams are ranked</h2>
        <p>${rule} Each team shows the players who count, with their points.</p>
      </section>`;
  }
}
