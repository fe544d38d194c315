/** The agent's read-only tools. Each runs secops with arguments that are fixed or strictly validated. */
import { execFile } from "node:child_process";
import { findWord, MIB, SEVERITIES } from "../../base/mod.ts";
import { CHECKS, type Finding, STATUSES } from "../../contracts/mod.ts";
import {
  CHECK_TOOL,
  DEFAULT_LIMIT,
  describeFailure,
  LIST_TOOL,
  MAX_LIMIT,
  markUntrusted,
  SHOW_TOOL,
  summariseFinding,
} from "../agent-tools/mod.ts";
import type { Installation } from "./installation.ts";

const TIMEOUT_MS = 20_000;
const MAX_OUTPUT_BYTES = 16 * MIB;
const FINDING_ID = /^(?:OCF[-_]?)?[0-9A-F]{1,16}$/i;

type Params = Record<string, unknown>;

interface Query {
  name: string;
  description: string;
  properties: Record<string, object>;
  required?: string[];
  args(params: Params): string[];
  condense?(response: Params): Params;
}

export interface Tool {
  name: string;
  label: string;
  description: string;
  parameters: object;
  execute(callId: string, params?: Params): Promise<ToolResponse>;
}

interface ToolResponse {
  content: { type: "text"; text: string }[];
  details: { status: "ok" | "error" };
}

export const QUERIES: Query[] = [
  {
    ...CHECK_TOOL,
    args: ({ kind }) => ["check", parseChoice(kind ?? "both", CHECKS, "kind")],
  },
  {
    ...LIST_TOOL,
    args: ({ min_severity, status, limit }) => [
      ...["findings", "list", "--limit", parseLimit(limit ?? DEFAULT_LIMIT)],
      ...(min_severity ? ["--min-severity", parseChoice(min_severity, SEVERITIES, "min_severity")] : []),
      ...(status ? ["--status", parseChoice(status, STATUSES, "status")] : []),
    ],
    condense: ({ findings }) => ({ findings: (findings as Finding[]).map(summariseFinding) }),
  },
  {
    ...SHOW_TOOL,
    args({ id }) {
      if (typeof id === "string" && FINDING_ID.test(id.trim())) return ["findings", "show", id.trim()];
      throw new Error("id must look like OCF-3F2A9C01B7D45E68, or be a prefix of such an ID");
    },
  },
];

export function createTools(installation: Installation): Tool[] {
  return QUERIES.map(({ name, description, properties, required = [], args, condense = (response) => response }) => ({
    name,
    label: name.replace("_", " "),
    description: `${description} Read-only.`,
    parameters: { type: "object", properties, required, additionalProperties: false },
    async execute(_callId, params) {
      try {
        const { response, warning } = await runSecops(installation, args(params ?? {}));
        return toolResponse("ok", markUntrusted({ ...(warning && { warning }), ...condense(response) }));
      } catch (error) {
        return toolResponse("error", describeFailure(error));
      }
    },
  }));
}

function toolResponse(status: ToolResponse["details"]["status"], text: string): ToolResponse {
  return { content: [{ type: "text", text }], details: { status } };
}

function parseChoice(value: unknown, words: readonly string[], name: string): string {
  const word = typeof value === "string" ? findWord(value, words) : undefined;
  if (word === undefined) throw new Error(`${name} must be one of ${words.join(", ")}`);
  return word;
}

function parseLimit(value: unknown): string {
  const limit = Number(value);
  if (Number.isInteger(limit) && limit >= 1 && limit <= MAX_LIMIT) return String(limit);
  throw new Error(`limit must be a whole number from 1 to ${MAX_LIMIT}`);
}

function runSecops(
  { command, dataDir, dbPath }: Installation,
  words: string[],
): Promise<{ response: Params; warning: string }> {
  const [program, ...start] = command;
  const args = [...start, ...words, "--json", "--data-dir", dataDir, "--db-path", dbPath];
  // Do not inherit the gateway's environment, which holds its keys, or its working folder, where the agent may have
  // left settings that Bun would load.
  const isolation = { cwd: "/", env: { HOME: process.env.HOME } };
  const limits = { timeout: TIMEOUT_MS, maxBuffer: MAX_OUTPUT_BYTES, killSignal: "SIGKILL" } as const;
  return new Promise<[string, string]>((resolve, reject) => {
    execFile(program, args, { ...isolation, ...limits }, (error, output, errors) => {
      if (!error) resolve([output, errors]);
      else if (error.code === "ENOENT")
        reject(new Error(`${program} no longer exists: run secops plugin install again`));
      else if (error.killed) reject(new Error(`It took more than ${TIMEOUT_MS / 1000} s`));
      else reject(new Error(errors.trim() || error.message));
    });
  }).then(([output, errors]) => ({ response: JSON.parse(output), warning: errors.trim() }));
}
