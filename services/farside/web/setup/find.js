// The "Find players" tab of a game's page: a few queues, and a form for any other.

import { applied } from "../event/changes.js";
import { joinTable } from "../lobby/actions.js";
import { stream } from "../shell/api.js";
import { isMe, nameField, signedIn } from "../shell/me.js";
import { go } from "../shell/router.js";
import { Action, checkbox, refusal } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { clockField } from "./clocks.js";
import { joinQueue, queueFields, startQueueing } from "./queue.js";
import { queueButtons, stylesLoaded, tableButtons } from "./suggested.js";
import { tableSize } from "./ways.js";

const LOBBY_ROWS_MAX = 50;
const TABLES_SHOWN_MAX = 5;

/** `options` is the page's OptionForm. It follows the queues until `signal` aborts. */
export async function findPlayers(game, options, redraw, signal) {
  let [queues, lobby, fault] = [null, null, ""];
  const sit = new Action((_, table) => joinTable(table), redraw);
  const join = new Action(async (_, queue) => {
    await signedIn();
    go(await joinQueue({ ...queue, with_partner: document.querySelector("[name=with_partner]")?.checked }));
  }, redraw);
  const take = (news) => {
    queues = news.queues;
    redraw();
  };
  const fail = ({ message }) => {
    fault = message;
    redraw();
  };
  await stylesLoaded;
  stream("WatchQueueSuggestions", { game: game.id }, take, { signal }).catch(fail);
  const takeLobby = (update) => {
    lobby = update.lobby ?? applied(lobby, update.change);
    redraw();
  };
  stream("WatchLobby", { limit: LOBBY_ROWS_MAX }, takeLobby, { signal }).catch(() => {});

  const tables = () =>
    (lobby?.tables ?? [])
      .filter((each) => each.game === game.id && !each.players.some(isMe))
      .slice(0, TABLES_SHOWN_MAX);

  function lead() {
    if (queues.some(({ waiting }) => waiting)) return "Someone is waiting. Choose a queue to join it.";
    if (tables().length) return "Or choose a queue, and wait for the next player.";
    return "Nobody is waiting yet. Choose a queue, and the next player to come is shown it first.";
  }

  return {
    start: (values, chosen) => startQueueing(game, values, chosen),
    /** `submit` is the Action of the page's form. */
    markup: (values, submit) => html`
      ${nameField()}
      ${tables().length ? html`<p class="muted small">Take a seat at an open table.</p>${tableButtons(tables(), sit, game)}` : nothing}
      ${sit.refusal}
      ${game.pair_table_sizes.length ? checkbox("with_partner", "Bring my own partner", { help: "You get a link to send them. Otherwise the queue finds you one." }) : nothing}
      ${queues ? html`<p class="muted small">${lead()}</p>${queueButtons(queues, join, game)}` : nothing}
      ${join.refusal}${refusal(fault)}
      <details class="fold">
        <summary>Choose another table</summary>
        <div class="stack">
          <p class="muted small">You meet only players who choose the same settings, so you may wait longer.</p>
          ${options.chief(Number(values.players))}
          ${tableSize(game, Math.max(2, game.min_players))} ${clockField(game, { timed: true })}
          ${queueFields(game, values)} ${options.rest()} ${submit.refusal}
          <button class="primary" ?disabled=${submit.busy}>Join the queue</button>
        </div>
      </details>
    `,
  };
}
