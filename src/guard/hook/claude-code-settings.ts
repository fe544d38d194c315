import { readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { MIB } from "../../base/mod.ts";

const MAX_BYTES = MIB;

/** The text of each file that Claude Code reads hooks from, by path. An unreadable one is taken to have no hooks. */
export function readSettingsFiles(cwd: string | undefined): Map<string, string> {
  const { CLAUDE_CONFIG_DIR, CLAUDE_PROJECT_DIR } = process.env;
  const project = CLAUDE_PROJECT_DIR || cwd;
  const files = new Map<string, string>();
  for (const folder of [
    CLAUDE_CONFIG_DIR || join(homedir(), ".claude"),
    ...(project ? [join(project, ".claude")] : []),
  ]) {
    for (const path of [join(folder, "settings.json"), join(folder, "settings.local.json")]) {
      try {
        const stats = statSync(path);
        if (stats.isFile() && stats.size <= MAX_BYTES) files.set(path, readFileSync(path, "utf8"));
      } catch {
        // Most of them do not exist.
      }
    }
  }
  return files;
}
