"""The site's files as they are sent mean what they mean as they were written."""

import json
import subprocess

from farside.gateway.site_files import for_download
from farside.runtime.web_files import WebFolder
from tests.support.programs import ROOT, node_package

# Prints the names of the files whose two texts parse differently, but for the indents in templates.
COMPARE = r"""
const [acorn, css] = [require(process.argv[1]), require(process.argv[2])];
const unindented = (text) => text.replace(/\n +/g, "\n");
function meaning(key, value) {
  if (key === "start" || key === "end") return undefined;
  if (value?.type === "TemplateElement") return unindented(value.value.raw);
  return typeof value === "bigint" ? String(value) : value;
}
const read = (name, text) => name.endsWith(".css")
  ? unindented(css.generate(css.parse(text)))
  : JSON.stringify(acorn.parse(text, { ecmaVersion: "latest", sourceType: "module" }), meaning);
for (const [name, written, sent] of JSON.parse(require("fs").readFileSync(0, "utf8")))
  if (read(name, written) !== read(name, sent)) console.log(name);
"""


def test_trimming_changes_only_comments_and_indents():
    folder = WebFolder(ROOT / "services/farside/web")
    folder.reread()
    files = {**folder.files, "harmed.js": b"html`<pre>\n// Not a comment.\n</pre>`;\n"}
    sent = for_download(files)
    pairs = [
        (name, files[name].decode(), sent[name].decode()) for name in files if name.endswith((".js", ".css"))
    ]

    command = ["node", "-e", COMPARE, node_package("acorn"), node_package("css-tree") / "cjs/index.cjs"]
    compared = subprocess.run(command, input=json.dumps(pairs), capture_output=True, text=True)

    assert (compared.stdout.split(), compared.stderr) == (["harmed.js"], "")
