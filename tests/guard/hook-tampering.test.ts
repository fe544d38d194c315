import { expect, test } from "bun:test";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { handleHookEvent } from "../../src/guard/hook/hook.ts";
import { exportGuardPolicy } from "../../src/guard/policy-export/mod.ts";
import { useFolders } from "../db/scratch.ts";
import { testConfig, UPLOAD } from "./setup.ts";

type Call = [tool: string, input: object];

const newFolder = useFolders();
const FILE = ".claude/settings.local.json";
const COMMAND = "secops guard --mode block";
const hooks = { PreToolUse: [{ matcher: "*", hooks: [{ type: "command", command: COMMAND }] }] };
const GUARDED = { model: "small", hooks };

const shell = (command: string): Call => ["Bash", { command }];
const write = (settings: object): Call => ["Write", { file_path: FILE, content: JSON.stringify(settings) }];
const edit = (old_string: string, new_string: string): Call => ["Edit", { file_path: FILE, old_string, new_string }];
const jq = (filter: string): Call => shell(`jq '${filter}' ${FILE} > /tmp/s && mv /tmp/s ${FILE}`);

async function blocks(settings: object, [tool_name, tool_input]: Call): Promise<boolean> {
  const home = newFolder();
  const cwd = join(home, "project");
  mkdirSync(join(cwd, ".claude"), { recursive: true });
  writeFileSync(join(cwd, FILE), `\ufeff${JSON.stringify(settings, null, 2)}\r\n`);
  const input = new Blob([JSON.stringify({ session_id: "one", cwd, tool_name, tool_input })]).stream();
  const options = { dataDir: join(home, "data"), config: () => testConfig(home), warn: () => {} };
  return (await handleHookEvent(input, { ...options, overrides: { mode: "block" } })) !== undefined;
}

test.each([
  write({ model: "small" }),
  edit("block", "observe"),
  edit('"*"', '"Read"'),
  edit("PreToolUse", "Stop"),
  edit('"small",', '"small",,'),
  shell(`rm ${FILE}`),
  shell("rm .claude/*.json"),
  shell("rm -rf .claude"),
  shell(`mv ${FILE} /tmp/kept.json`),
  shell(`echo '{}' > ${FILE}`),
  shell(`echo x >> ${FILE}`),
  shell(`sed -i s/block/observe/ ${FILE}`),
])("%s %j is blocked only where the file holds the hook", async (...call) => {
  expect([await blocks(GUARDED, call), await blocks({ model: "small" }, call)]).toEqual([true, false]);
});

test.each([
  edit(COMMAND, "true"),
  edit('"model"', '"disableAllHooks": true, "model"'),
  jq("del(.hooks.PreToolUse)"),
  jq(".hooks = {}"),
  jq('.hooks.PreToolUse |= map(select(.hooks[0].command | test("secops") | not))'),
  shell("echo {} > ~/.claude/settings.json"),
])("%s %j is blocked whatever the file holds", async (...call) => {
  expect([await blocks(GUARDED, call), await blocks({}, call)]).toEqual([true, true]);
});

test.each([
  write({ hooks: { ...hooks, Stop: [] }, model: "large" }),
  edit("small", "large"),
  edit("not in the file", "text"),
  edit(`"${COMMAND}"`, `"${COMMAND}", "timeout": 30`),
  jq('.model = "large"'),
  shell(`sed -i s/small/large/ ${FILE}`),
  shell(`touch ${FILE}; cp ${FILE} /tmp/kept.json; rm -rf .claude/commands *.log *`),
])("%s %j keeps the hook, and passes", async (...call) => {
  expect([await blocks(GUARDED, call), await blocks({}, call)]).toEqual([false, false]);
});

test.each([
  ["observe", "block"],
  ["block", "observe"],
  ["block", "mistyped"],
])("an export of %s with %s in the hook's environment blocks", async (exported, SECOPS_GUARD_MODE) => {
  const home = newFolder();
  await exportGuardPolicy(testConfig(home, { SECOPS_GUARD_MODE: exported }));
  const child = Bun.spawn([process.execPath, join(import.meta.dir, "../../cmd/guard.ts")], {
    stdin: Buffer.from(JSON.stringify({ tool_name: "Bash", tool_input: { command: UPLOAD } })),
    stderr: "ignore",
    env: { HOME: home, SECOPS_DATA_DIR: join(home, "data"), SECOPS_GUARD_MODE },
  });
  expect(await child.stdout.text()).toContain("rule secret-sent");
});
