// The first three places, exactly as the server gives them.

import { ordinal } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { figure, isKnockout, pointsInWords, wholeName } from "./words.js";

const NAMED_MAX = 12;

function step(rows, showsPoints, name) {
  const { rank, points } = rows[0];
  const named = rows.length > NAMED_MAX ? rows.slice(0, NAMED_MAX - 1) : rows;
  return html`<li class="place-${rank} ${rows.length > 2 ? "crowded" : ""}">
    <p class="block">
      <strong>${ordinal(rank)}</strong>
      <span>${[rows.length > 1 && "shared", showsPoints && pointsInWords(points)].filter(Boolean).join(" · ")}</span>
    </p>
    <ul>
      ${named.map((row) => html`<li>${name(row)}</li>`)}
      ${named.length < rows.length ? html`<li class="muted">and ${rows.length - named.length} more</li>` : nothing}
    </ul>
  </li>`;
}

function steps(rows, label, showsPoints, name) {
  const level = [...new Set(rows.map(({ rank }) => rank))].map((rank) => rows.filter((row) => row.rank === rank));
  return html`<ol class="podium" aria-label=${label}>${level.map((each) => step(each, showsPoints, name))}</ol>`;
}

export function teamPodium({ podium: { teams } }) {
  const member = ({ entrant, points }) => html`<span>${wholeName(entrant)} ${figure(points)}</span>`;
  const team = ({ name, members }) =>
    html`<bdi class="name">${name}</bdi><small class="counted">${members.slice(0, NAMED_MAX).map(member)}</small>`;
  return teams.length ? html`<section><h2>Teams</h2>${steps(teams, "Teams' podium", true, team)}</section>` : nothing;
}

export function podium(event) {
  const { groups, teams } = event.podium;
  const stage = event.stages[event.podium.stage - 1];
  const group = ({ name, rows }) => {
    const title = [event.kind === "league" && stage.name, stage.groups.length > 1 && name].filter(Boolean).join(", ");
    return html`<section>
      ${title ? html`<h2>${title}</h2>` : nothing}
      ${steps(rows, "Podium", !isKnockout(stage), ({ entrant }) => wholeName(entrant))}
    </section>`;
  };
  return html`<div class="podiums space ${groups.length + Boolean(teams.length) > 1 ? "several" : ""}">${groups.map(group)}${teamPodium(event)}</div>`;
}
