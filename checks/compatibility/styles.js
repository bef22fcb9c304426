// The selectors, at-rules, properties, keywords, functions and units of a style sheet.

import { parse, walk } from "css-tree";
import postcss from "postcss";
import { data, isKnown } from "./support.js";

const TYPES = ["css.types", ...Object.keys(data.css.types).map((name) => `css.types.${name}`)];
const MEDIA = "css.at-rules.media";

function* featuresOf(node, property) {
  if (node.type.startsWith("Pseudo")) yield `css.selectors.${node.name}`;
  if (node.type === "Nth" && node.selector) yield "css.selectors.nth-child.of_syntax";
  if (node.type === "Feature" && node.kind === "media") yield `${MEDIA}.${node.name.replace(/^m(in|ax)-/, "")}`;
  if (node.type === "FeatureRange" && node.kind === "media") yield `${MEDIA}.range_syntax`;
  if (node.type === "FeatureFunction") yield "css.at-rules.container.style_queries_for_custom_properties";
  if (node.type === "Dimension") yield `css.types.length.${node.unit}`;
  if (node.type === "Identifier" && property) yield `css.properties.${property}.${node.name}`;
  if (node.type === "Function") {
    const feature = TYPES.map((type) => `${type}.${node.name}`).find(isKnown);
    if (feature) yield feature;
    if (feature && node.children.first?.name === "from") yield `${feature}.relative_syntax`;
  }
}

/** Calls `use(feature, line, prefixes)` for each feature. What stands in `@supports` is tested for already. */
export function readStyles(text, use) {
  function visit(node, nested) {
    const found = (feature, prefixes) => use(feature, node.source.start.line, prefixes);
    const read = (part, options) =>
      walk(parse(part, options), (each) => {
        for (const feature of featuresOf(each, node.prop)) found(feature);
      });
    if (node.type === "decl") {
      const written = (prefix) => node.parent.some((other) => other.prop === prefix + node.prop);
      // A property with a prefix is meant for one browser alone.
      if (!node.prop.startsWith("-")) found(`css.properties.${node.prop}`, ["-webkit-", "-moz-"].filter(written));
      read(node.value, { context: "value" });
    }
    if (node.type !== "rule" && node.type !== "atrule") return;
    if (nested || node.selector?.includes("&")) found("css.selectors.nesting");
    if (node.name === "supports") return;
    if (node.type === "atrule") {
      found(`css.at-rules.${node.name}`);
      read(node.params, { context: "atrulePrelude", atrule: node.name });
    } else if (!nested) read(node.selector, { context: "selectorList" });
    for (const child of node.nodes ?? []) visit(child, nested || node.type === "rule");
  }
  for (const node of postcss.parse(text).nodes) visit(node, false);
}
