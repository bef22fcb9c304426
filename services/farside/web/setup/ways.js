// The three ways to a match. Each has its fields, and `start`, which gives the address to go to.
// `fields` is given the form's present values, and its OptionForm.

import { idsOf } from "../players/links.js";
import { call } from "../shell/api.js";
import { me } from "../shell/me.js";
import { checkbox, counted, field, inWords, select, tag } from "../shell/widgets.js";
import { html } from "../vendor/lit-html.js";
import { clockField, readClock, span } from "./clocks.js";

/** Slow enough to follow. A real-time game's bots keep their own time. */
export const botPace = (game) => (game.real_time ? 0 : 600);

export const range = (least, most) => Array.from({ length: most - least + 1 }, (_, index) => least + index);
const numbers = (name, least, most, chosen) => select(name, range(least, most).map((each) => [each, each]), chosen);
export const bestBot = (game) => (game.bots.includes("sensible") ? "sensible" : game.bots.at(-1));
/** The levels come first, by their titles. */
export const botChoices = ({ bots, levels }) => [
  ...levels.map(({ bot, title }) => [bot, title]),
  ...bots.filter((bot) => !levels.some((level) => level.bot === bot)).map((bot) => [bot, inWords(bot)]),
];

function strengths({ levels }, { cooperative }) {
  if (cooperative) return html`<small class="muted">Any bots are your teammates. You win or lose together.</small>`;
  const measured = levels.filter(({ decided }) => decided);
  const shares = measured.map(({ title, wins, decided }) => `${title} won ${Math.round((100 * wins) / decided)}% of ${decided}`);
  const seated = levels.map(({ bot, title }) => `${title} is ${inWords(bot)} bot`);
  return shares.length ? html`<small class="muted">In matches against Medium, ${shares.join(", and ")}. At the table, ${seated.join(", ")}.</small>` : "";
}

export const tableSize = (game, least = game.min_players) =>
  field("Players", numbers("players", least, game.max_players, Math.min(game.max_players, Math.max(2, least))));

export const spectatorFields = (values) => html`
  <details class="fold">
    <summary>Spectators ${tag(values.private ? "private" : Number(values.delay_s) && "delayed")} ${tag(values.casters && "cast")}</summary>
    <div class="stack">
      ${checkbox("private", "Private", { help: "Nobody else can watch the match or its replay." })}
      ${field("Delay", select("delay_s", [0, 30, 120, 600].map((s) => [s, s ? span(s) : "None"]), 0), "How late spectators and casters see each move.")}
      ${field("Casters", html`<input name="casters" autocapitalize="none" />`, "Usernames or player ids, with commas. Casters see every secret, and the players are told who they are.")}
    </div>
  </details>
`;

async function create(game, values, options, players) {
  const { match_id } = await call("CreateMatch", {
    game: game.id,
    players,
    options,
    clock: readClock(values),
    private: "private" in values,
    delay_s: Number(values.delay_s),
    casters: await idsOf(values.casters),
    bot_pace_ms: botPace(game),
    open_table: "open_table" in values,
  });
  return `/matches/${match_id}`;
}

const bots = {
  name: "Against bots",
  teamName: "With bots",
  button: "Start the match",
  fields: (game, values, options) => html`
    <div class="pair">
      ${tableSize(game)} ${field("Bots", select("bot", botChoices(game), bestBot(game)))}
      <div class="seating">${strengths(game, options)}</div>
    </div>
    ${clockField(game, { values })}
  `,
  start: (game, values, playerId, options) => create(game, values, options, [playerId, ...Array(values.players - 1).fill(`bot:${values.bot}`)]),
};

function seating({ players, bot_seats }) {
  const [bots, friends] = [Number(bot_seats), players - bot_seats - 1];
  if (friends > 0) return html`<small class="muted">You, ${counted(friends, "friend")} and ${bots ? counted(bots, "bot") : "no bots"}.</small>`;
  return html`<p class="fault" role="alert" tabindex="-1">
    You, a friend and ${counted(bots, "bot")} make ${bots + 2} players, not ${players}. Choose more players or fewer bots.
  </p>`;
}

const friends = {
  name: "With friends",
  button: "Make an invitation",
  fields: (game, values) => html`
    <div class="pair">
      ${tableSize(game, Math.max(2, game.min_players))} ${field("Of them, bots", numbers("bot_seats", 0, game.max_players - 2, 0))}
      <div class="seating">${values.bot_seats && seating(values)}</div>
    </div>
    ${values.bot_seats > 0 ? field("The bots' level", select("bot", botChoices(game), values.bot ?? bestBot(game))) : ""}
    ${clockField(game, { values })}
    ${me() ? html`<p class="muted small">The invitation is from <bdi>${me().name}</bdi>. <a href="/account">Change your name</a></p>` : ""}
    ${checkbox("open_table", "List it in the lobby, for anyone to join")}
    <p class="muted small">This match is unrated.${game.rated_table_sizes.length ? " For a rated one, all choose the same settings under Find players." : ""}</p>
  `,
  start(game, values, playerId, options) {
    const open = values.players - values.bot_seats - 1;
    const seats = Array.from({ length: values.players - 1 }, (_, seat) => (seat < open ? "open" : `bot:${values.bot}`));
    return create(game, values, options, [playerId, ...seats]);
  },
};

// Its tab is in find.js, which a first match does without.
const queue = { name: "Find players" };

export const waysToPlay = (game) => (game.max_players > 1 ? { bots, friends, queue } : { bots });
