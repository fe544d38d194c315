import { expect, test } from "bun:test";
import { join } from "node:path";
import { guard } from "../../../cmd/guard.ts";
import { hookArgv } from "../../../src/guard/install/hook-command.ts";
import { parseHookFlags } from "../../../src/interfaces/cli/hook.ts";
import { useFolders } from "../../db/scratch.ts";
import { UPLOAD } from "../../guard/setup.ts";

const newFolder = useFolders();

test("the short cut takes the command that is installed, and every flag that the hook has", () => {
  const argv = hookArgv("codex", { mode: "ask", severity: "MEDIUM", failClosed: true, dataDir: "/data" });
  const words = [...argv.slice(argv.indexOf("guard") + 1), "--event", "preToolUse"];
  expect(Object.keys(guard.args).filter((name) => !words.includes(`--${name}`))).toEqual([]);
  expect(parseHookFlags(words)).toEqual({
    agent: "codex",
    event: "preToolUse",
    dataDir: "/data",
    overrides: { mode: "ask", severity: "MEDIUM", failClosed: true },
  });
  expect(parseHookFlags([])).toEqual({ overrides: {} });
});

test.each([
  "status",
  "--help",
  "--mode",
  "--mode blok",
  "--mode=block",
  "--mode block --json",
  "--data-dir --mode",
  "--agent openclaw",
  "--severity severe",
  "--fail-closed yes",
])("guard %s is left to the full parser", (line) => {
  expect(parseHookFlags(line.split(" "))).toBeUndefined();
});

test.each([
  ["a blocked call", JSON.stringify({ session_id: "s", tool_name: "Bash", tool_input: { command: UPLOAD } }), 0],
  ["an event that is not understood", '{"hook_event_name":"PreToolUse"}', 2],
  ["input that is not JSON", "{", 0],
])("%s gets the same answer by the short cut as by the full parser", async (_, input, status) => {
  async function run(...flags) {
    const command = [process.execPath, join(import.meta.dir, "../../../cmd/secops.ts"), "guard", "--fail-closed"];
    const options = { stdin: Buffer.from(input), stderr: "pipe", env: { HOME: newFolder() } };
    const child = Bun.spawn([...command, ...flags], options);
    // Each data folder gives the block a random code.
    const stdout = (await child.stdout.text()).replace(/guard allow \w+/, "guard allow CODE");
    return { stdout, stderr: await child.stderr.text(), status: await child.exited };
  }
  const [short, full] = await Promise.all([run("--mode", "block"), run("--mode=block")]);
  expect(short).toEqual(full);
  expect(short).toMatchObject({ stdout: expect.stringContaining("Blocked by secops"), status });
});
