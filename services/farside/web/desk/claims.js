// People who ask for a place that the desk listed.

import { nameOf } from "../event/words.js";
import { html, nothing } from "../vendor/lit-html.js";

export function claimsCard(desk) {
  const { claims } = desk.event;
  const row = ({ entrant, player }) => {
    const request = { entrant: entrant.entrant, player_id: player.player_id, seen: entrant.stamp };
    const isOwn = entrant.player.player_id === player.player_id;
    return html`<div class="row">
      <p class="grow start">
        <a href="/players/${player.player_id}"><bdi>${player.name}</bdi></a> ${isOwn ? "asks to come back." : html`asks for the place of <bdi>${nameOf(entrant)}</bdi>.`}
      </p>
      ${desk.button(isOwn ? "Let them back in" : "Give them the place", "AnswerClaim", { ...request, grant: true }, "primary")}
      ${desk.button("Refuse", "AnswerClaim", request)}
    </div>`;
  };
  if (!claims.length) return nothing;
  return html`<section class="card stack claims">
    <h2>Asking for their place</h2>
    ${
      claims.every(({ entrant, player }) => entrant.player.player_id === player.player_id)
        ? nothing
        : html`<p class="muted">Anyone can type a name, so check who is asking. Once you give a place, its slip no longer leads to it.</p>`
    }
    ${claims.map(row)}
  </section>`;
}
