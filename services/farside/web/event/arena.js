// An arena's countdown, its Pause button, and each player's run of results.

import { clockTime } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { figure } from "./words.js";

const WINS_FOR_A_STREAK = 2;
const MARKS = { w: "won", d: "drew", l: "lost" };

/** For a Stage or a StagePlan. */
export const isArena = (stage) => stage?.format === "arena";
export const isArenaRound = (event, round) => isArena(event.stages[round.stage - 1]);

export const untilBell = (bellMs) =>
  html`<span class="countdown bell" role="timer">${clockTime(bellMs - Date.now())}</span> to the bell`;

/** `action` is an Action that takes the name of a call. */
export function pauseButton({ may_pause, entrant, match_id }, action, kind = "") {
  if (!may_pause) return nothing;
  const [call, words] = entrant.paused
    ? ["ResumePlace", "Resume"]
    : ["PausePlace", match_id ? "Pause after this" : "Pause"];
  return html`<button class="${kind} ${entrant.paused ? "primary" : ""}" ?disabled=${action.busy}
    title="A pause gets you no new table. A match in play goes on." @click=${() => action.run(call)}>${words}</button>`;
}

export const isOnStreak = (standing) => standing?.streak >= WINS_FOR_A_STREAK;

/** Where there is too little room, the oldest are cut off. */
export function runOf({ run, run_points }) {
  const marks = [...run].map((mark, at) => [MARKS[mark.toLowerCase()], mark < "a", figure(run_points[at])]);
  if (!marks.length) return nothing;
  const inWords = marks.map(([how, , points]) => `${how} ${points}`).join(", ");
  return html`<span class="run" role="img" aria-label="Latest results: ${inWords}">
    ${marks.reverse().map(([how, doubled, points]) => html`<span class="${how} ${doubled ? "doubled" : ""}">${points}</span>`)}
  </span>`;
}
