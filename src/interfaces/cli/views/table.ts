import { visible } from "../../../base/mod.ts";
import { clip, pad, paint, remainingWidth, type Screen } from "../terminal/mod.ts";

const STYLES: Record<string, "warning" | "error"> = {
  degraded: "warning",
  recovered: "warning",
  failed: "error",
  silent: "error",
};

/**
 * Each column is as wide as its cells, and the last is cut to fit the screen. States that need attention are coloured.
 */
export function tableLines(screen: Screen, heading: string[], cells: string[][]): string[] {
  const rows = [heading, ...cells.map((row) => row.map(visible))];
  const widths = heading.map((_, at) => Math.max(...rows.map((row) => Bun.stringWidth(row[at] ?? ""))));
  return rows.map((row, index) => {
    const padded = row.slice(0, -1).map((cell, at) => {
      const style = heading[at] === "STATE" && STYLES[cell];
      return `${pad(style ? paint(screen, style, cell) : cell, widths[at] ?? 0)}  `;
    });
    const lead = padded.join("");
    const line = (lead + clip(row.at(-1) ?? "", remainingWidth(screen, lead))).trimEnd();
    return index === 0 ? paint(screen, "dim", line) : line;
  });
}
