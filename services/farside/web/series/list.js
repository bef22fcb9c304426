// Series as a list of links.

import { gameOf } from "../event/words.js";
import { cover } from "../match/list.js";
import { tag, when } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { STOPPED, seriesAddress } from "./words.js";

export const seriesLinks = (listed, games) => html`
  <ul class="matches grid">
    ${listed.map(
      (series) => html`<li>
        <a class="card" href=${seriesAddress(series)}>
          ${cover(gameOf(series.settings, games))}
          <div class="grow">
            <div class="row spread"><h3><bdi>${series.name}</bdi></h3>${tag(STOPPED[series.status] || (series.you_direct && "You direct"))}</div>
            <p class="players">${series.rule_text}</p>
            <small class="muted">
              <bdi>${series.game_title}</bdi>${series.next_starts_ms.length ? html` · Next: ${when(series.next_starts_ms[0])}` : nothing}
            </small>
          </div>
        </a>
      </li>`,
    )}
  </ul>
`;
