// Those whom the director or the series has had before: choosing them from a list, and matching a roster's rows to them.

import { post, Refusal, requestId } from "../shell/api.js";
import { field } from "../shell/widgets.js";
import { html, nothing, render } from "../vendor/lit-html.js";

const LISTED_MAX = 4096;
const SHOWN_MAX = 200;

function day(unixMs) {
  const date = new Date(unixMs);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return date.toLocaleDateString([], { day: "numeric", month: "short", year });
}

const LEFT_OUT = "out";

/** What tells a past player from `others`. Namesakes may have nothing else but their numbers. */
function described({ player, username, events, last_team, last_entrant, last_event_ms, obstacle }, others) {
  const hasNamesake = others.some((each) => each.player.name === player.name && each.player !== player);
  const seen = events && `last seen ${day(last_event_ms)}${hasNamesake ? ` as entrant ${last_entrant}` : ""}`;
  return [username, last_team, obstacle || seen].filter(Boolean).join(", ");
}

/** Answers for the rows that leave no doubt. The director sees them before anyone is entered. */
export function takeSureMatches({ players, matches }) {
  const offered = new Map(matches.map((match) => [match.row, match]));
  for (const player of players) {
    const match = offered.get(player.row);
    if (player.player_id) player.byId = player.player_id;
    else if (match?.sure) player.player_id = match.candidates[0].player.player_id;
    else player.isLeftOut = Boolean(match?.leave_out) && match.candidates.every(({ obstacle }) => obstacle);
  }
}

/** Rows that may be a past player, and that the director has still to decide. */
export const isUndecided = (player, match) => Boolean(match) && !(player.player_id || player.isNew || player.isLeftOut);

/** What a choice in `whoIs` makes of its row. */
export const answered = (value) => ({
  player_id: ["new", LEFT_OUT].includes(value) ? "" : value,
  isNew: value === "new",
  isLeftOut: value === LEFT_OUT,
});

/** The choice of who a row is. `choose` is the listener for a change. */
export function whoIs(player, match, choose) {
  if (!match && !player.byId) return html`<span class="who-is muted">Someone new</span>`;
  const option = (past) => {
    const { player_id, name } = past.player;
    return html`<option value=${player_id} ?disabled=${past.obstacle} .selected=${player_id === player.player_id}>
      ${name}, ${described(past, match.candidates)}
    </option>`;
  };
  const byId = html`<option value=${player.byId} .selected=${Boolean(player.player_id)}>A past player, by their id</option>`;
  return html`<select class="who-is" aria-label="Who is in row ${player.row}" required @change=${choose}>
    <option value="" disabled hidden .selected=${isUndecided(player, match)}>Who is this?</option>
    ${player.byId ? byId : match.candidates.map(option)}
    <option value="new" .selected=${Boolean(player.isNew)}>Someone new</option>
    <option value=${LEFT_OUT} .selected=${Boolean(player.isLeftOut)}>Leave this row out</option>
  </select>`;
}

export async function enterPastPlayers(desk) {
  const { event_id } = desk.event;
  const ask = (from_event_id) => desk.view.ask("ListPastPlayers", { from_event_id, limit: LISTED_MAX });
  const heading = "Enter past players";
  const all = await ask("");
  if (!all.total) {
    return desk.dialog.show(
      heading,
      html`<p>There are none yet. Whoever plays in this event will be offered for your next.</p>`,
    );
  }
  const [chosen, list] = [new Set(), Object.assign(document.createElement("div"), { className: "stack past" })];
  let [players, search, request_id] = [all.players, "", requestId()];

  const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const isFound = ({ player, username }) =>
    plain(search)
      .split(/\s+/)
      .every((word) => plain(`${player.name} ${username}`).includes(word));

  function set(some, on) {
    for (const { player, obstacle } of some) if (!obstacle) chosen[on ? "add" : "delete"](player.player_id);
    request_id = requestId();
    draw();
  }

  const row = (past) => html`<label class="field check">
    <input type="checkbox" ?disabled=${past.obstacle} .checked=${chosen.has(past.player.player_id)} @change=${({ target }) => set([past], target.checked)} />
    <bdi>${past.player.name}</bdi><small>${described(past, players)}</small>
  </label>`;

  function draw() {
    const found = players.filter(isFound);
    const free = found.filter(({ obstacle }) => !obstacle);
    render(
      html`<div class="row">
          <button type="button" class="slim" @click=${() => set(found, true)}>Choose all ${free.length}</button>
          <button type="button" class="slim" @click=${() => set(all.players, false)}>Clear</button>
          <span role="status">${chosen.size} chosen</span>
        </div>
        <div class="stack choices">
          ${[...free, ...found.filter(({ obstacle }) => obstacle)].slice(0, SHOWN_MAX).map(row)}
          ${found.length > SHOWN_MAX ? html`<p class="muted">Search to see the other ${found.length - SHOWN_MAX}.</p>` : nothing}
        </div>`,
      list,
    );
  }

  async function narrow({ target }) {
    const from = target.value;
    const found = from ? await ask(from).catch(() => ({ players: [] })) : all;
    if (target.value === from) players = found.players;
    draw();
  }

  function seek({ target }) {
    search = target.value;
    draw();
  }

  async function send() {
    if (!chosen.size) throw new Refusal("bad_request", "Choose at least one player.");
    const rows = [...chosen].map((player_id) => ({ player_id }));
    desk.slips.add((await post("ImportRoster", { event_id, players: rows, request_id })).links);
    await desk.view.refresh();
  }

  const events = all.events.map(
    ({ event_id, name, at_ms }) =>
      html`<option value=${event_id}>${name.includes(day(at_ms)) ? name : `${name} (${day(at_ms)})`}</option>`,
  );
  const filters = html`<div class="pair">
    ${field("From", html`<select @change=${narrow}><option value="">Any event</option>${events}</select>`)}
    ${field("Search", html`<input type="search" @input=${seek} @keydown=${(key) => key.key === "Enter" && key.preventDefault()} />`)}
  </div>`;
  draw();
  desk.dialog.ask({
    heading,
    about: "They keep their history. Each is told, and can refuse.",
    fields: [filters, list],
    button: "Enter them",
    send,
  });
}
