// Who plays whom, round by round. For a league, its fixtures.

import { EventPage } from "../event/frame.js";
import { Pager } from "../event/pager.js";
import { pagedTables, sheetLinks } from "../event/tables.js";
import { isKnockout } from "../event/words.js";
import { switcher, tag, when } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

const ROUND_BUTTONS_MAX = 20;

export default function (page) {
  const view = new EventPage(page, { tab: "/pairings", fetch, body });
  const pager = new Pager(view, "tables");

  function fetch(event, read) {
    const stage = event.stages[view.chosen("stage") - 1] ?? event.stages.at(-1);
    if (!stage) return null;
    const chosen = view.chosen("round");
    const rounds = read("ListRounds", { stage: stage.stage, round: chosen || (view.whole ? stage.first_round + stage.rounds_released - 1 : 0), ...pager.asked })?.rounds ?? [];
    const round = rounds.find(({ round }) => round === chosen) ?? rounds.findLast(({ status }) => status !== "scheduled");
    return { stage, rounds, round };
  }

  function body(event, data) {
    if (!data?.round) return html`<p class="empty">The pairings will be here when the first round starts.</p>`;
    const { stage, rounds, round } = data;
    const choices = rounds.map(({ round, name }, index) => [round, isKnockout(stage) ? name : rounds.length > 5 ? index + 1 : `Round ${index + 1}`]);
    const choose = (round) => view.choose({ stage: stage.stage, round });
    const option = (each) => html`<option value=${each.round} .selected=${each === round}>${each.name}</option>`;
    const list = html`<select class="no-print" aria-label="Round" @change=${({ target }) => choose(target.value)}>${rounds.map(option)}</select>`;
    return html`${view.stageSwitcher(stage)}
      ${rounds.length > ROUND_BUTTONS_MAX ? list : rounds.length > 1 ? switcher("Round", choices, round.round, choose) : nothing}
      <div class="row spread heading">
        <div>
          <h2>${round.name} ${tag(round.status === "scheduled" && "to come")}</h2>
          ${round.starts_ms ? html`<small class="muted">${when(round.starts_ms)}</small>` : nothing}
        </div>
        ${view.waysOut("pairings", round.status === "scheduled" ? nothing : sheetLinks(event, round, "slim"))}
      </div>
      ${pagedTables(event, pager, round)}`;
  }
}
