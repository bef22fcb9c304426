// The director's orders about one table.

import { isBye, isOpen } from "../event/tables.js";
import { nameOf, roundName } from "../event/words.js";
import { clockInWords } from "../setup/clocks.js";
import { Refusal } from "../shell/api.js";
import { field, ordinal, select } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

export const minutesField = () => field("Minutes", html`<input name="minutes" type="number" min="0.1" step="any" value="5" required />`);

function result(desk, { round, table, seats, status, stamp }) {
  const places = [["", "–"], ...seats.map((_, index) => [index + 1, ordinal(index + 1)]), [0, "Forfeit"]];
  const decided = status === "finished";
  const row = ({ entrant, rank, score }, seat) => html`<tr>
    <td><bdi>${nameOf(entrant)}</bdi></td>
    <td><label><span class="unseen">${nameOf(entrant)}'s place</span>${select(`rank.${seat}`, places, decided ? rank : "")}</label></td>
    <td><input name="score.${seat}" type="number" aria-label="${nameOf(entrant)}'s score" value=${seats.some((each) => each.score) ? score : ""} /></td>
  </tr>`;
  function request(values) {
    const [ranks, scores] = ["rank", "score"].map((name) => seats.map((_, seat) => values[`${name}.${seat}`]));
    const missing = ranks.indexOf("");
    if (missing >= 0) throw new Refusal("bad_request", `${nameOf(seats[missing].entrant)} has no place yet.`);
    return { round, table, ranks: ranks.map(Number), scores: scores.map(Number) };
  }
  desk.order({
    heading: `${roundName(desk.event, round)}, table ${table}`,
    about: "Give tied players the same place. Scores are optional. This outranks whatever the match says.",
    button: "Save the result",
    call: "SetResult",
    seen: stamp,
    preview: (decided || status === "void") && "on sending",
    fields: html`<table class="ruling"><thead><tr><th>Player</th><th>Place</th><th>Score</th></tr></thead><tbody>${seats.map(row)}</tbody></table>`,
    request,
  });
}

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
    isLatest && order("Play again", "ReplayTable", { about: "The same players, on a fresh deal. What they have played is set aside.", preview: "at once" }),
    shown.status !== "void" && order("Void", "VoidResult", { about: "The table counts for nothing.", preview: "at once", danger: true }),
  ]);
}

export function tableControls(desk, table, isLatest) {
  if (isBye(table)) return nothing;
  const awaited = table.status === "seating" ? table.seats.filter((seat) => !seat.seated && !seat.forfeited) : [];
  const words = isOpen(table) ? "Enter result" : "Correct";
  return html`<div class="row">
    ${awaited.map(({ entrant }) => desk.button(`${nameOf(entrant)} is here`, "MarkPresent", { entrant: entrant.entrant, seen: entrant.stamp }, "slim"))}
    <button class="slim" aria-label="${words}: table ${table.table}" @click=${() => result(desk, table)}>${words}</button>
    <button class="slim" aria-label="More: table ${table.table}" @click=${() => menu(desk, table, isLatest)}>More</button>
  </div>`;
}
