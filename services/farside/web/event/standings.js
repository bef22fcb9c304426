// Standings as tables, and what their columns mean.

import { facts, tag } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { isArena, isOnStreak, runOf } from "./arena.js";
import { entrantLink, figure, isYou, statusOf, teamOf, TIEBREAKS } from "./words.js";

const FATES = { advances: "▲ advances", promoted: "▲ up", relegated: "▼ down", out: "out" };
const described = (tiebreak) => TIEBREAKS[tiebreak] ?? [tiebreak, tiebreak, ""];

/** Who would make a cut is shown only from the last round on, and not where a tie lies across the line. */
function fateOf({ stage, after_round }, { fate, tied_at_line }) {
  if (stage.finished_ms || fate !== "advances") return FATES[fate];
  const isLastRound = after_round - stage.first_round + 2 >= stage.rounds;
  return isLastRound && !tied_at_line && "▲ on course to go through";
}

/** `rows` may be only some of a group's. */
export function standingsTable(event, standings, rows, tiebreaks) {
  const heading = (tiebreak) => html`<th class="number"><abbr title=${described(tiebreak)[0]}>${described(tiebreak)[1]}</abbr></th>`;
  return html`<div class="scrolls" tabindex="0" role="region" aria-label="Standings">
    <table class="standings">
      <thead>
        <tr><th class="number">Place</th><th>Player</th><th class="number">Points</th><th class="number minor">Played</th>${tiebreaks.map(heading)}</tr>
      </thead>
      <tbody>
        ${rows.map(
          (row) => html`<tr class=${isYou(event, row.entrant) ? "you" : ""}>
            <td class="number">${row.placed ? `${row.shares_rank ? "=" : ""}${row.rank}` : html`<span aria-hidden="true">–</span><span class="unseen">No place</span>`}</td>
            <td class="name">
              ${entrantLink(event, row.entrant)} ${tag(isYou(event, row.entrant) && "you")}
              ${teamOf(row.entrant)} ${tag(fateOf(standings, row), row.fate)} ${tag(statusOf(row.entrant))}
              ${tag(!standings.stage.finished_ms && isOnStreak(row) && "×2", "strong")} ${runOf(row)}
            </td>
            <td class="number points">${figure(row.points)}</td>
            <td class="number minor muted">${row.played}</td>
            ${tiebreaks.map((_, column) => html`<td class="number muted">${figure(row.tiebreaks[column])}</td>`)}
          </tr>`,
        )}
      </tbody>
    </table>
  </div>`;
}

export function standingsHeading({ stage, after_round }) {
  const played = after_round - stage.first_round + 1;
  if (stage.finished_ms) return `${stage.name}: ${/final/i.test(stage.name) ? "how it ended" : "final standings"}`;
  if (isArena(stage)) return `${stage.name}: live standings`;
  return `${stage.name}: ${played < stage.rounds_released ? `round ${played + 1} of ${stage.rounds} in play` : `after round ${played} of ${stage.rounds}`}`;
}

/** The tie-breaks that decided something, or why nobody won. */
export function standingsNotes({ notes, stage }) {
  const said = notes.length ? notes : [stage.note].filter(Boolean);
  return said.length ? html`<div class="notice">${said.map((note) => html`<p>${note}</p>`)}</div>` : nothing;
}

export const tiebreakLegend = ({ tiebreaks, groups, stage }, { boxed_game }) => html`
  <section class="card stack legend">
    <h2>How places are decided</h2>
    <p>
      ${stage.layout === "bracket"
        ? "By how far each player got."
        : `By points${tiebreaks.length ? ", and then by each of these in turn" : ""}. Players who are still level share a place.`}
      ${isArena(stage) ? "A table gives twice its place points. After two wins in a row they double (×2), up to and including the next match that isn't won. Under each name are the latest results, with the doubled ones in gold." : ""}
      ${!stage.finished_ms && groups.some(({ rows }) => rows.some(({ fate }) => FATES[fate] && fate !== "out")) ? "Any arrows show what would happen if it ended now." : ""}
      ${boxed_game && tiebreaks.includes("game-score") ? "Game score is skipped among players of whom one sat at a table that gave no scores." : ""}
      <span class="no-print">Choose a name to see that player's own sums.</span>
    </p>
    ${tiebreaks.length ? facts(tiebreaks.map(described).map(([name, short, meaning]) => [short, html`<strong>${name}.</strong> ${meaning}`])) : nothing}
  </section>
`;
