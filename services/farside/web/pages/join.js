// An invitation. It takes a click, so that a link's preview in a chat app takes no seat.

import { casterNotice, terms } from "../match/about.js";
import { waitingRoom, whoIsSeated } from "../match/waiting-room.js";
import { unusualOptions } from "../setup/options.js";
import { call, poll, Refusal } from "../shell/api.js";
import { gameCalled } from "../shell/games.js";
import { nameField, signedIn } from "../shell/me.js";
import { go } from "../shell/router.js";
import { Action, facts, valuesOf } from "../shell/widgets.js";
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

/** In a game of partners, a seat on each side that has room. `choice` remembers the side as the table fills. */
function sideField(match, choice) {
  const seats = [...(match?.sides ?? []).keys()];
  const isOpen = (seat) => match.players[seat].player_id === "open";
  const onSide = (seat) => seats.filter((each) => match.sides[each] === match.sides[seat]);
  const isBot = (seat) => match.players[seat].player_id.startsWith("bot:");
  const free = seats.filter((seat) => seat === (onSide(seat).find(isOpen) ?? onSide(seat).find(isBot))).sort((a, b) => match.sides[a] - match.sides[b]);
  if (!free.length || match.challenge || match.rematch_of) return nothing;
  const chosen = free.find((seat) => match.sides[seat] === choice.side) ?? seats.find(isOpen);
  const option = (seat) => {
    const names = onSide(seat).filter((each) => each !== seat && !isOpen(each)).map((each) => match.players[each].name);
    const choose = () => (choice.side = match.sides[seat]);
    return html`<label class="field check">
      <input type="radio" name="seat" value=${seat} .checked=${seat === chosen} @change=${choose} />
      <span>Side ${match.sides[seat] + 1}, with <bdi>${names.join(" and ") || "whoever comes next"}</bdi></span>
    </label>`;
  };
  return html`<fieldset><legend><strong>Play on</strong></legend>${free.map(option)}</fieldset>`;
}

export default async function ({ params: { invitation }, signal, show, title }) {
  const match_id = invitation.split(".")[0];
  const address = `/matches/${match_id}`;
  let match = await invitedTo(invitation, signal);
  if (match && match.seat !== null) return go(address, { replace: true });
  let game = match && (await gameCalled(match.game));
  const choice = { side: null };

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
    const maker = match?.players.find(({ player_id }) => player_id === match.maker_id);
    // The name and these come first, since a phone shows Take a seat without scrolling.
    const options = match ? unusualOptions(game, match.options ?? {}) : [];
    show(html`<form class="invitation narrow card stack" @submit=${join.run}>
      <h1>${maker ? html`<bdi>${maker.name}</bdi> invites you` : "You are invited"} to ${game ? `play ${game.title}` : "a private match"}</h1>
      ${full ? nothing : nameField()}
      ${match && html`<p class="muted">${game.summary}</p>`}
      ${options.length ? facts(options) : nothing}
      ${full ? nothing : [sideField(match, choice), tutorialOffer(game, draw, invitation)]}
      ${match && [casterNotice(match), whoIsSeated(match), terms(match, game, [])]}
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
