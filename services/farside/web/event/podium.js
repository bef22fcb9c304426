// The first three places, exactly as the server gives them.

import { ordinal } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { isKnockout, pointsInWords, wholeName } from "./words.js";

const NAMED_MAX = 12;

function step(rows, showsPoints) {
  const { rank, points } = rows[0];
  const named = rows.length > NAMED_MAX ? rows.slice(0, NAMED_MAX - 1) : rows;
  return html`<li class="place-${rank} ${rows.length > 2 ? "crowded" : ""}">
    <p class="block">
      <strong>${ordinal(rank)}</strong>
      <span>${[rows.length > 1 && "shared", showsPoints && pointsInWords(points)].filter(Boolean).join(" · ")}</span>
    </p>
    <ul>
      ${named.map(({ entrant }) => html`<li>${wholeName(entrant)}</li>`)}
      ${named.length < rows.length ? html`<li class="muted">and ${rows.length - named.length} more</li>` : nothing}
    </ul>
  </li>`;
}

export function podium(event) {
  const { groups } = event.podium;
  const stage = event.stages[event.podium.stage - 1];
  const group = ({ name, rows }) => {
    const steps = [...new Set(rows.map(({ rank }) => rank))].map((rank) => rows.filter((row) => row.rank === rank));
    const title = [event.kind === "league" && stage.name, stage.groups.length > 1 && name].filter(Boolean).join(", ");
    return html`<section>
      ${title ? html`<h2>${title}</h2>` : nothing}
      <ol class="podium" aria-label="Podium">${steps.map((each) => step(each, !isKnockout(stage)))}</ol>
    </section>`;
  };
  return html`<div class="podiums space ${groups.length > 1 ? "several" : ""}">${groups.map(group)}</div>`;
}
