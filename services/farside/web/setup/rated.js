// What a game says about rated play, in words for a form.

import { rankedOf, withDefaults } from "./options.js";
import { optionsOf } from "./schema.js";

export const canBeRated = (game, size) => game.rated_table_sizes.includes(Number(size));

export const variantsAt = (game, size) =>
  game.presets.filter(({ rated_table_sizes }) => rated_table_sizes.includes(Number(size)));

/** What rated play changes, as a sentence. It is empty where rated play uses the defaults. */
export const ratedOptions = (game) => rankedOf(game)?.summary ?? "";

export function whyNotRated(game, size) {
  const sizes = game.rated_table_sizes;
  if (!sizes.length) return `${game.title} has no rated play.`;
  const listed = new Intl.ListFormat("en", { type: "disjunction" }).format(sizes.map(String));
  return `A table of ${size} isn't rated in this game. Rated play takes ${listed} players.`;
}

/** The help for an event's Rated box. It is given the OptionForm. */
export function ratedEventHelp(game, { values: options, rated }) {
  const chosen = withDefaults(optionsOf(game), options);
  const variants = game.presets.filter(({ variant }) => variant).map(({ title }) => title);
  const differs = ([key, value]) => JSON.stringify(chosen[key]) !== JSON.stringify(value);
  return rated && Object.entries(rankedOf(game)?.options ?? {}).some(differs)
    ? "These options depart from the Ranked preset. If the game can't rate them, the event will be unrated."
    : `Results count toward the players' ratings.${variants.length ? ` Those in ${new Intl.ListFormat("en").format(variants)} are kept separately.` : ""} ${ratedOptions(game)}`;
}
