// An event's teams: their standings, and the field in which one is named.

import { counted, field, ordinal, select, tag } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { addressOf, entrantLink, figure, isYou, pointsInWords } from "./words.js";

const SUGGESTED_MAX = 200;

function members(event, { rank, size, members }) {
  const member = ({ entrant, points, counts }) =>
    html`<li class=${rank && !counts ? "muted" : ""}>
      ${entrantLink(event, entrant)}${counts ? html` <b>${figure(points)}</b>` : nothing}${tag(isYou(event, entrant) && "you")}
    </li>`;
  const more = size - members.length;
  if (!size) return html`<small class="muted">Nobody yet</small>`;
  if (!members.length) return nothing;
  return html`<ul class="team-members">${members.map(member)}${more ? html`<li class="muted">and ${more} more</li>` : nothing}</ul>`;
}

/** `rows` are from GetTeamStandings. `controls(row)` goes at the end of each. */
export function teamsTable(event, rows, controls) {
  const isRanked = rows.some(({ rank }) => rank);
  const place = ({ rank, shares_rank }) =>
    rank
      ? `${shares_rank ? "=" : ""}${rank}`
      : html`<span aria-hidden="true">–</span><span class="unseen">No place</span>`;
  const row = (team) => html`<tr class=${team.team && team.team === event.you?.team?.team ? "you" : ""}>
    ${isRanked ? html`<td class="number">${place(team)}</td>` : nothing}
    <td class="name">
      <strong><bdi>${team.name}</bdi></strong>
      ${team.tiebreak ? html`<small class="muted">ahead ${team.tiebreak}</small>` : nothing} ${members(event, team)}
    </td>
    <td class="number points">${isRanked ? figure(team.points) : team.size}</td>
    ${controls ? html`<td class="controls no-print">${controls(team)}</td>` : nothing}
  </tr>`;
  return html`<table class="standings teams">
    <thead>
      <tr>
        ${isRanked ? html`<th class="number">Place</th>` : nothing}<th>Team</th>
        <th class="number">${isRanked ? "Points" : "Players"}</th>${controls ? html`<td class="no-print"></td>` : nothing}
      </tr>
    </thead>
    <tbody>${rows.map(row)}</tbody>
  </table>`;
}

/** The first few, and the reader's own. */
export function leadingTeams(event, { rows }) {
  const own = event.you?.team;
  if (!rows.length) return nothing;
  return html`<section class="card stack">
    <div class="row spread"><h2>Teams</h2><a href=${addressOf(event, "/teams")}>In full</a></div>
    ${teamsTable(event, own?.rank && !rows.some(({ team }) => team === own.team) ? [...rows, own] : rows)}
  </section>`;
}

/** A field called "team". The teams so far are suggested, unless the director has listed them. */
export function teamField(view, chosen = "", label = "Team") {
  const { teams } = view.event.settings;
  if (!teams) return nothing;
  if (teams.names.length) {
    const names = [...new Set([...teams.names, chosen])].filter(Boolean);
    return field(label, select("team", [["", "No team"], ...names.map((name) => [name, name])], chosen));
  }
  async function suggest({ target }) {
    const { rows } = await view.ask("GetTeamStandings", { limit: SUGGESTED_MAX }).catch(() => ({ rows: [] }));
    target.list?.replaceChildren(...rows.map(({ name }) => new Option(name)));
  }
  // A dialog may have this field while the page has it too.
  const id = `teams-${label.replaceAll(" ", "-")}`;
  return html`${field(
    label,
    html`<input name="team" maxlength="80" autocomplete="off" list=${id} value=${chosen} @focus=${suggest} />`,
    "Pick one, or type a new name. Leave it empty for none.",
  )}<datalist id=${id}></datalist>`;
}

/** For someone who enters. With listed teams they must choose, if only to play for none. */
export function entryTeamField(view, chosen) {
  const names = view.event.settings.teams?.names ?? [];
  if (chosen || !names.length) return teamField(view, chosen);
  // `required` refuses only the first option's empty value.
  const option = (name) => html`<option value=${name}>${name}</option>`;
  return field(
    "Team",
    html`<select name="team" required><option value="">Choose a team</option>${names.map(option)}<option value="">No team</option></select>`,
  );
}

/** For the reader's own place. */
export function ownTeam(view, dialog) {
  const { settings, you } = view.event;
  if (!settings.teams) return nothing;
  const { team } = you;
  const choose = () =>
    dialog.ask({
      heading: "Your team",
      about: "Once you have had a table, only a director can change it.",
      fields: teamField(view, team?.name, "Play for"),
      button: "Save",
      send: async (values) => {
        await view.ask("ChooseTeam", values).then(view.refresh);
      },
    });
  const place = team?.rank
    ? `: ${team.shares_rank ? "joint " : ""}${ordinal(team.rank)}, with ${pointsInWords(team.points)}`
    : "";
  return html`<p class="row own-team">
    <span>${team ? html`Your team is <strong><bdi>${team.name}</bdi></strong>${place}.` : "You have no team."}</span>
    ${you.may_choose_team ? html`<button class="slim" @click=${choose}>${team ? "Change team" : "Choose a team"}</button>` : nothing}
  </p>`;
}

export const teamsInWords = ({ best, may_meet }) =>
  `Ranked by their best ${best === 1 ? "player" : counted(best, "player")}${may_meet ? "" : ", and kept apart where possible"}`;
