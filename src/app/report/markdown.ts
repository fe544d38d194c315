/** A document as Markdown. Its charts become tables. */
import { escapeLineStart, markdownCode, quoteMarkdown } from "../../base/mod.ts";
import { type Block, type Cell, isNumeric, type ReportDocument, type Span, type Table } from "./document.ts";
import { formatNumber } from "./words.ts";

function span(part: Span): string {
  if (typeof part === "string") return quoteMarkdown(part);
  return "code" in part ? markdownCode(part.code) : `**${quoteMarkdown(part.label)}**`;
}

function inline(cell: Cell): string {
  return typeof cell === "number" ? formatNumber(cell) : [cell].flat().map(span).join("");
}

function line(cell: Cell): string {
  return escapeLineStart(inline(cell).trim());
}

function tableRow(cells: string[]): string {
  return `| ${cells.join(" | ")} |`;
}

function table(content: Table): string {
  const { title, columns, rows } = content;
  const rule = columns.map((_, column) => (isNumeric(content, column) ? "---:" : "---"));
  const lines = [columns.map(inline), rule, ...rows.map((row) => row.map(inline))].map(tableRow);
  return `### ${inline(title)}\n\n${lines.join("\n")}`;
}

function block(content: Block): string {
  switch (content.kind) {
    case "paragraph":
    case "note":
      return line(content.text);
    case "list": {
      const items = content.items.map((item, index) => `${content.ordered ? `${index + 1}.` : "-"} ${line(item)}`);
      return (content.title ? `### ${inline(content.title)}\n\n` : "") + items.join("\n");
    }
    case "figures": {
      const { figures } = content;
      const rows = [figures.map(({ label }) => inline(label)), figures.map(() => "---:")];
      return [...rows, figures.map(({ value }) => inline(value))].map(tableRow).join("\n");
    }
    case "table":
      return table(content);
    case "columns": {
      const rows = content.columns.map(({ label, values }) => [label, ...values]);
      return table({ kind: "table", title: content.title, columns: [content.unit, ...content.series], rows });
    }
    case "bars":
      return table({ ...content, kind: "table", rows: content.bars.map(({ label, value }) => [label, value]) });
  }
}

export function renderMarkdown({ title, subtitle, sections, footer }: ReportDocument): string {
  const body = sections.flatMap((section) => [`## ${inline(section.title)}`, ...section.blocks.map(block)]);
  return `${[`# ${inline(title)}`, line(subtitle), ...body, "---", line(footer)].join("\n\n")}\n`;
}
