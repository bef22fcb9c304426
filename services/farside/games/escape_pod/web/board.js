// Escape Pod's board: the corridor, one-tap actions, and the crew's tanks. It never shows a countdown.

import { choices, counted, html, matching, nothing, offered, play, seatMark, svg, typing, who } from "/v1/board.js";

export const oneTap = true;

const NUMBERS = ["One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight"];
const PLACES = { corridor: [70, "in the corridor"], at_pod: [330, "at the pod"], inside: [520, "inside the pod"] };
const ACTIONS = {
  move_to_pod: "Move to the pod",
  get_in: "Get in",
  overcome: "Overcome an obstacle",
  launch_early: "Launch now",
  throw_obstacle: "Throw an obstacle",
};
const FATES = { aboard: "", escaped: "Escaped", dead: "Dead" };
const TANKS = [0, 1, 2, 3];

/** The move with the typed line, or else with a stock line that changes as tanks are spent. */
function narrated({ view, offers, typed }, part) {
  const stock = choices(offers, part, "words");
  const spent = view.tanks.reduce((sum, tanks) => sum - tanks, 99 + view.pod);
  const words = typed.words?.trim() || stock[spent % stock.length];
  return words ? offered(offers, { ...part, words }) : null;
}

function headline(table) {
  const { view } = table;
  const name = view.current === table.seat ? "You" : who(table, view.current);
  const is = view.current === table.seat ? "are" : "is";
  if (view.phase === "over") return "The ship has blown up.";
  if (view.phase === "picking") return html`${name} escaped, and ${is} picking who is next.`;
  if (view.phase === "between") return html`${name} ${is} next. Get ready.`;
  return html`Pod ${NUMBERS[view.pod - 1]} is counting down. ${name} ${is} ${PLACES[view.place][1]}.`;
}

function corridor({ view }) {
  const gone = view.phase === "picking" || view.phase === "over";
  const [x, where] = PLACES[view.place];
  // Obstacles stand between the runner and the pod, closer together the more there are.
  const gap = Math.min(26, (view.place === "corridor" ? 320 : 84) / view.obstacles.length);
  const barrier = (_, each) => svg`<g class="barrier" transform="translate(${438 - each * gap} 62)">
    <rect width="18" height="96" rx="3" /><path d="m0 24 18-12M0 48l18-12M0 72l18-12M0 96l18-12" /></g>`;
  const label = gone ? "The pod has gone" : `The runner is ${where}, with ${counted(view.obstacles.length, "obstacle")}`;
  return html`<svg class="space ship ${view.phase}" viewBox="0 0 600 220" role="img" aria-label=${label}>
    <path class="hull" d="M0 20h420l40 36v108l-40 36H0z" />
    <rect class="deck" y="62" width="460" height="96" />
    ${[40, 140, 240, 340].map((at) => svg`<path class="alarm" d="M${at} 41h36M${at} 179h36" />`)}
    ${view.obstacles.map(barrier)}
    ${gone
      ? svg`<path class="trail" d="m466 110 134-34v68z" />`
      : svg`<rect class="pod" x="466" y="66" width="118" height="88" rx="44" /><circle class="port" cx="520" cy="110" r="32" />
        <g class="runner" transform="translate(${x} 110)">${seatMark(view.current, 0, 0, 22)}</g>`}
  </svg>`;
}

function controls(table) {
  const { view, seat, offers, typed } = table;
  if (view.phase === "picking") {
    const pick = (move) => html`<button ${play(move, `Let ${table.players[move.seat].name} go next`)}>${who(table, move.seat)} is next</button>`;
    return html`<div class="actions">${offers.map(pick)}</div>`;
  }
  // Each button keeps its place while it is out of reach, so that a hurried tap can't land on another.
  const kinds = Object.keys(ACTIONS).filter((kind) => (kind === "throw_obstacle") !== (seat === view.current));
  const button = (kind) => html`<button class=${kind} ${play(narrated(table, { kind }), ACTIONS[kind])}>${ACTIONS[kind]}</button>`;
  const mustType = matching(offers, { kind: "throw_obstacle" }).length && !narrated(table, { kind: "throw_obstacle" });
  const hint = !view.tanks[seat] ? "You have no tanks left." : view.rearming.includes(seat) ? "Picking up your next tank…" : mustType ? "Type your obstacle first." : "Each action costs one tank.";
  return html`<div class="actions">${kinds.map(button)}</div>
    <input maxlength="140" aria-label="Narration" placeholder="Say what happens, in your own words" ${typing(typed, "words")} />
    <p class="hint">${hint}</p>`;
}

function crewmate(table, seat) {
  const { view } = table;
  const destroy = narrated(table, { kind: "destroy_tank", target: seat });
  const tank = (each) => svg`<g class="tank ${each < view.tanks[seat] ? "full" : ""}" transform="translate(${2 + each * 22} 0)">
    <rect x="5" y="1" width="6" height="5" /><rect y="6" width="16" height="28" rx="6" /></g>`;
  return html`<li class="card ${view.fates[seat]} ${seat === view.current && view.phase === "turn" ? "running" : ""}">
    <div class="row spread">${who(table, seat)}${FATES[view.fates[seat]] ? html`<span class="tag">${FATES[view.fates[seat]]}</span>` : nothing}</div>
    <div class="row spread">
      <svg viewBox="0 0 88 36" role="img" aria-label=${counted(view.tanks[seat], "tank")}>${TANKS.map(tank)}</svg>
      ${destroy ? html`<button ${play(destroy, `Destroy a tank of ${table.players[seat].name}`)}>Destroy</button>` : nothing}
    </div>
  </li>`;
}

export default function board(table) {
  const { view, seat, players } = table;
  const standing = view.obstacles.at(-1);
  return html`<div class="stack">
    <h2>${headline(table)}</h2>
    ${corridor(table)}
    <p class="narration" aria-live="polite">${view.last ? html`${who(table, view.last.seat)} <q>${view.last.action.words}</q>` : nothing}</p>
    ${seat === null || view.phase === "over" ? nothing : controls(table)}
    <p class="muted">
      ${counted(view.tokens, "pod")} left.
      ${standing ? html`<strong>${counted(view.obstacles.length, "obstacle")} standing.</strong>` : nothing}
      ${view.deadline_ms ? `This turn lasts ${view.deadline_ms / 1000} seconds.` : nothing}
    </p>
    <ul class="crew">${players.map((_, each) => crewmate(table, each))}</ul>
  </div>`;
}
