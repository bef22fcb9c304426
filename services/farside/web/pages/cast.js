// A caster's view of a running match: every secret, late by the delay, with pause, rewind and a seat switch.

import { follow } from "../match/follow.js";
import { hasStarted, isCaster, openMatch } from "../match/open.js";
import { followRulings } from "../match/outcome.js";
import { Theatre } from "../replay/theatre.js";
import { span } from "../setup/clocks.js";
import { Chat } from "../shell/chat.js";
import { go } from "../shell/router.js";
import { html } from "../vendor/lit-html.js";

export default async function (page) {
  const { signal } = page;
  const opened = await openMatch(page.params.id, { signal });
  const { match, game } = opened;
  if (!isCaster(match) || !hasStarted(match)) return go(`/matches/${match.match_id}`, { replace: true });
  const theatre = new Theatre(opened, page, draw, { live: true });
  const chat = new Chat({ match_id: match.match_id }, draw, signal);

  function draw() {
    const tag = html`<span>Every secret, ${match.delay_s ? `${span(match.delay_s)} behind` : "with no delay"}</span>`;
    const panels = [{ name: "Chat", count: chat.unread, body: () => chat.panel() }];
    page.show(theatre.markup({ title: game.title, tag, panels }));
  }

  page.title(`Casting · ${game.title}`);
  await theatre.open();
  // Every step tells the all-seeing viewer something, so their frames count the steps.
  await follow(match.match_id, ({ frame }) => theatre.extend(frame).catch(page.fail), { signal });
  await followRulings(match, (result) => theatre.takeResult(result), { signal });
}
