// A knockout, with a column for each round.

import { Bracket, panToTheNews } from "../event/bracket.js";
import { EventPage } from "../event/frame.js";
import { isKnockout } from "../event/words.js";
import { html, nothing } from "../vendor/lit-html.js";

export default function (page) {
  function fetch(event, ask) {
    const stages = event.stages.filter(isKnockout);
    const stage = stages.find(({ stage }) => stage === view.chosen("stage")) ?? stages.at(-1);
    return stage ? ask("ListRounds", { stage: stage.stage }) : {};
  }
  const view = new EventPage(page, { tab: "/bracket", fetch, body });
  let shown = 0;

  function body(event, answer) {
    const { stage } = answer;
    if (!stage) return html`<p class="empty">The bracket will be here when a knockout begins.</p>`;
    if (shown !== stage.stage) queueMicrotask(panToTheNews);
    shown = stage.stage;
    const bracket = new Bracket(event, answer);
    return html`${view.stageSwitcher(stage, event.stages.filter(isKnockout))}
      <div class="row spread heading"><h2>${stage.name}</h2>${view.waysOut("pairings")}</div>
      ${answer.bracket[0].reseated && stage.rounds > 1 ? html`<p class="muted small">Each round is seated afresh, from all who went through.</p>` : nothing}
      ${bracket.onScreen} ${bracket.onPaper}`;
  }
}
