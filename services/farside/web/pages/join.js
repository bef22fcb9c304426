// An invitation. It takes a click, so that a link's preview in a chat app takes no seat.

import { casterNotice, terms } from "../match/about.js";
import { waitingRoom, whoIsSeated } from "../match/waiting-room.js";
import { call, poll, Refusal } from "../shell/api.js";
import { gameCalled } from "../shell/games.js";
import { nameField, signedIn } from "../shell/me.js";
import { go } from "../shell/router.js";
import { Action, field, valuesOf } from "../shell/widgets.js";
import { tutorialOffer } from "../tutorial/offer.js";
import { html, nothing } from "../vendor/lit-html.js";

const LOOK_EVERY_MS = 2_000;

/** Null for a private match, unless this invitation to it still holds. */
async function invitedTo(invitation, signal) {
  try {
    return await call("GetMatch", { match_id: invitation }, { signal });
  } catch (error) {
    if (error.code === "forbidden") return null;
    throw error.code === "not_found" ? new Refusal(error.code, "There is no such invitation. It may have lapsed.") : error;
  }
}

/** In a game of partners, a seat on each side that has room. */
function sideField(match) {
  const seats = [...(match?.sides ?? []).keys()];
  const isOpen = (seat) => match.players[seat].player_id === "open";
  const onSide = (seat) => seats.filter((each) => match.sides[each] === match.sides[seat]);
  const isBot = (seat) => match.players[seat].player_id.startsWith("bot:");
  const free = seats.filter((seat) => seat === (onSide(seat).find(isOpen) ?? onSide(seat).find(isBot))).sort((a, b) => isBot(a) - isBot(b));
  const option = (seat) => {
    const names = onSide(seat).filter((each) => each !== seat && !isOpen(each)).map((each) => match.players[each].name);
    return html`<option value=${seat}>Side ${match.sides[seat] + 1}, ${names.length ? `with ${names.join(" and ")}` : "with whoever comes next"}</option>`;
  };
  return free.length > 1 && !match.challenge && !match.rematch_of ? field("Play on", html`<select name="seat">${free.map(option)}</select>`) : nothing;
}

export default async function ({ params: { invitation }, signal, show, title }) {
  const match_id = invitation.split(".")[0];
  const address = `/matches/${match_id}`;
  let match = await invitedTo(invitation, signal);
  if (match && match.seat !== null) return go(address, { replace: true });
  let game = match && (await gameCalled(match.game));

  const join = new Action(async (event) => {
    const { name, seat } = valuesOf(event);
    await signedIn(name);
    await call("JoinMatch", { invitation, seat: seat ? Number(seat) : null });
    go(address, { replace: true });
  }, draw);

  const decline = new Action(async ({ target: { form } }) => {
    if (!form.reportValidity()) return;
    await signedIn(new FormData(form).get("name"));
    const declined = await call("CancelMatch", { match_id, invitation });
    [match, game] = [declined, await gameCalled(declined.game)];
  }, draw);

  function draw() {
    if (match?.status === "cancelled") return show(waitingRoom(match, game, html`<a class="button" href="/games/${game.id}">Start a match</a>`));
    // An invitation for several isn't for one of them to end.
    const forOne = !match || (!match.open_table && match.invited.filter(({ player_id }) => player_id === "open").length === 1);
    const full = match && match.status !== "waiting";
    show(html`<form class="invitation narrow card stack" @submit=${join.run}>
      <h1>You are invited to ${game ? `play ${game.title}` : "a private match"}</h1>
      ${match && html`<p class="muted">${game.summary}</p>`}
      ${full ? nothing : [nameField(), sideField(match), tutorialOffer(game, draw, invitation)]}
      ${match && [casterNotice(match), whoIsSeated(match), terms(match, game)]}
      <footer class="stack">
        ${full
          ? html`<p class="notice">This table is already full.</p><a class="button" href=${address}>Watch the match</a>`
          : html`${join.refusal} ${decline.refusal}
              <div class="row">
                <button class="primary grow" ?disabled=${join.busy}>Take a seat</button>
                ${forOne ? html`<button type="button" ?disabled=${decline.busy} @click=${decline.run}>Decline</button>` : nothing}
              </div>`}
      </footer>
    </form>`);
  }

  title("Invitation");
  const look = async () => {
    const latest = match && (await invitedTo(invitation, signal));
    if (match?.status === "waiting") match = latest;
    draw();
    return match?.status !== "waiting";
  };
  draw();
  await poll(look, LOOK_EVERY_MS, signal);
}
