// A match's terms: its clock, its options, and who else may see what.

import { clockAndRule, span } from "../setup/clocks.js";
import { unusualOptions } from "../setup/options.js";
import { ratedRules } from "../setup/rated.js";
import { facts } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { namesOf } from "./open.js";

export function terms(match, game, options = unusualOptions(game, match.options ?? {})) {
  const watching = match.private || match.closed ? "None" : match.delay_s ? `${span(match.delay_s)} behind` : "Live";
  return facts([
    ["Clock", game.real_time ? "Real time" : clockAndRule(match.clock)],
    ["Rated", match.rated ? ["Yes", ratedRules(game, match.options ?? {})].filter(Boolean).join(". ") : match.unrated_reason ? `No. ${match.unrated_reason}` : "No"],
    ["Spectators", watching],
    ...options,
  ]);
}

export const casterNotice = ({ casters, delay_s }) =>
  casters.length
    ? html`<p class="notice small">
        Cast by <bdi>${namesOf(casters)}</bdi>, who can see every secret${delay_s ? `, ${span(delay_s)} late` : ""}.
      </p>`
    : nothing;
