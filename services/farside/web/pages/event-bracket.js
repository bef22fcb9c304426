// A knockout, with a column for each round.

import { Bracket, panToTheNews } from "../event/bracket.js";
import { EventPage } from "../event/frame.js";
import { Pager } from "../event/pager.js";
import { isKnockout } from "../event/words.js";
import { html, nothing } from "../vendor/lit-html.js";

// A double elimination of 64 players, or a single one of 128, is shown whole.
const SECTION_TABLES_MAX = 127;

export default function (page) {
  function fetch(event, read) {
    const stages = event.stages.filter(isKnockout);
    const stage = stages.find(({ stage }) => stage === view.chosen("stage")) ?? stages.at(-1);
    return stage ? read("ListRounds", { stage: stage.stage, bracket: !view.whole, around: view.whole ? 0 : event.you?.entrant.entrant, ...pager.asked }) : {};
  }
  const view = new EventPage(page, { tab: "/bracket", fetch, body });
  const pager = new Pager(view, "part", { rows: SECTION_TABLES_MAX, searchedFrom: 2 });
  let shown = "";

  function body(event, answer) {
    const { stage } = answer;
    if (!stage) return html`<p class="empty">The bracket will be here when a knockout begins.</p>`;
    const section = `${stage.stage} ${answer.paging?.offset} ${pager.search}`;
    if (shown !== section) queueMicrotask(() => panToTheNews(pager.search));
    shown = section;
    const bracket = new Bracket(event, answer);
    return html`${view.stageSwitcher(stage, event.stages.filter(isKnockout))}
      <div class="row spread heading"><h2>${stage.name}</h2>${view.waysOut("pairings")}</div>
      ${answer.bracket[0].reseated && stage.rounds > 1 ? html`<p class="muted small">Each round is seated afresh, from all who went through.</p>` : nothing}
      ${pager.around(answer.paging, bracket.onScreen, { inSections: true })} ${bracket.onPaper}`;
  }
}
