// The lobby, on the front page. Every newcomer downloads this, so what its buttons do is in actions.js.

import { applied } from "../event/changes.js";
import { clockInWords } from "../setup/clocks.js";
import { call, stream } from "../shell/api.js";
import { isMe, me } from "../shell/me.js";
import { Action, counted, tag, when } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

const [ROWS_AT_FIRST, ROWS_MAX] = [3, 50];

/** Gives the function that draws it. */
export function followLobby(games, redraw, { signal, imported }) {
  let [lobby, limit, following, hidden] = [null, 0, null, false];

  function follow(rows) {
    following?.abort();
    [limit, following] = [rows, new AbortController()];
    const take = (update) => {
      lobby = update.lobby ?? applied(lobby, update.change);
      redraw();
    };
    stream("WatchLobby", { limit }, take, following).catch(() => {});
  }

  const act = new Action(
    async (name, subject) => (await imported(import("./actions.js")))[name](subject, signal),
    redraw,
  );
  const button = (look, words, name, subject, label = nothing) =>
    html`<button class=${look} aria-label=${label} ?disabled=${act.busy} @click=${() => act.run(name, subject)}>${words}</button>`;
  const gameOf = (row) => games.find(({ id }) => id === row.game) ?? { title: row.game };

  function seatRow(row) {
    const { invitation, players, clock, options_title, rated, table_size } = row;
    const { title, real_time } = gameOf(row);
    const seats = invitation
      ? `${counted(row.open_seats, "seat")} of ${table_size} free`
      : `${row.waiting} of ${table_size} in the queue`;
    const mine = players.some(isMe);
    const words = mine ? "Return" : "Join";
    return html`<li>
      <a class="grow" href=${invitation ? `/join/${invitation}` : `/games/${row.game}?way=queue`}>
        <b>${title}</b> ${tag(options_title)} ${tag(rated && "rated")}
        <small class="names">${players.map(({ name }, at) => html`${at ? ", " : ""}<bdi>${name}</bdi>`)}</small>
        <small>${seats} · ${real_time ? "Real time" : clockInWords(clock)}</small>
      </a>
      ${button(mine ? "" : "primary", words, invitation ? "joinTable" : "joinWaiting", row, `${words}: ${title}, ${seats}`)}
    </li>`;
  }

  const eventRow = (event) => html`<li><a class="grow" href="/events/${event.event_id}">
    <b><bdi>${event.name}</bdi></b>
    <small>${gameOf(event).title}${event.arena ? " arena, drop in" : ""} · ${event.running ? "On now" : event.starts_ms ? when(event.starts_ms) : "Taking entries"} · ${counted(event.entrants, "player")}</small>
  </a></li>`;

  const person = (player) =>
    button(
      "slim",
      html`<bdi class="names">${player.name}</bdi>${tag(player.bot && "bot")}`,
      "challenge",
      player,
      `Challenge ${player.name}`,
    );

  signal.addEventListener("abort", () => following.abort());
  follow(ROWS_AT_FIRST);
  function takeChoices({ unlisted }) {
    hidden = unlisted;
    redraw();
  }
  addEventListener("lobby-chosen", ({ detail }) => takeChoices(detail), { signal });
  if (me()) call("GetAccount", {}, { signal }).then(takeChoices, () => {});

  return () => {
    const { tables = [], queues = [], online = [], events = [], table_count, queue_count, online_count } = lobby ?? {};
    const [rows, others] = [[...tables, ...queues], online.filter((each) => !isMe(each))];
    const hasMore = limit < ROWS_MAX && table_count + queue_count + online_count > rows.length + online.length;
    return html`<section class="lobby card" aria-label="Lobby">
      <div class="stack">
        <div class="row spread"><h2>Find a game</h2>${button(rows.length ? "" : "primary", "Open a table", "openTable")}</div>
        ${rows.length ? html`<ul>${rows.map(seatRow)}</ul>` : html`<p class="muted">Be the first at a table, and play a bot while you wait. You are told the moment someone sits down.</p>`}
        ${act.refusal} ${hasMore ? html`<button class="quiet" @click=${() => follow(ROWS_MAX)}>Show the whole lobby</button>` : nothing}
      </div>
      ${
        others.length || events.length || me()
          ? html`<div class="stack">
        ${others.length ? html`<h3><span class="pulse"></span>${online_count} online <small class="muted">Pick one to challenge</small></h3><div class="row">${others.map(person)}</div>` : nothing}
        ${events.length ? html`<h3>Next events</h3><ul>${events.map(eventRow)}</ul>` : nothing}
        ${me() ? button("quiet slim muted", hidden ? "You are hidden. Change that" : "Who sees that I'm online?", "choose") : nothing}
      </div>`
          : nothing
      }
    </section>`;
  };
}
