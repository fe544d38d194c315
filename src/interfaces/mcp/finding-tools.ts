/** The tools that the OpenClaw plugin has too. */
import { Type } from "@sinclair/typebox";
import { runCheck } from "../../app/check.ts";
import { parseSeverityFilter } from "../../base/mod.ts";
import { countFindings, listFindings, readFinding, resolveFindingId, sumBreakdown } from "../../findings/mod.ts";
import { CHECK_TOOL, DEFAULT_LIMIT, LIST_TOOL, SHOW_TOOL, summariseFinding } from "../../guard/agent-tools/mod.ts";
import { choice } from "./arguments.ts";
import { defineTool, type Tool } from "./tool.ts";

/** `readFinding` keeps the events that matter most, where cutting the reply would keep the earliest. */
const EVIDENCE_LIMIT = 16;

const check = defineTool({
  ...CHECK_TOOL,
  title: "Check for malware and exfiltration",
  input: Type.Object({ kind: choice(CHECK_TOOL.properties.kind) }),
  answer: ({ store }, { kind = "both" }) => runCheck(store, kind),
  answerWithoutStore: ({ kind = "both" }) => runCheck(undefined, kind),
});

const list = defineTool({
  ...LIST_TOOL,
  title: "List findings",
  input: Type.Object({
    min_severity: choice(LIST_TOOL.properties.min_severity),
    status: choice(LIST_TOOL.properties.status),
    limit: Type.Optional(Type.Integer(LIST_TOOL.properties.limit)),
  }),
  answer({ store }, { min_severity, status, limit = DEFAULT_LIMIT }) {
    const filter = { severities: parseSeverityFilter({ min_severity }), statuses: status && [status], limit };
    const total = sumBreakdown(countFindings(store, filter));
    // A title says what a call does, so a list must also say if it was only tried.
    const findings = Array.from(listFindings(store, filter), (finding) => ({
      ...summariseFinding(finding),
      attempt: finding.attempt,
    }));
    return { total, findings, ...(total > findings.length && { truncated: true }) };
  },
});

const show = defineTool({
  ...SHOW_TOOL,
  title: "Show a finding",
  input: Type.Object({ id: Type.String({ ...SHOW_TOOL.properties.id, maxLength: 100 }) }),
  answer({ store }, { id }) {
    const finding = readFinding(store, resolveFindingId(store, id), { evidenceLimit: EVIDENCE_LIMIT });
    return { ...finding, ...(finding.evidence_total > finding.evidence.length && { truncated: true }) };
  },
});

export const FINDING_TOOLS: Tool[] = [check, list, show];
