// The three ways to a match. Each has its fields, and `start`, which gives the address to go to.

import { idsOf } from "../players/links.js";
import { call, requestId } from "../shell/api.js";
import { checkbox, field, inWords, select } from "../shell/widgets.js";
import { html } from "../vendor/lit-html.js";
import { clockField, readClock, span } from "./clocks.js";
import { optionFields, readOptions } from "./options.js";

/** Slow enough to follow. A real-time game's bots keep their own time. */
export const botPace = (game) => (game.real_time ? 0 : 600);

export const range = (least, most) => Array.from({ length: most - least + 1 }, (_, index) => least + index);
const numbers = (name, least, most, chosen) => select(name, range(least, most).map((each) => [each, each]), chosen);
const bestBot = (game) => (game.bots.includes("sensible") ? "sensible" : game.bots.at(-1));
const tableSize = (game, least = game.min_players) =>
  field("Players", numbers("players", least, game.max_players, Math.min(game.max_players, Math.max(2, least))));

const moreOptions = (game) => html`
  <details>
    <summary>Game options</summary>
    <div class="stack">${optionFields(game)}</div>
  </details>
  <details>
    <summary>Spectators</summary>
    <div class="stack">
      ${checkbox("private", "Private", { help: "Nobody else can watch the match or its replay." })}
      ${field("Delay", select("delay_s", [0, 30, 120, 600].map((s) => [s, s ? span(s) : "None"]), 0), "How late spectators and casters see each move.")}
      ${field("Casters", html`<input name="casters" autocapitalize="none" />`, "Usernames or player ids, with commas. Casters see every secret, and the players are told who they are.")}
    </div>
  </details>
`;

async function create(game, values, players) {
  const { match_id } = await call("CreateMatch", {
    game: game.id,
    players,
    options: readOptions(game, values),
    clock: readClock(values),
    private: "private" in values,
    delay_s: Number(values.delay_s),
    casters: await idsOf(values.casters),
    bot_pace_ms: botPace(game),
    request_id: requestId(),
  });
  return `/matches/${match_id}`;
}

const bots = {
  name: "Against bots",
  button: "Start the match",
  fields: (game) => html`
    <div class="pair">
      ${tableSize(game)} ${field("Bots", select("bot", game.bots.map((bot) => [bot, inWords(bot)]), bestBot(game)))}
    </div>
    ${clockField(game)}
    <div>${moreOptions(game)}</div>
  `,
  start: (game, values, me) => create(game, values, [me, ...Array(values.players - 1).fill(`bot:${values.bot}`)]),
};

const friends = {
  name: "With friends",
  button: "Make an invitation",
  fields: (game) => html`
    <div class="pair">
      ${tableSize(game, Math.max(2, game.min_players))} ${field("Of them, bots", numbers("bots", 0, game.max_players - 2, 0))}
    </div>
    ${clockField(game)}
    <div>${moreOptions(game)}</div>
  `,
  start(game, values, me) {
    const open = Math.max(1, values.players - values.bots - 1);
    const seats = Array.from({ length: values.players - 1 }, (_, seat) => (seat < open ? "open" : `bot:${bestBot(game)}`));
    return create(game, values, [me, ...seats]);
  },
};

const queue = {
  name: "Find players",
  button: "Join the queue",
  fields: (game) => html`
    ${tableSize(game, Math.max(2, game.min_players))} ${clockField(game, { timed: true })}
    ${checkbox("rated", "Rated", { help: "The result counts toward your rating." })}
    ${checkbox("bots", "Let bots fill the table after 30 seconds", { checked: true })}
  `,
  async start(game, values) {
    const { ticket_id } = await call("CreateTicket", {
      game: game.id,
      table_size: Number(values.players),
      clock: readClock(values),
      rated: "rated" in values,
      bots_after_s: "bots" in values ? 30 : null,
      request_id: requestId(),
    });
    return `/queue/${ticket_id}`;
  },
};

export const waysToPlay = (game) => (game.max_players > 1 ? { bots, friends, queue } : { bots });
