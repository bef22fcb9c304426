// The lobby's questions: a new open table, a challenge, and who may see or challenge the reader.

import { clockField, readClock } from "../setup/clocks.js";
import { presetsToOffer } from "../setup/options.js";
import { botPace, range } from "../setup/ways.js";
import { call } from "../shell/api.js";
import { Dialog } from "../shell/dialog.js";
import { games } from "../shell/games.js";
import { me, nameField, signedIn } from "../shell/me.js";
import { go } from "../shell/router.js";
import { keep, kept } from "../shell/storage.js";
import { checkbox, counted, field, select } from "../shell/widgets.js";
import { html, nothing, render } from "../vendor/lit-html.js";

const DECLINE_WAIT_MS = 600_000;

const dialogs = new WeakMap();

function dialogOf(signal) {
  if (!dialogs.has(signal)) dialogs.set(signal, new Dialog(signal));
  return dialogs.get(signal);
}

/** A choice of game, and under it the fields that `more(game)` gives. `read` makes a request of the form's values. */
async function matchFields(more, clockHelp) {
  const hosted = (await games()).filter((game) => game.max_players > 1);
  const named = (id) => hosted.find((game) => game.id === id);
  const first = named(kept("lobby-game")) ?? named(kept("games-known")?.at(-1)) ?? hosted[0];
  const rest = Object.assign(document.createElement("div"), { className: "stack" });

  function draw(game) {
    const presets = presetsToOffer(game).map(({ name, title }) => [name, title]);
    // Anew, so that no menu keeps the place that was chosen in another game's.
    render(nothing, rest);
    render(
      html`${presets.length > 1 ? field("Options", select("preset", presets, "standard")) : nothing} ${more(game)}
      ${clockField(game, { timed: true })} ${game.real_time ? nothing : html`<p class="muted small">${clockHelp}</p>`}`,
      rest,
    );
  }

  function read(values) {
    const game = named(values.game);
    const options = game.presets.find(({ name }) => name === values.preset)?.options;
    keep("lobby-game", game.id);
    return { game: game.id, options, clock: readClock(values), settings: { bot_pace_ms: botPace(game) } };
  }

  draw(first);
  const titles = hosted.map(({ id, title }) => [id, title]);
  const choice = field("Game", select("game", titles, first.id));
  return {
    read,
    fields: html`${nameField()}<div @change=${({ target }) => draw(named(target.value))}>${choice}</div>${rest}`,
  };
}

function sizeField({ min_players, max_players }) {
  const sizes = range(Math.max(2, min_players), max_players).map((size) => [size, size]);
  return field("Players", select("players", sizes, sizes[0][0]));
}

export async function openTable(_, signal) {
  const { fields, read } = await matchFields(
    sizeField,
    "It is listed while you are here, for up to an hour. With a clock of days, it stays a week.",
  );
  async function send(values) {
    const { player_id } = await signedIn(values.name);
    const players = [player_id, ...Array(values.players - 1).fill("open")];
    go(`/matches/${(await call("CreateMatch", { ...read(values), players, open_table: true })).match_id}`);
  }
  const about = "Anyone in the lobby can take a seat. The match is unrated.";
  dialogOf(signal).ask({ heading: "Open a table", about, fields, button: "Open the table", send });
}

/** Whole minutes until a player who has declined the reader's challenge can be asked again. */
function minutesToWait(player_id) {
  const declinedMs = kept("declines")?.[`${me()?.player_id} ${player_id}`] ?? 0;
  return Math.max(0, Math.ceil((declinedMs + DECLINE_WAIT_MS - Date.now()) / 60_000));
}

export async function challenge({ player_id, name }, signal) {
  const wait = minutesToWait(player_id);
  const { fields, read } = await matchFields(
    () => checkbox("private", "Private", { help: "Nobody else can watch the match or its replay." }),
    "They have ten minutes to answer, or a week if the clock counts in days.",
  );
  async function send(values) {
    await signedIn(values.name);
    const request = { ...read(values), player_id };
    request.settings.private = "private" in values;
    go(`/matches/${(await call("CreateChallenge", request)).match_id}`);
  }
  const profile = html`<a href="/players/${player_id}">See their profile</a>`;
  const lead = wait
    ? html`<b>They have just declined. You can ask again in ${counted(wait, "minute")}.</b>`
    : "They are told at once. The match is unrated.";
  const about = html`${lead} ${location.pathname === "/" ? profile : nothing}`;
  dialogOf(signal).ask({ heading: `Challenge ${name}`, about, fields, button: "Send the challenge", send });
}

/** The form, as the account page's cards take it. */
export const choices = {
  heading: "Lobby and challenges",
  button: "Save these choices",
  fields: ({ unlisted, no_challenges }) => [
    checkbox("listed", "Show my name in the lobby", {
      checked: !unlisted,
      help: "Anyone can see it while you have this site open or wait in a queue. The lobby never says whether you are playing.",
    }),
    checkbox("challenges", "Let others challenge me", { checked: !no_challenges }),
  ],
  async send(values) {
    const detail = await call("SetLobbyChoices", { unlisted: !values.listed, no_challenges: !values.challenges });
    dispatchEvent(new CustomEvent("lobby-chosen", { detail }));
    return "Your choices are saved.";
  },
};

export async function choose(_, signal) {
  dialogOf(signal).ask({ ...choices, fields: choices.fields(await call("GetAccount", {}, { signal })) });
}
