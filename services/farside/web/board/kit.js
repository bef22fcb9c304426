// All that a board may import, as /v1/board.js. It is public: see docs/boards.md.

export { html, nothing, svg } from "../vendor/lit-html.js";
export { counted } from "../shell/widgets.js";
export { guard } from "./guard.js";
export { hexCentre, hexPoints } from "./hexes.js";
export { layers } from "./layers.js";
export { piece } from "./motion.js";
export { choices, matching, offered, same } from "./offers.js";
export { regions } from "./regions.js";
export { badge, SEAT_COLOURS, seatMark, sentence, who } from "./seats.js";
export { explain, look, play, step, typing } from "./targets.js";
