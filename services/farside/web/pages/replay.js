// A finished match, step by step, through anyone's eyes.

import { namesOf, openMatch } from "../match/open.js";
import { followRulings, unusualReason, verdict } from "../match/outcome.js";
import { followRatings } from "../match/ratings.js";
import { Proof } from "../replay/proof.js";
import { PHONE, Theatre } from "../replay/theatre.js";
import { embedButton, linkToCopy, when } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

const PRIVATE = html`<p class="notice" role="status">
  This match is private, so the link opens only for its players and casters. To show anyone else, send them the match's file.
</p>`;

export default async function (page) {
  const opened = await openMatch(page.params.id, { signal: page.signal });
  const { match, game } = opened;
  const theatre = new Theatre(opened, page, draw);
  const proof = new Proof(match, draw, page.signal);

  function share() {
    const moment = new URLSearchParams(Object.entries(theatre.query).filter(([, value]) => value !== ""));
    return html`${[linkToCopy("Link to this step and viewer", `?${moment}`), match.private ? PRIVATE : nothing]}
      <div class="row">${proof.buttons}${match.private ? nothing : embedButton(`/matches/${match.match_id}/replay?${moment}`)}</div>${proof.findings}`;
  }

  const about = () => html`
    <p class="muted"><bdi>${namesOf(match.players)}</bdi> · ${when(match.finished_ms)}</p>
    ${match.result ? html`<p><strong>${verdict(match, match.result)}</strong></p>${unusualReason(match, match.result)}` : nothing}
    <a href="/matches/${match.match_id}">Result and chat</a>
  `;

  function draw() {
    const panels = [{ name: "Share", body: share }, { name: "About", body: about }];
    // A phone's header has room only for the game's own status. About has the verdict.
    const tag = PHONE.matches ? nothing : html`<span>Replay</span> ${match.result ? html`<span>${verdict(match, match.result)}</span>` : nothing}`;
    page.show(theatre.markup({ title: game.title, tag, panels }));
  }

  page.title(`Replay · ${game.title}`);
  await theatre.open();
  followRulings(match, (result) => theatre.takeResult(result), { signal: page.signal }).catch(page.fail);
  followRatings(match, () => true, draw, { signal: page.signal }).catch(page.fail);
}
