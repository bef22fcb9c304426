// What a game says about rated play, in words for a form.

import { optionInWords, withDefaults } from "./options.js";
import { optionsOf } from "./schema.js";

export const canBeRated = (game, size) => game.rated_table_sizes.includes(Number(size));

export const variantsAt = (game, size) =>
  game.presets.filter(({ rated_table_sizes }) => rated_table_sizes.includes(Number(size)));

/** Such as "Team or rivals: Rivals". It is empty where rated play uses the defaults. */
export const ratedOptions = (game) =>
  optionsOf(game)
    .filter(({ key }) => key in (game.rated_options ?? {}))
    .map(
      (option) =>
        `${option.title}: ${option.editor ? "the rated set-up" : optionInWords(game, option, game.rated_options)}`,
    )
    .join(", ");

export function whyNotRated(game, size) {
  const sizes = game.rated_table_sizes;
  if (!sizes.length) return `${game.title} has no rated play.`;
  const listed = new Intl.ListFormat("en", { type: "disjunction" }).format(sizes.map(String));
  return `A table of ${size} isn't rated in this game. Rated play takes ${listed} players.`;
}

/** The help for an event's Rated box. `options` are those chosen so far. */
export function ratedEventHelp(game, options) {
  const chosen = withDefaults(optionsOf(game), options);
  const variants = game.presets.filter(({ variant }) => variant).map(({ title }) => title);
  const differs = ([key, value]) => JSON.stringify(chosen[key]) !== JSON.stringify(value);
  return Object.entries(game.rated_options ?? {}).some(differs)
    ? `Choose “${ratedOptions(game)}” among the game's options, or the event will be unrated.`
    : `Results count toward the players' ratings.${variants.length ? ` Those in ${new Intl.ListFormat("en").format(variants)} are kept separately.` : ""}`;
}
