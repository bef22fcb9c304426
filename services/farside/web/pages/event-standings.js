// A stage's standings, or a season's divisions.

import { EventPage } from "../event/frame.js";
import { Pager } from "../event/pager.js";
import { podium } from "../event/podium.js";
import { standingsHeading, standingsNotes, standingsTable, tiebreakLegend } from "../event/standings.js";
import { html, nothing } from "../vendor/lit-html.js";

export default function (page) {
  const fetch = (event, read) => read("GetStandings", { stage: event.stages[view.chosen("stage") - 1]?.stage, ...pager.asked });
  const view = new EventPage(page, { tab: "/standings", fetch, body });
  const pager = new Pager(view, "places");

  function body(event, standings) {
    const { stage, groups, tiebreaks } = standings;
    if (!stage) return html`<p class="empty">The standings will be here when the first round starts.</p>`;
    return html`${view.stageSwitcher(stage)}
      <div class="row spread heading"><h2>${standingsHeading(standings)}</h2>${view.waysOut("standings")}</div>
      ${event.podium?.stage === stage.stage ? html`<div class="no-print">${podium(event)}</div>` : nothing} ${standingsNotes(standings)}
      ${pager.around(standings.paging, groups.map(
        ({ name, rows }) => html`<section class="card sheet">
          ${stage.groups.length > 1 || event.kind === "league" ? html`<h3>${name}</h3>` : nothing} ${standingsTable(event, standings, rows, tiebreaks)}
        </section>`,
      ))}
      ${tiebreakLegend(standings, view.event.settings)}`;
  }
}
