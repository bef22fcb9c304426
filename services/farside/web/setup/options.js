// A game's options in words, for an invitation, a waiting room and About.

import { html, render } from "../vendor/lit-html.js";
import { drawnBy, editorOf } from "./editors.js";
import { optionsOf } from "./schema.js";

function valueInWords(shape, value = shape.default, nested = false) {
  if ((value ?? null) === null) return shape.empty ?? "Automatic";
  if (shape.kind === "either") return valueInWords(shape.kindFor(value), value, nested);
  if (shape.kind === "choice") return shape.choices.find((choice) => choice.value === value)?.title ?? String(value);
  if (shape.kind === "switch") return value ? "Yes" : "No";
  if (typeof value === "number") return shape.amount(value);
  if (typeof value === "string") return value || (shape.empty ?? "None");
  const inner = (part, each) => valueInWords(part, each, true);
  const named = (part) => (part.fixed || shape.prefixItems ? "" : `${part.title}: `) + inner(part, value[part.key]);
  const said = {
    list: () => value.map((each) => inner(shape.item, each)),
    table: () => Object.entries(value).map(([key, each]) => `${key}: ${inner(shape.item, each)}`),
    group: () => shape.parts.filter((part) => !("default" in part && part.isUsual(value[part.key]))).map(named),
  }[shape.kind]();
  if (!said.length) return shape.kind === "group" ? "The usual" : (shape.empty ?? "None");
  return nested && said.length > 1 ? `(${said.join(", ")})` : said.join(", ");
}

/** The preset that rated play starts from, if it changes anything. */
export const rankedOf = ({ presets = [] }) =>
  presets.find(({ name, options }) => name === "ranked" && Object.keys(options).length);

export const presetsToOffer = (game) => (game.presets ?? []).filter((each) => each.name !== "ranked" || rankedOf(game));

/** Every option's value, defaults too. */
export const withDefaults = (options, values) =>
  Object.fromEntries(options.map(({ key, default: usual }) => [key, values[key] === undefined ? usual : values[key]]));

/** An option that has an editor is described by it, once it has come. */
export function optionInWords(game, option, values) {
  const plain = valueInWords(option, values[option.key]);
  if (!option.editor || option.isUsual(values[option.key])) return plain;
  const element = Object.assign(document.createElement("div"), { className: "option-summary" });
  element.dataset.editor = game.id;
  const words = (keys) =>
    valueInWords(...keys.reduce(([shape, value], key) => [shape.partOf(value, key), value[key]], [option, values[option.key]]));
  const draw = () => {
    const editor = editorOf(game, option, draw);
    const options = withDefaults(optionsOf(game), values);
    render(html`${drawnBy(editor?.summary, { value: options[option.key], options, words }) ?? (editor === undefined ? "…" : plain)}`, element);
  };
  draw();
  return element;
}

/** The options that differ from the defaults, as `[label, words]`. Chief ones are always worth saying. */
export const unusualOptions = (game, values) =>
  optionsOf(game)
    .filter((option) => option.chief || !option.isUsual(values[option.key]))
    .map((option) => [option.title, optionInWords(game, option, values)]);
