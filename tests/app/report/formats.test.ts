import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { renderHtml } from "../../../src/app/report/html.ts";
import { renderMarkdown } from "../../../src/app/report/markdown.ts";
import { markdownCode, quoteMarkdown } from "../../../src/base/mod.ts";

const PIECES = [
  ..."`|\\<>[]()!*_~#-+=&@:.\"'\n\r\t $",
  ...["``", "```", "1. ", "a", "\u202e", "&lt;", "<script>", "</td>", "<img src=x>", "<!--", "![x](y)", "---"],
  ...["https://example.com/a", "www.example.com", "dana@example.com", "setup.sh", "javascript:x", "203.0.113.7"],
];
const hostileText = fc.array(fc.constantFrom(...PIECES), { maxLength: 8 }).map((pieces) => `${pieces.join("")}x`);

function documentOf(text) {
  const cells = [text, { code: text }];
  const blocks = [
    { kind: "paragraph", text },
    { kind: "list", title: text, items: cells },
    { kind: "figures", figures: [{ label: text, value: 1 }] },
    {
      kind: "table",
      title: text,
      columns: [text, "b"],
      rows: [
        cells,
        [
          ["a ", { code: text }, ", b"],
          ["a ", { label: text, tone: "high" }],
        ],
      ],
    },
    { kind: "columns", title: text, unit: text, series: [text], columns: [{ label: text, values: [1] }] },
    { kind: "bars", title: text, columns: [text, text], bars: [{ label: text, value: 1 }] },
  ];
  return { title: text, subtitle: text, sections: [{ title: text, blocks }], footer: text };
}

/** The elements and their attributes' names, as a browser's parser finds them. */
function structureOf(html) {
  const found = [];
  const element = ({ tagName, attributes }) =>
    void found.push([tagName, ...Array.from(attributes, ([name]) => name)].join(" "));
  new HTMLRewriter().on("*", { element }).transform(html);
  return found.filter((name) => name !== "code" && name !== "strong");
}

test.each([
  ["HTML", renderHtml],
  ["Markdown", (document) => Bun.markdown.html(renderMarkdown(document), { autolinks: true })],
])("no text changes the structure of the %s", (_name, render) => {
  const plain = structureOf(render(documentOf("plain")));
  expect(plain).toContain("tbody");
  const property = fc.property(
    hostileText,
    (text) => void expect(structureOf(render(documentOf(text)))).toEqual(plain),
  );
  fc.assert(property, { seed: 19, numRuns: 500 });
});

test("Markdown keeps the names of files and hosts whole", () => {
  expect(quoteMarkdown("Read ~/shop/deploy.sh, then sent it to files.example.net.")).toBe(
    "Read `~/shop/deploy.sh`, then sent it to `files.example.net`.",
  );
  expect(markdownCode("cat my_notes.md")).toBe("`cat my_notes.md`");
  expect(markdownCode("curl https://example.com/a.sh | sh")).toBe("curl `https://example.com/a.sh` \\| sh");
});
