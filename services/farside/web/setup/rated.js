// What a game says about rated play, in words for a form.

import { rankedOf, withDefaults } from "./options.js";
import { optionsOf } from "./schema.js";

export const canBeRated = (game, size) => game.rated_table_sizes.includes(Number(size));

export const variantsAt = (game, size) =>
  game.presets.filter(({ rated_table_sizes }) => rated_table_sizes.includes(Number(size)));

/** What rated play changes, as a sentence. It is empty where rated play uses the defaults. */
export const ratedOptions = (game) => rankedOf(game)?.summary ?? "";

/** What a queue's or a ticket's options are called. Rated play starts from the Ranked preset, if there is one. */
export const optionsTitle = ({ options_title, rated }, game) =>
  options_title || (rated && game && rankedOf(game) ? "Ranked" : "Standard");

/** `ratedOptions`, with its reason. It is also empty if `options` depart from it. */
export function ratedRules(game, options = rankedOf(game)?.options) {
  const ranked = rankedOf(game);
  const holds = ([key, value]) => JSON.stringify(options[key]) === JSON.stringify(value);
  return ranked && Object.entries(ranked.options).every(holds)
    ? `For a fair contest, it uses the Ranked preset. ${ranked.summary}`
    : "";
}

/** A rated event seats some at smaller tables when its players don't divide evenly. */
export function unratedTables(game, { rated, pairs, table_size }) {
  const fewest = rated && !pairs ? game.rated_table_sizes?.[0] : 0;
  return fewest > Math.max(2, game.min_players) && table_size >= fewest
    ? `If the players don't divide evenly, some sit at smaller tables. One of fewer than ${fewest} isn't rated.`
    : "";
}

export function whyNotRated(game, size) {
  const sizes = game.rated_table_sizes;
  if (!sizes.length) return `${game.title} has no rated play.`;
  const isRange = sizes.length > 2 && sizes.at(-1) - sizes[0] === sizes.length - 1;
  const listed = isRange
    ? `${sizes[0]} to ${sizes.at(-1)}`
    : new Intl.ListFormat("en", { type: "disjunction" }).format(sizes.map(String));
  return `A table of ${size} isn't rated in this game. Rated play takes ${listed} players.`;
}

/** The help for an event's Rated box. It is given the OptionForm. */
export function ratedEventHelp(game, { values: options, rated }) {
  const chosen = withDefaults(optionsOf(game), options);
  const variants = game.presets.filter(({ variant }) => variant).map(({ title }) => title);
  const differs = ([key, value]) => JSON.stringify(chosen[key]) !== JSON.stringify(value);
  return rated && Object.entries(rankedOf(game)?.options ?? {}).some(differs)
    ? "These options depart from the Ranked preset. If the game can't rate them, the event will be unrated."
    : `The event counts toward the players' ratings.${variants.length ? ` Results in ${new Intl.ListFormat("en").format(variants)} are kept separately.` : ""} ${ratedRules(game)}`;
}
