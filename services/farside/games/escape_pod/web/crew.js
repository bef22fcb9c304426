// The crew: a figure for each player, with their tanks. It is also where a tank is destroyed, and the next runner picked.

import { counted, explain, html, offered, piece, play, seatMark, svg } from "/v1/board.js";
import { narrated } from "./dock.js";

const FATES = { aboard: "", dead: "Dead", escaped: "Safe" };
const DEATHS = {
  corridor: "the pod left before they reached it",
  at_pod: "the pod left before they got in",
  blocked: "an obstacle still stood at the launch",
  no_pod: "no pod was left",
  resigned: "they left the match",
};

/** Why the seat died, as a clause. */
export const deathOf = (table, seat) =>
  DEATHS[table.view.deaths[seat]].replace("they", seat === table.you ? "you" : "they");

export const astronaut = (seat) => svg`<g class="astronaut seat-${seat}">
  <rect class="pack" x="-19" y="-9" width="12" height="26" rx="5" />
  <path class="limbs" d="M-5 16-8 33M5 16 9 33M8-2 18 8" />
  <rect class="suit" x="-11" y="-9" width="22" height="29" rx="8" />
  <circle class="helmet" cy="-21" r="15" /><rect class="visor" x="-6" y="-28" width="18" height="13" rx="6.5" />
  <circle class="patch" cy="6" r="9" />${seatMark(seat, 0, 6, 6.5)}
</g>`;

export const tanks = (count) =>
  html`<span class="tanks">${[0, 1, 2, 3].map((each) => html`<i class=${each < count ? "full" : ""}></i>`)}</span>`;

export const isRunning = ({ view, seat }) => view.phase === "turn" && view.current === seat;

function standing(table, seat) {
  const { view } = table;
  const left = `${counted(view.tanks[seat], "tank")} left`;
  if (view.fates[seat] === "dead") return `Dead: ${deathOf(table, seat)}. ${left}.`;
  if (view.fates[seat] === "escaped") return `Escaped, with ${left} for obstacles.`;
  return `Still aboard, with ${left}.`;
}

function target(table, seat) {
  const { view, offers, players } = table;
  const [name, about] = [players[seat].name, standing(table, seat)];
  if (view.current !== table.seat || seat === table.seat || !["turn", "picking"].includes(view.phase)) {
    return [null, name, { about }];
  }
  if (view.phase === "picking") {
    const pick = { kind: "pick_next", seat };
    return [offered(offers, pick), `Let ${name} go next`, { about, why: pick }];
  }
  const [destroy, why] = narrated(table, { kind: "destroy_tank", target: seat });
  return [destroy, `Destroy a tank of ${name}`, { about: `It costs you one. ${about}`, why }];
}

function crewmate(table, seat) {
  const { view, players } = table;
  const [fate, [move, label, options]] = [view.fates[seat], target(table, seat)];
  const running = seat === view.current && view.phase === "turn";
  // The word stays while the runner picks up a tank, as the dock's buttons do.
  const exposed = isRunning(table) && !running && fate !== "dead" && view.tanks[seat] && view.tanks[table.seat];
  const offer = move?.kind === "pick_next" ? "Next" : exposed && (players.length > 2 ? "Destroy" : "Destroy a tank");
  const state = offer || FATES[fate] || (running ? "Runs" : "Waits");
  return html`<button class="crewmate ${fate} ${running ? "running" : ""}" ${play(move, label, options)} ${piece(`crew-${seat}`, { face: fate })}>
    <svg viewBox="-24 -38 48 76" aria-hidden="true">${astronaut(seat)}</svg>
    <span class="nameplate"><bdi>${players[seat].name}</bdi>${tanks(view.tanks[seat])}<small class=${offer ? "offer" : ""}>${state}</small></span>
  </button>`;
}

export const crew = (table) =>
  html`<div class="crew ${table.players.length > 4 ? "crowd" : ""}" role="group" aria-label="The crew">
    ${table.players.map((_, seat) => crewmate(table, seat))}
  </div>`;

export function seatLine(table, seat) {
  const { view } = table;
  const [several, escapes] = [view.options.everyone_starts, view.escapes[seat]];
  const about = `${standing(table, seat)}${several ? ` ${counted(escapes, "escape")} so far.` : ""}`;
  return html`<span class="air" role="img" aria-label=${about} ${explain(about)}>
    ${tanks(view.tanks[seat])}${several ? counted(escapes, "pt") : FATES[view.fates[seat]]}
  </span>`;
}
