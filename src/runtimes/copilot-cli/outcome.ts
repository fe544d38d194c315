import { type Fields, fieldsOf } from "../../base/mod.ts";
import { type CallResult, refusedByUser, resultFromExitCode, summariseError } from "../shared/records/events.ts";
import { parseRecordId } from "../shared/records/hash.ts";
import { contentText, stringOf } from "../shared/records/json.ts";
import { failedHookReason, parseGuardRefusal } from "../shared/secops-files/guard-refusal.ts";

/** A shell tool adds one of these as the last line of its output. The wording differs between releases. */
const EXITED = /^<(?:[^>]{0,200} )?(?:exited|completed) with exit code (-?\d+)>$/;
const RUNNING = /^<command (?:started in (?:detached )?background )?with (?:shellId|sessionId|id): ([^\s>]+)(.*)/i;
const STILL_RUNNING = /^>?$|still running|moved to background|did not (?:exit|produce)/;
/** For the refusals that the earliest releases record without a code. */
const DENIAL =
  /^(?:Permission denied (?:and|because)|Permission to run this tool|Denied by \w+ hook|The user rejected)/;
const GUARD_FAILED = /^Denied by \w+ hook from "[^"\n]*[/\\]hooks[/\\]secops\.json" \(hook errored\)/;
const DIFF_HEADER = /^\n?diff --git .*\nindex 0{7}\.\.0{7}.*\n--- .*\n\+\+\+ .*\n@@ .*\n/;
const LINE_NUMBER = /^\d+\.(?: |$)/gm;

/** What kind of output a tool gives. */
export type OutputKind = "shell" | "file";

export interface Ending {
  result: CallResult;
  /** The command has ended, whether it was this call's own or the one that it polls. */
  hasExited?: boolean;
  /** The ID of the shell in which the command goes on running. */
  runsIn?: string;
}

/** How a call ended, from the data of its `tool.execution_complete`. */
export function parseCopilotResult(data: Fields, kind: OutputKind | undefined): Ending {
  const error = fieldsOf(data.error);
  const content = stringOf(data.result) ?? contentText(fieldsOf(data.result).content);
  const output = content || (stringOf(error.message) ?? stringOf(data.error) ?? "");
  const hasFailed = data.success === false;
  if (hasFailed && error.code === "rejected") {
    return { result: refusedByUser(output) };
  }
  if (data.success !== true && (error.code === "denied" || (error.code === undefined && isDenial(output)))) {
    const reason = GUARD_FAILED.test(output) ? failedHookReason(output) : summariseError(output);
    return { result: { outcome: "denied", reason, output } };
  }

  const status = kind === "shell" ? lastLine(output) : "";
  const { exitCode } = fieldsOf(data.shellExecution);
  const code = typeof exitCode === "number" ? exitCode : Number(EXITED.exec(status)?.[1]);
  if (Number.isInteger(code) && !(hasFailed && code === 0)) {
    return { result: resultFromExitCode(code, output), hasExited: true };
  }
  if (hasFailed) return { result: { outcome: "failed", reason: summariseError(output), output } };
  const [, shell, rest = ""] = RUNNING.exec(status) ?? [];
  if (shell !== undefined && STILL_RUNNING.test(rest)) {
    return { result: { outcome: "unknown", output }, runsIn: parseRecordId(shell) };
  }
  return { result: { outcome: "succeeded", output: kind === "file" ? fileText(output) : output } };
}

/** A command that ran has its status on a line after whatever it printed. */
function isDenial(output: string): boolean {
  return (DENIAL.test(output) || parseGuardRefusal(output) !== undefined) && !output.trimEnd().endsWith(">");
}

function lastLine(output: string): string {
  const text = output.trimEnd();
  return text.slice(text.lastIndexOf("\n") + 1);
}

/** Earlier releases number a file's lines or show it as a diff, which would hide a secret that spans several lines. */
function fileText(output: string): string {
  const header = DIFF_HEADER.exec(output);
  if (header) return output.slice(header[0].length).replace(/^ /gm, "");
  return /^\d+\. /.test(output) ? output.replace(LINE_NUMBER, "") : output;
}
