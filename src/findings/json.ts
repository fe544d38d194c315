import { visibleJson } from "../base/mod.ts";
import type { Finding } from "../contracts/mod.ts";
import { emptyBreakdown } from "./list.ts";

/** Streams the text of `{ "findings": […], "severity_breakdown": {…} }`, with one finding on each line. */
export function* findingsJson(findings: Iterable<Finding>, { truncated = false } = {}): Generator<string> {
  const breakdown = emptyBreakdown();
  let separator = "";
  yield '{\n  "findings": [';
  for (const finding of findings) {
    breakdown[finding.severity]++;
    yield `${separator}\n    ${visibleJson(finding, 0)}`;
    separator = ",";
  }
  const flag = truncated ? ',\n  "truncated": true' : "";
  yield `${separator && "\n  "}],\n  "severity_breakdown": ${JSON.stringify(breakdown)}${flag}\n}\n`;
}
