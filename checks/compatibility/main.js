// `node checks/compatibility/main.js PATH...` fails if a file uses what one of our oldest browsers lacks.
// The ready-made plugins for ESLint and Stylelint miss static methods, light-dark() and nesting.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { extname, join } from "node:path";
import { readMarkup } from "./markup.js";
import { readScript } from "./scripts.js";
import { readStyles } from "./styles.js";
import { lacking } from "./support.js";

const READERS = { ".js": readScript, ".css": readStyles, ".html": readMarkup, ".svg": readMarkup };
// A browser that lacks one of these ignores it, and the page works as well.
const HARMLESS = [
  "css.properties.break-after",
  "css.properties.cursor",
  "html.elements.link.rel",
  "html.elements.meta.name",
];

function faultsOf(file) {
  const text = readFileSync(file, "utf8");
  const optional = [...HARMLESS, ...Array.from(text.matchAll(/\boptional: (\w+\.[\w.-]*\w)/g), (match) => match[1])];
  const faults = new Set();
  try {
    READERS[extname(file)](text, (feature, line, prefixes) => {
      const browsers = lacking(feature, prefixes);
      if (!browsers.length || optional.some((name) => `${feature}.`.startsWith(`${name}.`))) return;
      faults.add(`${file}:${line}: ${feature} is missing from ${browsers.join(" and ")}`);
    });
  } catch (error) {
    if (!error.name.endsWith("SyntaxError")) throw error;
    faults.add(`${file}: the syntax is wrong or too new: ${error.message}`);
  }
  return [...faults];
}

const filesIn = (path) =>
  statSync(path).isDirectory() ? readdirSync(path).flatMap((name) => filesIn(join(path, name))) : [path];

const files = process.argv.slice(2).flatMap(filesIn);
const faults = files.filter((file) => extname(file) in READERS).flatMap(faultsOf);
if (faults.length) {
  console.error(faults.join("\n"));
  console.error('If a file works without a feature, say why in a comment that holds "optional: FEATURE".');
  process.exitCode = 1;
}
