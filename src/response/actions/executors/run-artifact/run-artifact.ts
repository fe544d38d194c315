/** Hands a private copy of a file to the operator's sandbox. */

import { chmodSync, copyFileSync, realpathSync, renameSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { describeFileError, isWithin, makePrivateFolder } from "../../../../base/files/mod.ts";
import { sha256 } from "../../../../base/hash/mod.ts";
import { badParameter, messageOf, parseDuration } from "../../../../base/mod.ts";
import { redact } from "../../../../base/redact/mod.ts";
import type { Config } from "../../../../base/settings/mod.ts";
import { entityId } from "../../../../ontology/mod.ts";
import { invalidRequest } from "../../errors.ts";
import type { Executor, Job } from "../../executor.ts";
import { requireUnchanged, type TargetStatus, targetChanged } from "../../target-status.ts";
import {
  absolutePath,
  hashFile,
  pathExists,
  readOwnFile,
  removeTree,
  tryRealPath,
  writeFileAtomically,
} from "../files.ts";
import { runWithLimits } from "./run-process.ts";
import { PLACEHOLDER, sandboxCommand, searchPath } from "./sandbox-command.ts";

const MAX_MIB = 512;
const DEFAULT_TIMEOUT_SECONDS = 60;
const MAX_TIMEOUT_SECONDS = 3600;
const INTERRUPTED = "The run was interrupted and its output is lost. It was not started again";

interface Detail {
  path: string;
  sha256: string;
  /** Only for display, since it is redacted. The approval is bound to `command_sha256`. */
  command: string;
  command_sha256: string;
  seconds: number;
}

export const runArtifact: Executor<Detail> = {
  kind: "run_artifact",
  class: "artifact_execution",
  summary: "Run a file with the configured sandbox command. The target is the file",
  parameters: {
    sha256: "The SHA-256 hash that the file must have",
    timeout: `The time limit, such as 30 or 5m (default: ${DEFAULT_TIMEOUT_SECONDS} seconds)`,
  },

  async plan({ target, parameters }, { config }) {
    const words = sandboxCommand(config);
    const seconds = parseTimeout(parameters.timeout);
    const { path, sha256 } = readArtifact(absolutePath(target, config), config);
    const expected =
      parameters.sha256
        ?.trim()
        .toLowerCase()
        .replace(/^sha256:/, "") ?? sha256;
    if (expected !== sha256) throw badParameter("sha256", `The hash of ${path} is ${sha256}`);
    const command = redact(words.map((word) => (/^[^\s"'\\]+$/.test(word) ? word : JSON.stringify(word))).join(" "));
    return {
      target: path,
      summary: `Run ${basename(path)} in the sandbox`,
      steps: [
        `Copy ${path} into ${join(config.dataDir, "artifacts")}, and check that the copy's SHA-256 is ${sha256}`,
        `Run ${command} on the copy, with no variables but PATH, HOME, TMPDIR and LANG`,
        `Kill its process group when it ends, or after ${seconds} s`,
      ],
      rollback: ["Remove the copy, and all that the run left in its working folder"],
      warnings: ["A run cannot be undone. Only the sandbox command confines the artifact."],
      entities: [entityId("artifact", "sha256", sha256)],
      detail: { path, sha256, command, command_sha256: commandHash(words), seconds },
    };
  },

  inspect: async (job) => inspectRun(job),

  async execute(job) {
    requireUnchanged(inspectRun(job));
    const { started, result } = runPaths(job);
    const earlier = readOwnFile(result);
    if (earlier !== undefined) return earlier;
    // An approval allows one run, so a run that was interrupted is not started again.
    const outcome = pathExists(started) ? INTERRUPTED : await run(job);
    writeFileAtomically(result, outcome, { action: job.id, mode: 0o600 });
    return outcome;
  },

  async rollback(job) {
    const { folder, deleting } = runPaths(job);
    removeTree(deleting);
    if (pathExists(folder)) renameSync(folder, deleting);
    removeTree(deleting);
    return `Removed ${folder}`;
  },
};

function commandHash(words: string[]): string {
  return sha256(JSON.stringify(words));
}

function parseTimeout(typed = String(DEFAULT_TIMEOUT_SECONDS)): number {
  const seconds = (parseDuration(typed.trim().replace(/\d$/, "$&s")) ?? 0) / 1000;
  if (seconds >= 1 && seconds <= MAX_TIMEOUT_SECONDS) return seconds;
  throw badParameter("timeout", `Expected 1 to ${MAX_TIMEOUT_SECONDS} seconds, such as 30 or 5m`);
}

function readArtifact(given: string, { dataDir }: Config): Pick<Detail, "path" | "sha256"> {
  try {
    const path = realpathSync(given);
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error("it is not a regular file");
    if (stats.size > MAX_MIB * 2 ** 20) throw new Error(`it is larger than ${MAX_MIB} MiB`);
    const data = tryRealPath(dataDir) ?? dataDir;
    if (isWithin(path, data) && basename(path).startsWith("secops."))
      throw new Error("it is one of secops's own files");
    return { path, sha256: hashFile(path) };
  } catch (error) {
    throw invalidRequest(`Cannot run ${given}: ${describeFileError(error)}`);
  }
}

function runPaths({ config, id }: Job<Detail>): Record<"folder" | "work" | "started" | "result" | "deleting", string> {
  const folder = join(config.dataDir, "artifacts", id);
  const [work, started, result] = [join(folder, "work"), join(folder, "started"), join(folder, "result")];
  return { folder, work, started, result, deleting: `${folder}.leaving` };
}

function inspectRun(job: Job<Detail>): TargetStatus {
  const { config, detail } = job;
  const { folder, started, result, deleting } = runPaths(job);
  if (pathExists(result)) return { state: "after" };
  if (pathExists(started) || pathExists(deleting)) return { state: "partial" };
  try {
    if (commandHash(sandboxCommand(config)) !== detail.command_sha256) {
      return targetChanged("SECOPS_SANDBOX_COMMAND has changed since the plan was made");
    }
    if (readArtifact(detail.path, config).sha256 !== detail.sha256) {
      return targetChanged(`${detail.path} has changed since the plan was made`);
    }
  } catch (error) {
    return targetChanged(messageOf(error));
  }
  return { state: pathExists(folder) ? "partial" : "before" };
}

async function run(job: Job<Detail>): Promise<string> {
  const { id, config, detail } = job;
  const { folder, work, started } = runPaths(job);
  // Special characters are replaced, since the name may end up in an argument that the sandbox passes to a shell.
  const copy = join(work, basename(detail.path).replace(/[^\w.-]/g, "_"));
  removeTree(folder);
  try {
    makePrivateFolder(work);
    copyFileSync(detail.path, copy);
    chmodSync(copy, 0o500);
    if (hashFile(copy) !== detail.sha256) throw new Error("it changed while it was being copied");
    const words = sandboxCommand(config).map((word) => word.replaceAll(PLACEHOLDER, () => copy));
    const env = { PATH: searchPath(config), HOME: work, TMPDIR: work, LANG: "C.UTF-8" };
    writeFileAtomically(started, "", { action: id, mode: 0o600 });
    return await runWithLimits(words, { cwd: work, env, seconds: detail.seconds });
  } catch (error) {
    removeTree(folder);
    throw invalidRequest(`Cannot run ${detail.path}: ${redact(messageOf(error))}`);
  }
}
