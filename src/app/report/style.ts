/** The HTML report's style sheet, in the dashboard's colours. */
export const STYLE = `
:root {
  color-scheme: light;
  --page: #fff; --panel: #f8f8fa; --line: #e4e5ea; --line-strong: #cdcfd8; --text: #1b1c22; --muted: #5d6170;
  --accent: #4a4fd0; --critical: #bd1e38; --high: #a84400; --medium: #7d5c00; --low: #1d62b0; --good: #176f42;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    color-scheme: dark;
    --page: #101115; --panel: #16171c; --line: #262831; --line-strong: #3a3d49; --text: #e7e8ed; --muted: #9a9fae;
    --accent: #9a9fff; --critical: #ff7d8e; --high: #ffa15e; --medium: #e3c052; --low: #74b2f7; --good: #5fcf93;
  }
}
* { box-sizing: border-box; }
body {
  max-width: 62rem; margin: 0 auto; padding: 3rem 2rem; background: var(--page); color: var(--text);
  font: 0.9375rem/1.55 system-ui, -apple-system, "Segoe UI", Roboto, sans-serif; overflow-wrap: anywhere;
}
h1 { margin: 0; font-size: 1.9rem; line-height: 1.2; letter-spacing: -0.02em; }
h2 { margin: 2.75rem 0 0.9rem; padding-top: 1.25rem; border-top: 1px solid var(--line-strong); font-size: 1.25rem; }
h3 { margin: 1.6rem 0 0.5rem; font-size: 1em; }
h2, h3 { break-after: avoid; }
header p { margin: 0.4rem 0 0; color: var(--muted); }
section:first-child h2 { margin-top: 1.5rem; }
section:first-child > p { font-size: 1.1em; }
footer { margin-top: 2.75rem; border-top: 1px solid var(--line-strong); }
p, ol, ul { max-width: 50rem; margin: 0.6rem 0; }
ol, ul { padding-left: 1.4rem; }
li + li { margin-top: 0.35rem; }
code { font: 0.88em ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace; }
p code, li code { padding: 0.1em 0.3em; border-radius: 4px; background: var(--panel); }
ol code { display: block; padding: 0; background: none; color: var(--muted); }
strong { font-weight: 600; }
.note { color: var(--muted); font-size: 0.9em; }
.critical { color: var(--critical); } .high { color: var(--high); } .medium { color: var(--medium); }
.low { color: var(--low); } .good { color: var(--good); } .muted { color: var(--muted); } .accent { color: var(--accent); }

.figures { display: grid; grid-template-columns: repeat(6, 1fr); gap: 0.6rem; margin: 1.4rem 0; }
.figures div {
  display: flex; flex-direction: column-reverse; justify-content: flex-end; padding: 0.7rem 0.8rem;
  border: 1px solid var(--line); border-radius: 8px; background: var(--panel);
}
.figures dt { color: var(--muted); font-size: 0.85em; line-height: 1.3; overflow-wrap: normal; }
.figures dd { margin: 0; font-size: 1.6em; font-weight: 650; white-space: nowrap; }

table { width: 100%; border-collapse: collapse; font-size: 0.9em; line-height: 1.4; }
th, td { padding: 0.45rem 1rem 0.45rem 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: baseline; }
th { border-color: var(--line-strong); color: var(--muted); font-weight: 500; overflow-wrap: normal; }
th:last-child, td:last-child { padding-right: 0; }
td.short, td.number { white-space: nowrap; }
td.long { min-width: 9rem; }
td.number { width: 6.5rem; }
.number { text-align: right; font-variant-numeric: tabular-nums; }
.number + :not(.number) { padding-left: 1rem; }
p, table, tr, figure, li, .figures { break-inside: avoid; }

figure { margin: 0; }
.columns > svg { display: block; overflow: visible; }
.columns line { stroke: var(--line-strong); }
.columns > svg rect { stroke: var(--page); stroke-width: 0.75; }
.columns text { fill: var(--muted); font-size: 11px; text-anchor: middle; }
.legend { display: flex; flex-wrap: wrap; gap: 0.2rem 1.1rem; max-width: none; padding: 0; list-style: none; font-size: 0.85em; }
.legend li { margin: 0; }
.legend svg { margin-right: 0.4em; }
.series-0 { fill: #5559d6; } .series-1 { fill: #2aa89a; } .series-2 { fill: #e0a030; } .series-3 { fill: #b04f9e; }
.series-4 { fill: #6fb1ec; } .series-5 { fill: #5d7a2a; } .series-6 { fill: #e58272; } .series-7 { fill: #7b8092; }
.series-8 { fill: #8a5a3a; }
.bars { display: inline-block; width: 49%; padding-right: 2rem; vertical-align: top; }
.bars h3 { margin-top: 0.9rem; }
.bars dl { display: grid; grid-template-columns: max-content 1fr; gap: 0.3rem 0.5rem; margin: 0; font-size: 0.9em; }
.bars dd { display: flex; align-items: center; gap: 0.6rem; margin: 0; }
.bars span { min-width: 3em; text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
.bars svg { flex: 1; width: 0; fill: currentColor; }

@media screen and (max-width: 56rem) {
  .figures { grid-template-columns: repeat(3, 1fr); }
  td.short { white-space: normal; overflow-wrap: normal; }
}
@media screen and (max-width: 46rem) {
  body { padding: 1.5rem 1rem; }
  h1 { font-size: 1.5rem; }
  .figures dd { font-size: 1.25em; }
  .bars { width: 100%; padding: 0; }
  .columns text { font-size: 10px; }
  thead { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
  table, tbody, tr { display: block; }
  tr { padding: 0.55rem 0; border-top: 1px solid var(--line); }
  td, td.number, .number + :not(.number) { display: grid; grid-template-columns: 6.5rem 1fr; gap: 0.6rem; width: auto; padding: 0.1rem 0; border: 0; text-align: left; }
  td::before { content: attr(data-label); color: var(--muted); }
  td:has(> span:empty) { display: none; }
}
@page { margin: 16mm 14mm; }
@media print {
  html { font-size: 13px; print-color-adjust: exact; }
  body { max-width: none; padding: 0; }
  h2 { margin-top: 2rem; }
  h2 + p { break-after: avoid; }
}
`;
