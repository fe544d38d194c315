/** A document as one HTML page, which runs no script and loads nothing. */
import { barChart, columnChart } from "./charts.ts";
import { type Block, type Cell, isNumeric, type ReportDocument, type Span, type Table } from "./document.ts";
import { escapeHtml } from "./escape-html.ts";
import { STYLE } from "./style.ts";
import { formatNumber } from "./words.ts";

/** A cell of up to this many characters, such as a date or an ID, is never wrapped. */
const SHORT_CELL = 20;

/** The page's content security policy. It allows the page's own style sheet and nothing else. */
export const PAGE_POLICY = `default-src 'none'; style-src 'sha256-${Bun.CryptoHasher.hash("sha256", STYLE, "base64")}'; base-uri 'none'; form-action 'none'`;

function span(part: Span): string {
  if (typeof part === "string") return escapeHtml(part);
  if ("code" in part) return `<code>${escapeHtml(part.code)}</code>`;
  return `<strong class="${part.tone}">${escapeHtml(part.label)}</strong>`;
}

function inline(cell: Cell): string {
  return typeof cell === "number" ? formatNumber(cell) : [cell].flat().map(span).join("");
}

function lengthOf(cell: Cell): number {
  const texts = [cell]
    .flat()
    .map((part) => (typeof part !== "object" ? part : "code" in part ? part.code : part.label));
  return texts.join("").length;
}

function table(content: Table): string {
  const { title, columns, rows } = content;
  const classes = columns.map((_, column) => {
    if (isNumeric(content, column)) return "number";
    return rows.every((row) => lengthOf(row[column] ?? "") <= SHORT_CELL) ? "short" : "long";
  });
  const head = columns.map((name, column) => `<th scope="col" class="${classes[column]}">${escapeHtml(name)}</th>`);
  const toCell = (cell: Cell, column: number): string =>
    `<td class="${classes[column]}" data-label="${escapeHtml(columns[column] ?? "")}"><span>${inline(cell)}</span></td>`;
  return `<h3>${escapeHtml(title)}</h3>
<table aria-label="${escapeHtml(title)}"><thead><tr>${head.join("")}</tr></thead><tbody>
${rows.map((row) => `<tr>${row.map(toCell).join("")}</tr>`).join("\n")}
</tbody></table>`;
}

function block(content: Block): string {
  switch (content.kind) {
    case "paragraph":
      return `<p>${inline(content.text)}</p>`;
    case "note":
      return `<p class="note">${inline(content.text)}</p>`;
    case "list": {
      const tag = content.ordered ? "ol" : "ul";
      const items = content.items.map((item) => `<li>${inline(item)}</li>`);
      return `${content.title ? `<h3>${escapeHtml(content.title)}</h3>` : ""}<${tag}>\n${items.join("\n")}\n</${tag}>`;
    }
    case "figures": {
      const tiles = content.figures.map(
        ({ label, value, tone = "plain" }) =>
          `<div><dt>${escapeHtml(label)}</dt><dd class="${tone}">${formatNumber(value)}</dd></div>`,
      );
      return `<dl class="figures">${tiles.join("")}</dl>`;
    }
    case "table":
      return table(content);
    case "columns":
      return columnChart(content);
    case "bars":
      return barChart(content);
  }
}

export function renderHtml({ title, subtitle, sections, footer }: ReportDocument): string {
  const body = sections.map(
    (section) =>
      `<section>\n<h2>${escapeHtml(section.title)}</h2>\n${section.blocks.map(block).join("\n")}\n</section>`,
  );
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${PAGE_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="format-detection" content="telephone=no, email=no, address=no, date=no">
<title>${escapeHtml(`${title}: ${subtitle}`)}</title>
<style>${STYLE}</style>
</head>
<body>
<header><h1>${escapeHtml(title)}</h1><p>${escapeHtml(subtitle)}</p></header>
<main>
${body.join("\n")}
</main>
<footer><p class="note">${escapeHtml(footer)}</p></footer>
</body>
</html>
`;
}
