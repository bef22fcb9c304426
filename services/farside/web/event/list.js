// Events as a list of links.

import { cover } from "../match/list.js";
import { tag, when } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { addressOf, fieldInWords, gameOf, kindOf } from "./words.js";

export const eventLinks = (events, games) => html`
  <ul class="matches grid">
    ${events.map((event) => {
      const game = gameOf(event.settings, games);
      return html`<li>
        <a class="card" href=${addressOf(event)}>
          ${cover(game)}
          <div class="grow">
            <div class="row spread"><h3><bdi>${event.settings.name}</bdi></h3>${tag(event.you_direct && "You direct")}</div>
            <p class="players">${event.headline}</p>
            <small class="muted">
              <bdi>${game.title}</bdi> ${kindOf(event)} · ${fieldInWords(event)}
              ${event.next_ms ? html` · ${when(event.next_ms)}` : nothing}
            </small>
          </div>
        </a>
      </li>`;
    })}
  </ul>
`;
