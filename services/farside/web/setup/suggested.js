// Queues that are joined with one click.

import { addStyles, counted } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { clockAndRule, clockInWords } from "./clocks.js";

export const stylesLoaded = addStyles(new URL("../styles/queues.css", import.meta.url).pathname);

function company({ waiting, table_size }) {
  const more = table_size - waiting - 1;
  return html`<span class="tag strong">${waiting} waiting${more > 0 ? `, needs you and ${more} more` : ""}</span>`;
}

/** `join` is an Action, which is given the queue. `games` are needed where the queues aren't all of one game. */
export function queueButtons(queues, join, games = []) {
  const button = (queue) => {
    const game = games.find(({ id }) => id === queue.game);
    const name = [game?.title, queue.options_title || "Standard", queue.rated ? "rated" : "unrated"];
    return html`<li><button type="button" ?disabled=${join.busy} @click=${(event) => join.run(event, queue)}>
      <span>
        <strong>${name.filter(Boolean).join(" · ")}</strong>
        <small class="muted">${counted(queue.table_size, "player")} · ${(queue.clock?.timeouts_to_resign ? clockAndRule : clockInWords)(queue.clock)}</small>
      </span>
      ${queue.waiting ? company(queue) : nothing}
    </button></li>`;
  };
  return html`<ul class="queues">${queues.map(button)}</ul>`;
}
