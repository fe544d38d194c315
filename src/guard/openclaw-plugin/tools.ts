/** The agent's read-only tools. Each runs secops with arguments that are ours, or that come from a closed list. */
import { execFile } from "node:child_process";
import { findWord, messageOf, SEVERITIES } from "../../base/mod.ts";
import type { Check } from "../../contracts/mod.ts";
import { type Finding, STATUSES } from "../../contracts/mod.ts";
import type { Installation } from "./installation.ts";
import { markUntrusted } from "./untrusted.ts";

const TIME_LIMIT_MS = 20_000;
const MOST_BYTES = 16 * 2 ** 20;
const USUAL_LISTED = 20;
const MOST_LISTED = 50;
const TOPICS: Check[] = ["malware", "exfil", "both"];
const FINDING_ID = /^(?:OCF[-_]?)?[0-9A-F]{1,16}$/i;

type Params = Record<string, unknown>;

interface Query {
  name: string;
  description: string;
  properties: Record<string, object>;
  required?: string[];
  args(params: Params): string[];
  condense?(answer: Params): Params;
}

export interface Tool {
  name: string;
  label: string;
  description: string;
  parameters: object;
  execute(callId: string, params?: Params): Promise<Answer>;
}

interface Answer {
  content: { type: "text"; text: string }[];
  details: { status: "ok" | "error" };
}

export const QUERIES: Query[] = [
  {
    name: "secops_check",
    description: "Whether secops has open findings of malware or of data exfiltration here, and when it last scanned.",
    properties: { kind: { type: "string", enum: TOPICS, description: "Default: both" } },
    args: ({ kind }) => ["check", wordOf(kind ?? "both", TOPICS, "kind")],
  },
  {
    name: "secops_list",
    description: "List the security findings of secops, the most severe first.",
    properties: {
      min_severity: { type: "string", enum: SEVERITIES },
      status: { type: "string", enum: STATUSES },
      limit: { type: "integer", minimum: 1, maximum: MOST_LISTED, description: `Default: ${USUAL_LISTED}` },
    },
    args: ({ min_severity, status, limit }) => [
      ...["findings", "list", "--limit", limitOf(limit ?? USUAL_LISTED)],
      ...(min_severity ? ["--min-severity", wordOf(min_severity, SEVERITIES, "min_severity")] : []),
      ...(status ? ["--status", wordOf(status, STATUSES, "status")] : []),
    ],
    condense: ({ findings }) => ({ findings: (findings as Finding[]).map(rowOf) }),
  },
  {
    name: "secops_show",
    description: "Show one finding of secops, with its evidence and what to do about it.",
    properties: { id: { type: "string", description: "The finding's ID (OCF-…), or a unique start of it" } },
    required: ["id"],
    args({ id }) {
      if (typeof id === "string" && FINDING_ID.test(id.trim())) return ["findings", "show", id.trim()];
      throw new Error("id must look like OCF-3F2A9C01B7D45E68, or be a start of that");
    },
  },
];

export function toolsOf(installation: Installation): Tool[] {
  return QUERIES.map(({ name, description, properties, required = [], args, condense = (answer) => answer }) => ({
    name,
    label: name.replace("_", " "),
    description: `${description} Read-only.`,
    parameters: { type: "object", properties, required, additionalProperties: false },
    async execute(_callId, params) {
      try {
        const { answer, warning } = await ask(installation, args(params ?? {}));
        return answerOf("ok", markUntrusted({ ...(warning && { warning }), ...condense(answer) }));
      } catch (error) {
        const cause = markUntrusted({ error: messageOf(error) });
        return answerOf("error", `secops gave no answer, so nothing was checked.\n${cause}`);
      }
    },
  }));
}

function answerOf(status: Answer["details"]["status"], text: string): Answer {
  return { content: [{ type: "text", text }], details: { status } };
}

function wordOf(value: unknown, words: readonly string[], name: string): string {
  const word = typeof value === "string" ? findWord(value, words) : undefined;
  if (word === undefined) throw new Error(`${name} must be one of ${words.join(", ")}`);
  return word;
}

function limitOf(value: unknown): string {
  const limit = Number(value);
  if (Number.isInteger(limit) && limit >= 1 && limit <= MOST_LISTED) return String(limit);
  throw new Error(`limit must be a whole number from 1 to ${MOST_LISTED}`);
}

function rowOf({ id, severity, title, status, disposition, last_seen }: Finding): Params {
  return { id, severity, title, status, disposition, last_seen };
}

function ask(
  { command, dataDir, dbPath }: Installation,
  words: string[],
): Promise<{ answer: Params; warning: string }> {
  const [program, ...start] = command;
  const args = [...start, ...words, "--json", "--data-dir", dataDir, "--db-path", dbPath];
  // Neither the gateway's keys nor its folder, where the agent may have left settings that Bun would load.
  const place = { cwd: "/", env: { HOME: process.env.HOME } };
  const limits = { timeout: TIME_LIMIT_MS, maxBuffer: MOST_BYTES, killSignal: "SIGKILL" } as const;
  return new Promise<[string, string]>((resolve, reject) => {
    execFile(program, args, { ...place, ...limits }, (error, output, errors) => {
      if (!error) resolve([output, errors]);
      else if (error.code === "ENOENT") reject(new Error(`${program} is gone: run secops plugin install again`));
      else if (error.killed) reject(new Error(`It took more than ${TIME_LIMIT_MS / 1000} s`));
      else reject(new Error(errors.trim() || error.message));
    });
  }).then(([output, errors]) => ({ answer: JSON.parse(output), warning: errors.trim() }));
}
