// Who plays whom, round by round. For a league, its fixtures.

import { EventPage } from "../event/frame.js";
import { sheetLinks, tableCards } from "../event/tables.js";
import { isKnockout } from "../event/words.js";
import { switcher, tag, when } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

export default function (page) {
  const view = new EventPage(page, { tab: "/pairings", fetch, body });

  async function fetch(event, ask) {
    const stage = event.stages[view.chosen("stage") - 1] ?? event.stages.at(-1);
    if (!stage) return null;
    const { rounds } = await ask("ListRounds", { stage: stage.stage });
    const round = rounds.find(({ round }) => round === view.chosen("round")) ?? rounds.findLast(({ status }) => status !== "scheduled");
    return { stage, rounds, round };
  }

  function body(event, data) {
    if (!data?.round) return html`<p class="empty">The pairings will be here when the first round starts.</p>`;
    const { stage, rounds, round } = data;
    const choices = rounds.map(({ round, name }, index) => [round, isKnockout(stage) ? name : rounds.length > 5 ? index + 1 : `Round ${index + 1}`]);
    return html`${view.stageSwitcher(stage)}
      ${rounds.length > 1 ? switcher("Round", choices, round.round, (round) => view.choose({ stage: stage.stage, round })) : nothing}
      <div class="row spread heading">
        <div>
          <h2>${round.name} ${tag(round.status === "scheduled" && "to come")}</h2>
          ${round.starts_ms ? html`<small class="muted">${when(round.starts_ms)}</small>` : nothing}
        </div>
        ${view.waysOut("pairings", round.status === "scheduled" ? nothing : sheetLinks(event, round, "slim"))}
      </div>
      ${tableCards(event, round)}`;
  }
}
