/** Charts as inline SVG. Widths are percentages, so that a chart fits any page while its text keeps its size. */
import type { BarChart, ColumnChart } from "./document.ts";
import { escapeHtml } from "./escape-html.ts";
import { formatNumber } from "./words.ts";

const PLOT = { top: 20, height: 140, labels: 24 };
/** What fits across a phone. */
const MAX_LABELS = 8;
const MAX_TOTALS = 15;
/** The share of its slot that a column fills, and the fewest slots that the width is divided into. */
const COLUMN_FILL = 0.7;
const MIN_SLOTS = 5;
/** The style sheet has this many colours for series. */
const COLOURS = 9;

const COMPACT = new Intl.NumberFormat("en", { notation: "compact" });

function percent(share: number): string {
  return `${(share * 100).toFixed(2)}%`;
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

function describeColumn({ series }: ColumnChart, { label, values }: ColumnChart["columns"][number]): string {
  const parts = values.flatMap((value, index) => (value > 0 ? `${series[index]} ${formatNumber(value)}` : []));
  return `${label}: ${parts.join(", ") || "none"}`;
}

export function columnChart(chart: ColumnChart): string {
  const { title, series, columns } = chart;
  const baseline = PLOT.top + PLOT.height;
  const highest = Math.max(1, ...columns.map(({ values }) => sum(values)));
  const width = COLUMN_FILL / Math.max(columns.length, MIN_SLOTS);
  const labelStep = Math.ceil(columns.length / MAX_LABELS);

  const drawn = columns.map((column, index) => {
    const centre = (index + 0.5) / columns.length;
    const text = (y: number, content: string): string =>
      `<text x="${percent(centre)}" y="${y.toFixed(1)}">${escapeHtml(content)}</text>`;
    let top = baseline;
    const parts = column.values.flatMap((value, place) => {
      if (value === 0) return [];
      const height = (value / highest) * PLOT.height;
      top -= height;
      const box = `x="${percent(centre - width / 2)}" y="${top.toFixed(1)}" width="${percent(width)}"`;
      return `<rect class="series-${place % COLOURS}" ${box} height="${height.toFixed(1)}"/>`;
    });
    const total = sum(column.values);
    if (columns.length <= MAX_TOTALS || total === highest) parts.push(text(top - 6, COMPACT.format(total)));
    if (index % labelStep === Math.floor(labelStep / 2)) parts.push(text(baseline + 17, column.label));
    return `<g><title>${escapeHtml(describeColumn(chart, column))}</title>${parts.join("")}</g>`;
  });

  const description = `${title}. ${columns.map((column) => describeColumn(chart, column)).join(". ")}`;
  const legend = series.map(
    (name, place) =>
      `<li><svg width="10" height="10" aria-hidden="true"><rect class="series-${place % COLOURS}" width="10" height="10"/></svg>${escapeHtml(name)}</li>`,
  );
  return `<figure class="columns"><h3>${escapeHtml(title)}</h3>
<svg role="img" aria-label="${escapeHtml(description)}" width="100%" height="${baseline + PLOT.labels}">
<line x1="0" x2="100%" y1="${baseline}" y2="${baseline}"/>
${drawn.join("\n")}
</svg>
<ul class="legend">${legend.join("")}</ul></figure>`;
}

export function barChart({ title, bars }: BarChart): string {
  const highest = Math.max(1, ...bars.map(({ value }) => value));
  const rows = bars.map(({ label, value, tone = "accent" }) => {
    const bar = `<rect class="${tone}" width="${percent(value / highest)}" height="12" rx="2"/>`;
    return `<dt>${escapeHtml(label)}</dt><dd><span>${formatNumber(value)}</span><svg height="12" aria-hidden="true">${bar}</svg></dd>`;
  });
  return `<figure class="bars"><h3>${escapeHtml(title)}</h3><dl>\n${rows.join("\n")}\n</dl></figure>`;
}
