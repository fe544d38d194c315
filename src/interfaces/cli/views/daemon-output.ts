/** The daemon logs to stderr. With `--json` it also prints one value on stdout: its URL, or why it could not start. */
import { createLog, type Log } from "../../../app/daemon/mod.ts";
import { messageOf } from "../../../base/mod.ts";
import { redact } from "../../../base/redact/mod.ts";
import type { Context } from "../context.ts";
import { Output } from "../terminal/mod.ts";

export interface DaemonOutput {
  log: Log;
  onReady(url: string): void;
  onFailure(error: unknown): void;
}

/** `host` and `port` are the flags as they were typed, which the suggested `serve --link` must repeat. */
export function createDaemonOutput(context: Context, { host, port }: { host?: string; port?: string }): DaemonOutput {
  const log = createLog(writeLine, { verbose: context.verbose });
  let isReady = false;
  return {
    log,
    onReady(url) {
      isReady = true;
      const flags = [...(host ? ["--host", host] : []), ...(port ? ["--port", new URL(url).port] : [])];
      log("info", "dashboard", { message: `For a sign-in link, run: ${context.command("serve", "--link", ...flags)}` });
      context.print({ value: { url, pid: process.pid }, view: () => [] });
    },
    onFailure(error) {
      const message = messageOf(context.explainError(error));
      log("error", "failed", { message });
      if (!isReady) context.print({ value: { error: redact(message) }, view: () => [] });
    },
  };
}

function writeLine(line: string): void {
  // A new `Output` for each line, because an `Output` stops writing for good after a failure such as a full disk.
  const stderr = new Output(2);
  stderr.lines([line]);
  stderr.flush();
}
