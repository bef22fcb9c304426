// A rating over its matches, as a line.

import { html, svg } from "../vendor/lit-html.js";

const [TOP, HEIGHT, STEP_LEAST] = [10, 150, 10];
const DOTS_MAX = 60;

/** `changes` are newest first. Across is in percent, so the text keeps its size at any width. */
export function ratingChart(changes) {
  const played = changes.toReversed();
  const ratings = [played[0].rating - played[0].change, ...played.map(({ rating }) => rating)];
  const [least, most] = [Math.min(...ratings), Math.max(...ratings)];
  const step = [1, 2, 5, 10, 20, 50, 100].map((times) => times * STEP_LEAST).find((each) => (most - least) / each <= 4) ?? 1000;
  const floor = Math.floor(least / step) * step;
  const levels = Math.max(1, Math.ceil((most - floor) / step));
  const x = (index) => `${(100 * index) / played.length}%`;
  const y = (rating) => TOP + HEIGHT * (1 - (rating - floor) / (levels * step));
  const level = (_, index) => {
    const rating = floor + index * step;
    return svg`<line class="level" x2="100%" y1=${y(rating)} y2=${y(rating)} /><text x="-8" y=${y(rating) + 4} text-anchor="end">${rating}</text>`;
  };
  const day = ({ finished_ms }) => new Date(finished_ms).toLocaleDateString([], { dateStyle: "medium" });
  const leg = (change, index) => svg`<line class="leg" x1=${x(index)} y1=${y(ratings[index])} x2=${x(index + 1)} y2=${y(change.rating)} />`;
  const dot = (change, index) => svg`<circle cx=${x(index + 1)} cy=${y(change.rating)} r="4"><title>${change.rating} on ${day(change)}</title></circle>`;
  return html`<svg class="chart" height=${TOP + HEIGHT + 26} role="img" aria-label="Rating from ${ratings[0]} to ${ratings.at(-1)}, at its highest ${most}">
    ${Array.from({ length: levels + 1 }, level)} ${played.map(leg)} ${played.length <= DOTS_MAX ? played.map(dot) : ""}
    <text y=${TOP + HEIGHT + 20}>${day(played[0])}</text>
    <text x="100%" y=${TOP + HEIGHT + 20} text-anchor="end">${day(played.at(-1))}</text>
  </svg>`;
}
