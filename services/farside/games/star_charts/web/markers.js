// The markers' names and pictures. Each picture fits a circle of radius 12 around the origin.

import { html, svg } from "/v1/board.js";

const burst = (points, outer, inner) =>
  Array.from({ length: 2 * points }, (_, index) => {
    const [angle, radius] = [(Math.PI * index) / points, index % 2 ? inner : outer];
    return `${(radius * Math.sin(angle)).toFixed(1)},${(radius * Math.cos(angle)).toFixed(1)}`;
  }).join(" ");

const warpPoint = (number) => ({
  title: `Warp Point ${number}`,
  does: "Next to every other of its number.",
  art: svg`<circle r="10.5" fill="#0d3b45" stroke="#45dbd5" stroke-width="2.5" stroke-dasharray="8 3" />
    <text y="4.5" fill="#d8fffd" font-size="13">${number}</text>`,
});

export const POINTS = { p: 3, m: 2, w: 4, d: 4 };

export const MARKERS = {
  p: {
    title: "Planet",
    does: "End a move here to hold it: 1 credit a round, and 3 points if you hold it after your last turn.",
    art: svg`<circle r="10" fill="#3f8fdd" /><path d="M-7-5Q-2-10 2-6T-1 0-5 4-7-5M3 2Q9-1 8 4T2 8 3 2" fill="#8fe39a" />`,
  },
  m: {
    title: "Minerals",
    does: "Hook it, and tow it home for 2 points.",
    art: svg`<path d="M-6-8H6L11-2 0 10-11-2z" fill="#7ef0e0" /><path d="M-11-2H11M-3-8-4-2 0 10 4-2 3-8" fill="none" stroke="#17766c" />`,
  },
  w: {
    title: "Space Wreck",
    does: "Hook it, and tow it home for 4 points.",
    art: svg`<path d="M-12 0-9-8-1-6-3-2 0 1-3 6-11 8zM3-7Q10-6 12 2 7 7 1 6L4 1 1-3z" fill="#e0b684" /><circle cx="7" r="1.6" fill="#3a2a14" />`,
  },
  a: {
    title: "Asteroids",
    does: "First step only, and you stop. Dice hit on 1 to 3.",
    art: svg`<path d="M-11-4-7-10-1-8 0-2-6 1zM3-4 8-7 12-2 9 3 4 2zM-5 5 0 2 5 6 2 11-4 10z" fill="#b3a79c" />`,
  },
  n: {
    title: "Nebula",
    does: "First step only, and you stop.",
    art: svg`<path d="M-7 8A5.5 5.5 0 0 1-7-3 7 7 0 0 1 6-4 6 6 0 0 1 6 8z" fill="#b987f0" /><path d="M-5 3H0M2-1H5" stroke="#f3e4ff" stroke-width="1.6" stroke-linecap="round" />`,
  },
  b: {
    title: "Black Hole",
    does: "You stop, and are lost on a roll of 7 to 10.",
    art: svg`<circle r="8" fill="#000" stroke="#ffd9a0" stroke-width="2" /><path d="M-12 4Q0 4 12-4" fill="none" stroke="#ff9d4d" stroke-width="2.2" stroke-linecap="round" />`,
  },
  s: {
    title: "Supernova",
    does: "Nobody may enter. As a second marker it destroys the explorer, or a planet's whole hex.",
    art: svg`<polygon points=${burst(10, 13, 7)} fill="#ff8a3d" /><circle r="5.5" fill="#fff3b0" />`,
  },
  "!": {
    title: "Danger!",
    does: "Destroys the scout that explores it.",
    art: svg`<path d="M0-11 11 9H-11z" fill="#ff6b6b" /><text y="7" fill="#2b0505" font-size="14">!</text>`,
  },
  l: {
    title: "Lost in Space",
    does: "A rival pushes the scout that explores it.",
    art: svg`<path d="M0 0a2 2 0 0 1 4 0 4.5 4.5 0 0 1-9 0 7 7 0 0 1 14 0A9.5 9.5 0 0 1-4 9" fill="none" stroke="#eee05a" stroke-width="2.2" stroke-linecap="round" />`,
  },
  1: warpPoint(1),
  2: warpPoint(2),
  d: {
    title: "Doomsday Machine",
    does: "Fights with two dice. Three hits in one fight destroy it, for 4 points.",
    art: svg`<polygon points=${burst(6, 13, 8.5)} fill="#aab0c8" /><circle r="6" fill="#2a0a12" /><circle r="3.2" fill="#ff4d5e" />`,
  },
  c: {
    title: "Galactic Capital",
    does: "No fighting. 1 credit a round to each player here.",
    art: svg`<path d="M-11 10V0H-6V-5H-3L0-12 3-5H6V0H11V10z" fill="#ffd76a" /><path d="M-7 3V8M0-2V8M7 3V8" stroke="#6b4e00" stroke-width="1.6" />`,
  },
  r: {
    title: "Regional Map",
    does: "Shows the explorer the face-down markers around it.",
    art: svg`<path d="M-11-7-4-9 4-7 11-9V7L4 9-4 7-11 9z" fill="#efe3c0" /><path d="M-4-9V7M4-7V9" stroke="#7d6c3c" />`,
  },
  x: {
    title: "Space Pirates",
    does: "Join the first to end a move here, as a scout.",
    art: svg`<path d="M-5 10V6A9 9 0 1 1 5 6V10z" fill="#f4f5ff" /><path d="M-3.7-1h0M3.7-1h0" stroke="#10132b" stroke-width="5" stroke-linecap="round" /><path d="M-1.7 6V10M1.7 6V10" stroke="#10132b" />`,
  },
  f: {
    title: "Fold in Space",
    does: "Entering costs no movement.",
    art: svg`<path d="M-10-8-3 0-10 8M-3-8 4 0-3 8M4-8 11 0 4 8" fill="none" stroke="#9dffb0" stroke-width="2.4" stroke-linejoin="round" />`,
  },
};

/** A marker in a line of text, on a patch of sky of its own. */
/** What a marker does under the match's rules. */
export const effectOf = ({ rulesVersion }, marker) =>
  marker === "p" && rulesVersion === 1 ? "3 points and 1 credit a round to whoever last ended a move here." : MARKERS[marker].does;

export const icon = (marker) =>
  html`<svg class="marker" viewBox="-15 -15 30 30" role="img" aria-label=${MARKERS[marker].title}>${MARKERS[marker].art}</svg>`;
