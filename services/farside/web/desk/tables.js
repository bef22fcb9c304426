// The director's orders about one table.

import { isArena, isArenaRound } from "../event/arena.js";
import { isBye, isOpen } from "../event/tables.js";
import { nameOf, roundName } from "../event/words.js";
import { clockInWords } from "../setup/clocks.js";
import { field, select } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { waitingReports } from "./reports.js";
import { resultForm } from "./results.js";

export const minutesField = () => field("Minutes", html`<input name="minutes" type="number" min="0.1" step="any" value="5" required />`);

const playAgain = (desk, { round, table, stamp }) =>
  desk.order({
    heading: `Play again: table ${table}`,
    button: "Play again",
    about: desk.event.settings.in_person ? "This clears the table's result." : "The table starts again, on a fresh deal. What was played at it is set aside.",
    call: "ReplayTable",
    seen: stamp,
    preview: "at once",
    request: () => ({ round, table }),
  });

function menu(desk, shown, isLatest) {
  const { round, table, seats, paused } = shown;
  const { settings } = desk.event;
  const order = (words, call, more = {}) => [words, () => desk.order({ heading: `${words}: table ${table}`, button: words, call, seen: shown.stamp, request: () => ({ round, table }), ...more })];
  const running = isOpen(shown) && !settings.in_person;
  const clocks = [[0, "Everyone at the table"], ...seats.map(({ entrant }) => [entrant.entrant, nameOf(entrant)])];
  desk.dialog.menu(`${roundName(desk.event, round)}, table ${table}`, [
    running && !desk.event.paused && order(paused ? "Resume" : "Pause", paused ? "ResumeEvent" : "PauseEvent", { request: () => ({ table }) }),
    running && clockInWords(settings.clock) !== clockInWords({}) && order("Add time", "AddTime", {
      fields: html`<div class="pair">${minutesField()} ${field("To the clock of", select("entrant", clocks))}</div>`,
      request: ({ minutes, entrant }) => ({ table, seconds: minutes * 60, entrant: Number(entrant) }),
    }),
    isLatest && (isOpen(shown) || !isArenaRound(desk.event, desk.event.round)) && ["Play again", () => playAgain(desk, shown)],
    shown.status !== "void" && !(isLatest && shown.label) && order("Void", "VoidResult", { about: "The table counts for nothing.", preview: "at once", danger: true }),
  ]);
}

export function tableControls(desk, table, isLatest) {
  if (isBye(table)) return nothing;
  const awaited = table.status === "seating" ? table.seats.filter((seat) => !seat.seated && !seat.forfeited) : [];
  // An arena's tables move about, so one tap could land on the wrong one.
  const hasQuickResults = !isArena(desk.event.stages.find(({ first_round }) => first_round === table.round));
  const words = isOpen(table) ? "Enter result" : "Correct";
  return html`${waitingReports(desk, table)}<div class="row orders">
    ${awaited.map(({ entrant }) => desk.button(`${nameOf(entrant)} is here`, "MarkPresent", { entrant: entrant.entrant, seen: entrant.stamp }, "slim"))}
    ${isOpen(table) && table.seats.some(({ entrant }) => entrant.replaced) ? html`<button class="slim primary" @click=${() => playAgain(desk, table)}>Restart the table</button>` : nothing}
    <button class="slim" aria-label="${words}: table ${table.table}" @click=${() => resultForm(desk, table)}>${words}</button>
    <button class="slim" aria-label="More: table ${table.table}" @click=${() => menu(desk, table, isLatest)}>More</button>
    ${table.seats.length === 2 && hasQuickResults ? [desk.results.draw(table), desk.results.refusal(table)] : nothing}
  </div>`;
}
