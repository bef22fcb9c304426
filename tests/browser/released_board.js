// A board for Deep Scan that uses only what /v1/board.js first had. Never bring it up to date.

import { counted, html, offered, play, seatMark, step, svg, who } from "/v1/board.js";

export default function board(table) {
  const { view, offers, draft, seat } = table;
  const planet = (_, each) => svg`<g transform="translate(${(each % 3) * 50} ${Math.floor(each / 3) * 50})"
    ${play(offered(offers, { planet: each }), `Planet ${each + 1}`)}>
    <rect class="hit" width="48" height="48" />${view.ships[seat] === each ? seatMark(seat, 24, 24) : null}
  </g>`;
  const research = offered(offers, { kind: "research" });
  return html`<div class="stack">
    <p class="old">${who(table, seat)} holds ${counted(view.hand_sizes[seat], "card")}.</p>
    <svg class="space" viewBox="0 0 150 150">${view.planets.map(planet)}</svg>
    <button ${step(research && { sure: true }, "Think")}>Think</button>
    <button ${play(draft.sure && research, "Research", { confirm: false })}>Research</button>
  </div>`;
}
