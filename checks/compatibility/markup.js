// The elements and attributes of a page, or of a lit-html template.

import { Parser } from "htmlparser2";
import { isKnown } from "./support.js";

/** Calls `use(feature, line)` for each feature. */
export function readMarkup(text, use) {
  const parser = new Parser({
    onopentag(tag, attributes) {
      const line = text.slice(0, parser.startIndex).split("\n").length;
      const element = isKnown(`html.elements.${tag}`) ? `html.elements.${tag}` : `svg.elements.${tag}`;
      use(element, line);
      for (const [written, value] of Object.entries(attributes)) {
        // lit-html writes ?hidden for an attribute, .value for a property and @click for a listener.
        const name = written.replace(/^[?.]/, "");
        const places = name.startsWith("@")
          ? [`api.Element.${name.slice(1)}_event`, `api.HTMLElement.${name.slice(1)}_event`]
          : [`${element}.${name}`, `html.global_attributes.${name}`];
        const attribute = places.find(isKnown);
        if (!attribute) continue;
        for (const feature of [attribute, `${attribute}.${value}`, `${attribute}_${value}`]) use(feature, line);
      }
    },
  });
  parser.end(text);
}
