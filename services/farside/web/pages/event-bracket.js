// A knockout, with a column for each round.

import { EventPage } from "../event/frame.js";
import { tableCard } from "../event/tables.js";
import { isKnockout } from "../event/words.js";
import { counted } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

/** Puts each table beside the one that its winners went on to. */
function lineUp(columns) {
  for (let at = columns.length - 2; at >= 0; at--) {
    const later = columns[at + 1].tables.flatMap(({ seats }) => seats.map(({ entrant }) => entrant.entrant));
    const position = ({ seats }) => Math.min(later.length, ...seats.map(({ entrant }) => later.indexOf(entrant.entrant)).filter((index) => index >= 0));
    columns[at].tables.sort((a, b) => position(a) - position(b));
  }
  return columns;
}

function side(event, rounds, belongs, toCome = 0) {
  const columns = lineUp(rounds.map(({ name, tables }) => ({ name, tables: tables.filter(belongs) })).filter(({ tables }) => tables.length));
  const column = ({ name, tables }) => html`<section>
    <h3>${tables[0].label || name}</h3>
    <div>${tables.map((table) => tableCard(event, { ...table, label: "" }))}</div>
  </section>`;
  return html`<div class="bracket scrolls" tabindex="0" role="region" aria-label="Bracket">
    ${columns.map(column)}
    ${toCome > 0 ? html`<section><h3>Still to come</h3><div><p class="empty">${counted(toCome, "more round")}</p></div></section>` : nothing}
  </div>`;
}

export default function (page) {
  function fetch(event, ask) {
    const stages = event.stages.filter(isKnockout);
    const stage = stages.find(({ stage }) => stage === view.chosen("stage")) ?? stages.at(-1);
    return stage ? ask("ListRounds", { stage: stage.stage }) : {};
  }
  const view = new EventPage(page, { tab: "/bracket", fetch, body });

  function body(event, { stage, rounds }) {
    if (!stage) return html`<p class="empty">The bracket will be here when a knockout begins.</p>`;
    const isLower = ({ label }) => label.startsWith("Losers");
    return html`${view.stageSwitcher(stage, event.stages.filter(isKnockout))}
      <div class="row spread"><h2>${stage.name}</h2>${view.waysOut("pairings")}</div>
      ${side(event, rounds, (table) => !isLower(table), stage.rounds - stage.rounds_released)}
      ${rounds.some(({ tables }) => tables.some(isLower)) ? html`<h2>After one loss</h2>${side(event, rounds, isLower)}` : nothing}`;
  }
}
