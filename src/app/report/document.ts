/** A report as a document, in no particular format. Every string in it is plain text, which the renderers escape. */

/** Chooses a colour. The text must say the same without it. */
export type Tone = "critical" | "high" | "medium" | "low" | "good" | "muted";

/** `code` is a name or a command, and `label` a word that stands out, such as a severity. */
export type Span = string | { code: string } | { label: string; tone: Tone };
export type Text = Span | Span[];
export type Cell = Text | number;

export interface Figure {
  label: string;
  value: number;
  tone?: Tone;
}

export interface Table {
  kind: "table";
  title: string;
  columns: string[];
  rows: Cell[][];
}

/** Counts over time, with each column split between the series. */
export interface ColumnChart {
  kind: "columns";
  title: string;
  /** What a column stands for, such as "Day". */
  unit: string;
  series: string[];
  columns: { label: string; values: number[] }[];
}

export interface BarChart {
  kind: "bars";
  title: string;
  columns: [label: string, value: string];
  bars: Figure[];
}

export type Block =
  | { kind: "paragraph" | "note"; text: Text }
  | { kind: "list"; title?: string; ordered?: boolean; items: Text[] }
  | { kind: "figures"; figures: Figure[] }
  | Table
  | ColumnChart
  | BarChart;

export interface Section {
  title: string;
  blocks: Block[];
}

export interface ReportDocument {
  title: string;
  subtitle: string;
  sections: Section[];
  footer: string;
}

export function paragraph(...text: Span[]): Block {
  return { kind: "paragraph", text };
}

export function note(...text: Span[]): Block {
  return { kind: "note", text };
}

/** Whether a column holds only numbers, and so is aligned to the right. */
export function isNumeric({ rows }: Table, column: number): boolean {
  return rows.every((row) => typeof row[column] === "number");
}
