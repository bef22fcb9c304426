// The syntax, globals, members and templates of a JavaScript module.

import { parse } from "acorn";
import { ancestor } from "acorn-walk";
import { analyze } from "eslint-scope";
import { readMarkup } from "./markup.js";
import { entry, isKnown, lacking } from "./support.js";

// Later syntax fails to parse. Of this edition's, only what readScript looks for came after our oldest browsers.
const LANGUAGE = { ecmaVersion: 2022, sourceType: "module" };
const WINDOWS = ["window", "self", "globalThis"];
const ITERATORS = ["keys", "values", "entries", "matchAll"];
// The code has no types, so a member of an unknown object is looked up in all that a page commonly handles.
const COMMON = [
  ..."Array ArrayBuffer Date Map Promise RegExp Set String TypedArray Uint8Array"
    .split(" ")
    .map((name) => `javascript.builtins.${name}`),
  ...`AbortSignal Animation Blob Clipboard Document Element Event EventTarget FormData HTMLDialogElement HTMLElement
      HTMLFormElement HTMLInputElement HTMLSelectElement MouseEvent Node PointerEvent Response
      ServiceWorkerRegistration SVGElement URL URLSearchParams`
    .split(/\s+/)
    .map((name) => `api.${name}`),
];

const globalFeature = (name) => [`javascript.builtins.${name}`, `api.Window.${name}`, `api.${name}`].find(isKnown);

function memberOfGlobal(owner, name) {
  if (WINDOWS.includes(owner)) return globalFeature(name);
  const type = owner[0].toUpperCase() + owner.slice(1);
  return [`javascript.builtins.${owner}.${name}`, `api.${owner}.${name}_static`, `api.${type}.${name}`].find(isKnown);
}

function memberOfUnknown({ object, property: { name } }, called) {
  const source = object.type === "CallExpression" && object.callee;
  if (source && ITERATORS.includes(source.property?.name) && source.object.name !== "Object") {
    return `javascript.builtins.Iterator.${name}`;
  }
  // A plain word that isn't called, such as `role`, is far more likely a field of our own.
  if (!called && !/[A-Z]|^popover$/.test(name)) return undefined;
  const features = COMMON.map((owner) => `${owner}.${name}`).filter(entry);
  return features.every((feature) => lacking(feature).length) ? features[0] : undefined;
}

/** Calls `use(feature, line)` for each feature. What stands after `typeof` or before `?.` is tested for already. */
export function readScript(text, use) {
  const tree = parse(text, { ...LANGUAGE, locations: true, ranges: true });
  const globals = new Set(analyze(tree, LANGUAGE).globalScope.through.map(({ identifier }) => identifier));
  const found = (feature, node) => feature && use(feature, node.loc.start.line);
  const isTested = (node, parent) =>
    parent.operator === "typeof" || (parent.optional && (parent.callee ?? parent.object) === node);

  ancestor(tree, {
    Identifier(node, path) {
      if (globals.has(node) && path.at(-2).operator !== "typeof") found(globalFeature(node.name), node);
    },
    MemberExpression(node, path) {
      const { object, property } = node;
      const parent = path.at(-2);
      if (node.computed || property.type !== "Identifier" || isTested(node, parent)) return;
      if (object.type === "MetaProperty") found(`javascript.operators.import_meta.${property.name}`, property);
      else if (globals.has(object)) found(memberOfGlobal(object.name, property.name), property);
      else if (object.type !== "ThisExpression") found(memberOfUnknown(node, parent.callee === node), property);
    },
    StaticBlock: (node) => found("javascript.classes.static.initialization_blocks", node),
    Literal(node) {
      if (/\(\?<[=!]/.test(node.regex?.pattern)) found("javascript.regular_expressions.lookbehind_assertion", node);
    },
    TaggedTemplateExpression({ tag, quasi }) {
      if (tag.name !== "html" && tag.name !== "svg") return;
      // Each expression gives way to a word and its own line breaks, so that lines keep their numbers.
      const gap = (part, next) => (next ? `_${"\n".repeat(next.loc.start.line - part.loc.end.line)}` : "");
      const markup = quasi.quasis.map((part, index) => part.value.raw + gap(part, quasi.quasis[index + 1]));
      readMarkup(markup.join(""), (feature, line) => use(feature, quasi.loc.start.line + line - 1));
    },
  });
}
