// The ship in cross-section: the corridor, the runner, the obstacles and the pod. It never shows a countdown.

import { counted, explain, html, nothing, piece, svg } from "/v1/board.js";
import { astronaut } from "./crew.js";

export const POD_NAMES = ["One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight"];
const PLACES = { corridor: [56, "in the corridor"], at_pod: [292, "at the pod"], inside: [482, "inside the pod"] };
const HATCH_X = 398;

const hull = svg`
  <path class="fin" d="M20 30 50 4h90l26 26zM20 190l30 26h90l26-26z" />
  <path class="hull" d="M-900 26H384l42 34v100l-42 34H-900z" />
  <rect class="deck" x="-900" y="58" width="1326" height="104" />
  ${[118, 186, 254].map((x) => svg`<rect class="window" x=${x} y="74" width="44" height="26" rx="13" />`)}
  <path class="floor" d="M-900 157H426" />
  <path class="alarm" d=${[30, 130, 230, 330].map((x) => `M${x} 42h32M${x} 178h32`).join("")} />
  <path class="clamp" d="M424 72h24M424 148h24" />`;

const pod = (number, empty) => svg`
  <path class="flame" d="M-52-18-112 0-52 18z" />
  <path class="shell" d="M-54-30-40-46H6C38-46 62-22 68 0 62 22 38 46 6 46H-40L-54 30z" />
  <path class="stripe" d="M34-39Q46 0 34 39" /><circle class="port" cx="-8" r="35" />
  ${empty ? svg`<text x="-8" y="11">${number}</text>` : nothing}`;

function pods({ view }) {
  const running = view.phase === "turn";
  const number = running ? view.pod : view.pod + 1;
  const docked = svg`<g class="pod" transform="translate(490 110)" ${piece(`pod-${number}`)}
    ${explain(`Pod ${POD_NAMES[number - 1]}. It launches by itself, about ${view.options.seconds} seconds into the turn.`)}>
    ${pod(number, !running || view.place !== "inside")}</g>`;
  const gone = svg`<g class="pod gone" transform="translate(566 28)" ${piece(`pod-${view.pod}`)} ${explain("The pod that has just launched.")}>
    <g transform="rotate(-28) scale(0.34)">${pod(view.pod, true)}</g></g>`;
  return [!running && view.pod ? gone : nothing, running || view.phase === "between" ? docked : nothing];
}

/** They stand between the runner and the pod, closer together the more there are. */
function obstacles({ view, players }) {
  const gap = Math.min(28, (view.place === "at_pod" ? 78 : 300) / view.obstacles.length);
  const barrier = ({ seat, action }, each) => svg`<g class="barrier" transform="translate(${HATCH_X - each * gap} 58)"
      ${piece(`obstacle-${each}`, { from: `crew-${seat}` })} ${explain(`An obstacle of ${players[seat].name}: “${action.words}”`)}>
    <rect width="22" height="102" rx="3" /><path d="m0 26 22-14M0 51l22-14M0 76l22-14M0 101l22-14" /></g>`;
  return view.obstacles.map(barrier);
}

function runner({ view, players }) {
  if (view.phase !== "turn" && view.phase !== "between") return nothing;
  const [x, where] = PLACES[view.place];
  const inside = view.place === "inside";
  return svg`<g transform="translate(${x} ${inside ? 111 : 112})" ${piece(`runner-${view.current}`)} ${explain(`${players[view.current].name} is ${where}.`)}>
    <g transform="scale(${inside ? 0.8 : 1.2})">${astronaut(view.current)}</g></g>`;
}

const blast = svg`<g class="blast" transform="translate(210 110)">
  <path d="M0-106 26-48 96-84 62-22 150 0 62 24 100 88 28 50 0 106-26 50-98 86-62 24-150 0-62-22-94-86-26-48z" />
  <circle r="44" /></g>`;

export function ship(table) {
  const { view } = table;
  const label =
    view.phase === "turn"
      ? `The runner is ${PLACES[view.place][1]}, with ${counted(view.obstacles.length, "obstacle")}`
      : "The ship";
  return html`<svg class="ship ${view.phase === "turn" ? "counting" : ""}" viewBox="0 0 600 220" role="img" aria-label=${label}>
    ${hull} ${pods(table)} ${obstacles(table)} ${runner(table)} ${["wrecked", "over"].includes(view.phase) ? blast : nothing}
  </svg>`;
}
