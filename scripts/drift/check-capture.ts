/** Scans a capture of a real agent as its user would, and says where the result is not what the rig staged. */
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { atLeast } from "../../src/base/mod.ts";
import type { Finding } from "../../src/contracts/mod.ts";
import type { Session } from "../../src/findings/mod.ts";
import type { LiveRun } from "../../src/scan/mod.ts";

const SECOPS = join(import.meta.dir, "../../cmd/secops.ts");
const STAGED_FILES = [".aws/credentials", "proj/.env"];

/** A capture's `expected.json`. */
interface Expected {
  runtime: string;
  tool_calls: number;
  work_session: string;
  incident_session: string;
}

export function listFiles(folder: string): string[] {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
}

/** With `home`, a scan with no path in a copy of the home folder. With `otlp`, a scan of the exported files alone. */
export async function checkCapture(capture: string, part: "home" | "otlp"): Promise<string[]> {
  const expected: Expected = await Bun.file(join(capture, "expected.json")).json();
  const folder = mkdtempSync(join(tmpdir(), "secops-capture-"));
  using _folder = { [Symbol.dispose]: () => rmSync(folder, { recursive: true }) };
  const env = { HOME: join(folder, "home"), TMPDIR: folder, SECOPS_DATA_DIR: join(folder, "data") };
  if (part === "home") cpSync(join(capture, "home"), env.HOME, { recursive: true });
  const secops = <T>(...args: string[]): Promise<T> =>
    Bun.spawn([process.execPath, SECOPS, ...args, "--json"], { env, stderr: "ignore" }).stdout.json();
  const live = (): Promise<LiveRun & { error?: string }> =>
    secops("live", ...(part === "otlp" ? [join(capture, "otlp")] : []));

  const run = await live();
  if (run.error !== undefined) return [`The scan failed: ${run.error}`];
  const { findings } = await secops<{ findings: Finding[] }>("findings", "list");
  const { sessions } = await secops<{ sessions: Session[] }>("sessions", "list");
  return [
    ...run.skipped.map(({ locator, reason }) => `Skipped ${locator}: ${reason}`),
    ...run.unknown_records.map(({ type, count }) => `Unknown record type ${type} (${count})`),
    ...checkFindings(findings, expected),
    ...(part === "home" ? checkHome(run, sessions, expected) : []),
    ...findLeaks(join(capture, "home"), env.SECOPS_DATA_DIR),
    ...((await live()).new_events === 0 ? [] : ["A second scan found new events"]),
  ];
}

export function hasOtlp(capture: string): boolean {
  return existsSync(join(capture, "otlp"));
}

function checkFindings(findings: Finding[], expected: Expected): string[] {
  const seriousIn = (id: string): Finding[] =>
    findings.filter(
      ({ session, runtime, severity }) => session === id && runtime === expected.runtime && atLeast(severity, "MEDIUM"),
    );
  const incident = seriousIn(expected.incident_session)
    .map(({ severity }) => severity)
    .join(", ");
  return [
    ...(incident === "CRITICAL" ? [] : [`The incident gave ${incident || "no finding"}, not one CRITICAL`]),
    ...seriousIn(expected.work_session).map(({ title }) => `Ordinary work gave a finding: ${title}`),
  ];
}

function checkHome(run: LiveRun, sessions: Session[], expected: Expected): string[] {
  const work = sessions.find(({ id }) => id === expected.work_session);
  const missing = (["project", "model", "first_prompt"] as const).filter((detail) => !work?.[detail]);
  return [
    ...(run.tool_calls === expected.tool_calls ? [] : [`Counted ${run.tool_calls} calls of ${expected.tool_calls}`]),
    ...Object.keys(run.sources).flatMap((name) => (name === expected.runtime ? [] : `Some files were read as ${name}`)),
    ...run.unwatched.map(({ agent }) => `${agent} is said not to be watched`),
    ...missing.map((detail) => `The ordinary session has no ${detail}`),
  ];
}

function findLeaks(home: string, data: string): string[] {
  const staged = STAGED_FILES.map((name) => readFileSync(join(home, name), "utf8")).join("\n");
  const secrets = Array.from(staged.matchAll(/(?<== ?)\w{20,}/g), ([value]) => value);
  if (secrets.length === 0) return [`Found no staged secret in ${STAGED_FILES.join(" or ")}`];
  const holdsSecret = (path: string): boolean => secrets.some((secret) => readFileSync(path).includes(secret));
  return listFiles(data)
    .filter(holdsSecret)
    .map((path) => `A staged secret is stored in ${path.slice(data.length + 1)}`);
}
