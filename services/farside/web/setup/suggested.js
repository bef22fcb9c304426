// Queues that are joined with one click.

import { addStyles, counted } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { clockAndRule, clockInWords } from "./clocks.js";
import { optionsTitle, ratedOptions } from "./rated.js";

export const stylesLoaded = addStyles(new URL("../styles/queues.css", import.meta.url).pathname);

function company({ waiting, table_size }) {
  const more = table_size - waiting - 1;
  return html`<span class="tag strong">${waiting} waiting${more > 0 ? `, needs you and ${more} more` : ""}</span>`;
}

/** `join` is an Action, which is given the queue. Games are named if any isn't `page`, the page's own. */
export function queueButtons(queues, join, page, games = []) {
  const mixed = queues.some(({ game }) => game !== page.id);
  const button = (queue) => {
    const game = [page, ...games].find(({ id }) => id === queue.game);
    const variant = game?.presets.find(({ name }) => name === queue.variant);
    const rules = [variant?.summary, game && queue.rated && ratedOptions(game)].filter(Boolean).join(" ");
    const name = [mixed && (game?.title ?? queue.game), optionsTitle(queue, game), queue.rated ? "rated" : "unrated"];
    return html`<li><button type="button" class=${queue.waiting ? "has-people" : ""} ?disabled=${join.busy} @click=${(event) => join.run(event, queue)}>
      <span>
        <strong>${name.filter(Boolean).join(" · ")}</strong>
        ${rules ? html`<small>${rules}</small>` : nothing}
        <small class="muted">${counted(queue.table_size, "player")} · ${(queue.clock?.timeouts_to_resign ? clockAndRule : clockInWords)(queue.clock)}</small>
      </span>
      ${queue.waiting ? company(queue) : nothing}
    </button></li>`;
  };
  return html`<ul class="queues">${queues.map(button)}</ul>`;
}

/** The lobby's open tables of one game. `sit` is an Action, which is given the table. */
export function tableButtons(tables, sit, game) {
  const button = (
    table,
  ) => html`<li><button type="button" class="has-people" ?disabled=${sit.busy} @click=${(event) => sit.run(event, table)}>
    <span>
      <strong>Join ${table.players.map(({ name }, at) => html`${at ? ", " : ""}<bdi>${name}</bdi>`)}</strong>
      <small class="muted">${table.options_title || "Standard"} · unrated · ${game.real_time ? "Real time" : clockInWords(table.clock)}</small>
    </span>
    <span class="tag strong">${counted(table.open_seats, "seat")} of ${table.table_size} free</span>
  </button></li>`;
  return html`<ul class="queues open-tables">${tables.map(button)}</ul>`;
}
