// Seats as people see them. Each has a shape as well as a colour, so colour is never the only signal.

import { html, svg } from "../vendor/lit-html.js";

export const SEAT_COLOURS = ["blue", "orange", "green", "pink", "yellow", "violet", "teal", "red"];

const SHAPES = [
  "M0-9A9 9 0 1 1 0 9 9 9 0 1 1 0-9z",
  "M0-10 10.5 8H-10.5z",
  "M-8-8H8V8H-8z",
  "M0-11 10 0 0 11-10 0z",
  "M0-11 3.4-4.2 10.5-3.2 5.3 2 6.5 9.4 0 5.8-6.5 9.4-5.3 2-10.5-3.2-3.4-4.2z",
  "M-5-9H5L10 0 5 9H-5L-10 0z",
  "M-4-10H4V-4H10V4H4V10H-4V4H-10V-4H-4z",
  "M0 10 10.5-8H-10.5z",
];

/** The seat's shape, for use inside an SVG. */
export const seatMark = (seat, x = 0, y = 0, radius = 10) =>
  svg`<path class="seat-mark seat-${seat % 8}" d=${SHAPES[seat % 8]}
    transform="translate(${x} ${y}) scale(${radius / 10})" />`;

/** The seat's shape, for use in a line of text. */
export const badge = (seat) => html`<svg class="badge" viewBox="-12 -12 24 24" aria-hidden="true">${seatMark(seat)}</svg>`;

/** The seat's shape and its player's name. */
export const who = ({ players }, seat) =>
  html`<span class="who">${badge(seat)}<bdi>${players[seat]?.name ?? `Seat ${seat + 1}`}</bdi></span>`;

/** One of the log's sentences, with names in place of "{0}". */
export const sentence = (table, text) =>
  text.split(/(\{\{|\}\}|\{\d+\})/).map((part, index) => {
    if (index % 2 === 0) return part;
    return part[0] === part[1] ? part[0] : who(table, Number(part.slice(1, -1)));
  });

/** In a game of partners: whose side a seat is on, for the player in seat `you`, or else for anyone. */
export function sideTag({ sides = [] }, seat, you = null) {
  const words = you === null ? `side ${sides[seat] + 1}` : sides[seat] === sides[you] && seat !== you && "partner";
  return sides.length && words ? html`<span class="tag side">${words}</span>` : "";
}
