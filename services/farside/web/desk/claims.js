// People who ask for a place that the desk listed.

import { nameOf } from "../event/words.js";
import { isolated } from "../shell/text.js";
import { checkbox } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

const grant = (desk, { seen, ...request }, player, entrant) =>
  desk.order({
    heading: `Give ${player.name} the place`,
    button: "Give it",
    call: "AnswerClaim",
    seen,
    fields: checkbox("history", html`<span>They are <bdi>${nameOf(entrant)}</bdi></span>`, {
      checked: true,
      help: "The listed guest's matches, events and ratings become theirs too. That can't be undone.",
    }),
    request: (values) => ({ ...request, grant: true, place_only: !("history" in values) }),
    said: ({ claim_note }) => {
      desk.claimNote = `${isolated(player.name)} has the place. ${claim_note}`;
      desk.view.draw();
    },
  });

export function claimsCard(desk) {
  const { claims } = desk.event;
  const row = ({ entrant, player }) => {
    const request = { entrant: entrant.entrant, player_id: player.player_id, seen: entrant.stamp };
    const isOwn = entrant.player.player_id === player.player_id;
    return html`<div class="row">
      <p class="grow start">
        <a href="/players/${player.player_id}"><bdi>${player.name}</bdi></a> ${isOwn ? "asks to come back." : html`asks for the place of <bdi>${nameOf(entrant)}</bdi>.`}
      </p>
      ${isOwn ? desk.button("Let them back in", "AnswerClaim", { ...request, grant: true }, "primary") : html`<button class="primary" @click=${() => grant(desk, request, player, entrant)}>Give them the place</button>`}
      ${desk.button("Refuse", "AnswerClaim", request)}
    </div>`;
  };
  const dismiss = () => {
    desk.claimNote = "";
    desk.view.draw();
  };
  const note = desk.claimNote
    ? html`<div class="notice row claim-note"><p class="grow start" role="status">${desk.claimNote}</p><button class="slim" @click=${dismiss}>OK</button></div>`
    : nothing;
  if (!claims.length) return note;
  return html`${note}<section class="card stack claims">
    <h2>Asking for their place</h2>
    ${
      claims.every(({ entrant, player }) => entrant.player.player_id === player.player_id)
        ? nothing
        : html`<p class="muted">Anyone can type a name, so check who is asking. Once you give a place, its slip no longer leads to it.</p>`
    }
    ${claims.map(row)}
  </section>`;
}
