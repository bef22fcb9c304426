// A finished match, step by step, through anyone's eyes.

import { namesOf, openMatch } from "../match/open.js";
import { followRulings, unusualReason, verdict } from "../match/outcome.js";
import { Proof } from "../replay/proof.js";
import { Theatre } from "../replay/theatre.js";
import { linkToCopy, when } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

export default async function (page) {
  const opened = await openMatch(page.params.id, { signal: page.signal });
  const { match, game } = opened;
  const theatre = new Theatre(opened, page, draw);
  const proof = new Proof(match, draw);
  let sharing = false;

  function draw() {
    const moment = new URLSearchParams(Object.entries(theatre.query).filter(([, value]) => value !== ""));
    page.show(html`<div class="theatre stack">
      <header class="row spread">
        <div>
          <h1>${game.title}: replay</h1>
          <small class="muted"><bdi>${namesOf(match.players)}</bdi> · ${when(match.finished_ms)} · <a href="/matches/${match.match_id}">Result and chat</a></small>
          ${match.result ? html`<p><strong>${verdict(match, match.result)}</strong></p>${unusualReason(match, match.result)}` : nothing}
        </div>
        <div class="row"><button aria-expanded=${sharing} @click=${() => draw((sharing = !sharing))}>Share</button>${proof.buttons}</div>
      </header>
      ${sharing ? linkToCopy("Link to this step and viewer", `?${moment}`) : nothing} ${proof.findings} ${theatre.markup}
    </div>`);
  }

  page.title(`Replay · ${game.title}`);
  await theatre.open();
  followRulings(match, (result) => draw((match.result = result)), { signal: page.signal }).catch(page.fail);
  await theatre.fetchAll();
}
