// A match that waits for invited players.

import { who } from "../board/seats.js";
import { linkToShare } from "../shell/qr.js";
import { counted } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { casterNotice, terms } from "./about.js";

export const whoIsSeated = (match) => html`
  <ul class="seats">
    ${match.players.map(
      ({ player_id }, seat) => html`<li class=${player_id === "open" ? "vacant" : ""}>
        ${who(match, seat)}${seat === match.seat ? html`<span class="tag">you</span>` : nothing}
      </li>`,
    )}
  </ul>
`;

export function waitingRoom(match, game) {
  const open = match.players.filter((player) => player.player_id === "open").length;
  return html`<section class="narrow card stack">
    <h1>${game.title}</h1>
    <p role="status"><span class="pulse"></span>Waiting for ${counted(open, "more player")}. The match starts when the table is full.</p>
    ${match.invitation
      ? html`<div class="field">
          Send this link to your friends, or let them scan it ${linkToShare("Invitation link", `/join/${match.invitation}`)}
          <small>Anyone who has it can take a seat. It lapses after seven days.</small>
        </div>`
      : nothing}
    ${whoIsSeated(match)} ${casterNotice(match)} ${terms(match, game)}
  </section>`;
}
