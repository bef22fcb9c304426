// What is wrong with some options, in the form's words. Faults are kept by path, such as "decks.0.name".

import { counted } from "../shell/widgets.js";

function numberFault(shape, value) {
  const { minimum, maximum, exclusiveMinimum: above, exclusiveMaximum: below, multipleOf } = shape;
  const whole = shape.type === "integer";
  const wrong =
    typeof value !== "number" ||
    (whole && !Number.isSafeInteger(value)) ||
    value < minimum ||
    value > maximum ||
    value <= above ||
    value >= below ||
    (multipleOf && value % multipleOf);
  if (!wrong) return "";
  const said = (words, bound) => bound !== undefined && `${words} ${shape.amount(bound)}`;
  const ends = minimum !== undefined && maximum !== undefined;
  const bounds = ends
    ? [said("from", minimum), said("to", maximum)].join(" ")
    : [said("of at least", minimum), said("above", above), said("of at most", maximum), said("below", below)]
        .filter(Boolean)
        .join(" and ");
  const noun = whole && shape.per_unit === 1 ? "a whole number" : "a number";
  return `${["Type", noun, bounds, said("in steps of", multipleOf)].filter(Boolean).join(" ")}.`;
}

function textFault({ minLength, maxLength }, value) {
  const { length } = [...value];
  if (length > maxLength) return `Type at most ${counted(maxLength, "character")}. This has ${length}.`;
  if (length < minLength) return length || minLength > 1 ? `Type at least ${minLength} characters.` : "Fill this in.";
  return "";
}

function countFault(count, least, most) {
  if (count < least) return `Add at least ${least}.`;
  return count > most ? `Keep at most ${most}. There are ${count}.` : "";
}

function* faultsIn(shape, path, value = shape.default) {
  if (value === undefined || (value === null && shape.nullable)) return;
  if (shape.kind === "either") yield* faultsIn(shape.kindFor(value), path, value);
  else if (shape.kind === "number") yield [path, numberFault(shape, value)];
  else if (shape.kind === "text") yield [path, textFault(shape, value)];
  else if (shape.kind === "group") {
    for (const part of shape.parts) yield* faultsIn(part, `${path}.${part.key}`, value[part.key]);
  } else if (shape.kind === "list" || shape.kind === "table") {
    const [entries, { item }] = [Object.entries(value), shape];
    yield [
      path,
      countFault(entries.length, shape.minItems ?? shape.minProperties, shape.maxItems ?? shape.maxProperties),
    ];
    for (const [key, each] of entries) yield* faultsIn(item, `${path}.${key}`, each);
  }
}

/** The faults that the schema alone shows. */
export const plainFaults = (options, values) =>
  new Map(
    options.flatMap((option) => [...faultsIn(option, option.key, values[option.key])]).filter(([, fault]) => fault),
  );

/** The game's own refusal. One that names no option goes beside the first that it mentions, or else under "". */
export function placedFault(options, { fault, option }) {
  const words = fault.toLowerCase().match(/\w+/g) ?? [];
  const path = option || words.find((word) => options.some(({ key }) => key === word)) || "";
  const titled = (name) => options.find(({ key }) => key === name)?.title ?? name;
  const known = options.some(({ key }) => key === path.split(".")[0]);
  return new Map(fault ? [[known ? path : "", fault.replace(/\b[a-z\d]+(_[a-z\d]+)+\b/g, titled)]] : []);
}
