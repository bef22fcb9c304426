// A game's JSON Schema of its options, read as the kinds of value that a form has controls for.

import { inWords } from "../shell/widgets.js";

const KINDS = { integer: "number", number: "number", string: "text", boolean: "switch" };
// What a value may be where the schema doesn't say.
const ANYTHING = ["string", "number", "boolean", "array", "object"].map((type) => ({ type }));

function resolved(root, { $ref, ...rest }) {
  if (!$ref) return rest;
  const { title, ...shared } = root.$defs[$ref.split("/").at(-1)];
  // A class's name is a poor label for a field, but a fair one for a kind of value.
  return { ...shared, className: title.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase(), ...rest };
}

function alternatives(root, schema) {
  const { anyOf, ...rest } = resolved(root, schema);
  if (anyOf) return anyOf.flatMap((each) => alternatives(root, each));
  return rest.type || rest.enum ? [rest] : [...ANYTHING, { type: "null" }];
}

function kindOf({ type, enum: values, properties, prefixItems }) {
  if (values) return "choice";
  if (type === "object") return properties ? "group" : "table";
  if (type === "array") return prefixItems ? "group" : "list";
  return KINDS[type];
}

const plainWords = (value) => (typeof value === "boolean" ? (value ? "Yes" : "No") : inWords(String(value)));

/** One place in the options: the schema's own keywords, the marks of the kit's `control`, and its `kind`. */
class Shape {
  #root;

  constructor(root, given, key = "") {
    this.#root = root;
    const outer = resolved(root, given);
    const all = alternatives(root, given);
    const kinds = all.filter(({ type }) => type !== "null");
    const one = kinds.length === 1 ? kinds[0] : {};
    const { enum: values, ...schema } = { ...one, ...outer };
    Object.assign(this, schema, one["x-control"], outer["x-control"]);
    this.key = key;
    this.title ??= inWords(typeof key === "number" ? `part ${key + 1}` : key);
    this.nullable = kinds.length < all.length || Boolean(values?.includes(null));
    this.per_unit ??= 1;
    const listed = values ?? (this.nullable && this.type === "boolean" ? [true, false] : null);
    if (listed) this.choices = this.#worded(listed.filter((value) => value !== null));
    this.kind = this.choices ? "choice" : kinds.length === 1 ? kindOf(schema) : "either";
    if (this.kind === "either") this.kinds = kinds.map((each) => new Shape(root, each, key));
  }

  /** In the order that the game worded them, and then the rest. */
  #worded(values) {
    const said = (this.choices ?? []).filter(({ value }) => values.includes(value));
    const rest = values.filter((value) => !said.some((each) => each.value === value));
    return [...said, ...rest.map((value) => ({ value, title: plainWords(value) }))];
  }

  /** A group's parts: an object's fields, or the places of a tuple. */
  get parts() {
    const entries = this.prefixItems ? [...this.prefixItems.entries()] : Object.entries(this.properties ?? {});
    return entries.map(([key, schema]) => new Shape(this.#root, schema, key));
  }

  /** What a list or a table holds. */
  get item() {
    return new Shape(this.#root, this.items || this.additionalProperties || {}, "item");
  }

  /** The shape of what `value` has at `key`. */
  partOf(value, key) {
    const shape = this.kind === "either" ? this.kindFor(value) : this;
    return shape.kind === "group" ? shape.parts.find((part) => part.key === key) : shape.item;
  }

  /** The tag of a tagged struct, which nobody chooses. */
  get fixed() {
    return this.choices?.length === 1 && !this.nullable;
  }

  /** Which of an "either" a value is. Text in a number's place is a number that is still being typed. */
  kindFor(value) {
    return (
      this.kinds.find((each) => each.#holds(value)) ?? this.kinds.find(({ kind }) => kind === "number") ?? this.kinds[0]
    );
  }

  #holds(value) {
    if (this.kind === "choice") return this.choices.some((choice) => choice.value === value);
    if (typeof value !== "object") return this.kind === KINDS[typeof value];
    if (this.type !== (Array.isArray(value) ? "array" : "object")) return false;
    return this.parts.every((part) => !part.fixed || part.choices[0].value === value[part.key]);
  }

  /** A value to start from, for something that has just been added or switched on. */
  get fresh() {
    if ((this.default ?? null) !== null) return structuredClone(this.default);
    const start = (part) => (part.nullable && !part.default ? null : part.fresh);
    const needed = () => this.parts.filter(({ key }) => this.required?.includes(key));
    return {
      choice: () => this.choices[0].value,
      switch: () => false,
      number: () =>
        this.minimum ?? ("exclusiveMinimum" in this ? this.exclusiveMinimum + 1 : Math.min(0, this.maximum ?? 0)),
      text: () => "",
      either: () => this.kinds[0].fresh,
      list: () => Array.from({ length: this.minItems ?? 0 }, () => start(this.item)),
      table: () => ({}),
      group: () =>
        this.prefixItems ? this.parts.map(start) : Object.fromEntries(needed().map((part) => [part.key, start(part)])),
    }[this.kind]();
  }

  /** The value with every default written out, in one order, so that two that mean the same are equal. */
  filled(value = this.default) {
    if (value === null || typeof value !== "object") return value ?? null;
    if (this.kind === "either") return this.kindFor(value).filled(value);
    if (this.kind === "list") return Array.from(value, (each) => this.item.filled(each));
    if (this.kind === "group") return this.parts.map((part) => part.filled(value[part.key]));
    return Object.keys(value)
      .sort()
      .map((key) => [key, this.item.filled(value[key])]);
  }

  same(one, other) {
    return JSON.stringify(this.filled(one)) === JSON.stringify(this.filled(other));
  }

  isUsual(value) {
    return this.same(value, undefined);
  }

  /** A number in the unit that people see. */
  shown(number) {
    return Number((number / this.per_unit).toPrecision(12));
  }

  amount(number) {
    return [this.shown(number).toLocaleString("en", { maximumFractionDigits: 12 }), this.unit]
      .filter(Boolean)
      .join(" ");
  }
}

/** A game's options, in the order that it declares them. */
export const optionsOf = ({ options_schema: root }) => new Shape(root, root).parts;
