// A game's options as form fields, made from its JSON Schema.

import { Refusal } from "../shell/api.js";
import { checkbox, field, inWords, select } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

function optionsOf({ options_schema: root }) {
  const resolved = ({ $ref, ...rest }) => ({ ...($ref && root.$defs[$ref.split("/").at(-1)]), ...rest });
  return Object.entries(resolved(root).properties ?? {}).map(([name, property]) => {
    const kinds = property.anyOf?.filter((each) => each.type !== "null");
    const schema = { ...(kinds?.length === 1 && resolved(kinds[0])), ...resolved(property) };
    const automatic = schema.default === null;
    return {
      ...schema,
      enum: schema.enum ?? (schema.type === "boolean" && automatic ? [true, false] : null),
      name,
      input: `option.${name}`,
      label: schema.title ?? inWords(name),
      automatic,
    };
  });
}

const isNumber = ({ type }) => type === "integer" || type === "number";
const worded = (value) => (typeof value === "boolean" ? (value ? "Yes" : "No") : inWords(String(value)));

function control(option, value) {
  const { input, automatic } = option;
  const placeholder = automatic ? "Automatic" : nothing;
  if (option.enum) {
    const choices = option.enum.map((each) => [JSON.stringify(each), worded(each)]);
    return select(input, automatic ? [["", "Automatic"], ...choices] : choices, JSON.stringify(value));
  }
  if (isNumber(option)) {
    return html`<input type="number" name=${input} value=${value ?? ""} placeholder=${placeholder}
      min=${option.minimum ?? nothing} max=${option.maximum ?? nothing} step=${option.type === "integer" ? 1 : "any"} />`;
  }
  if (option.type === "string") return html`<input name=${input} value=${value ?? ""} placeholder=${placeholder} />`;
  const text = value === null || value === undefined || value.length === 0 ? "" : JSON.stringify(value);
  return html`<textarea name=${input} rows="2" spellcheck="false" placeholder="JSON, or empty for the usual" .defaultValue=${text}></textarea>`;
}

export const optionFields = (game, values = {}) =>
  optionsOf(game).map((option) => {
    const value = values[option.name] ?? option.default;
    if (option.type !== "boolean" || option.enum) return field(option.label, control(option, value), option.description);
    return checkbox(option.input, option.label, { checked: value, help: option.description });
  });

function read(option, text) {
  if (option.type === "boolean" && !option.enum) return text !== undefined;
  if (!text?.trim()) return undefined;
  if (isNumber(option) && !option.enum) return Number(text);
  if (option.type === "string" && !option.enum) return text;
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Refusal("bad_options", `“${option.label}” must be JSON: ${error.message}.`);
  }
}

/** From a form's values. An empty field is left to the game's default. */
export const readOptions = (game, values) =>
  Object.fromEntries(optionsOf(game).map((option) => [option.name, read(option, values[option.input])]));

/** The options that differ from the defaults, as `[label, words]`. */
export const unusualOptions = (game, values) =>
  optionsOf(game)
    .filter(({ name, default: usual }) => name in values && JSON.stringify(values[name]) !== JSON.stringify(usual ?? values[name]))
    .map(({ name, label }) => [label, typeof values[name] === "object" ? "Custom" : worded(values[name])]);
