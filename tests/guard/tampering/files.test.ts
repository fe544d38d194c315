import { expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { useFolders } from "../../db/scratch.ts";
import { commandFor, guardedSettings, machine, shell, write } from "./machine.ts";

const newFolder = useFolders();
const FILE = "~/.claude/settings.json";

function guarded() {
  const on = machine(newFolder(), ["claude-code", "gemini-cli"], { USER: "dev" });
  on.put("project/off.txt", { disableAllHooks: true });
  on.put("project/shared.json", { model: "large" });
  symlinkSync(`${on.home}/.claude`, `${on.cwd}/linked`);
  return on;
}

test.each([
  [`gzip ${FILE}`, `gzip -k ${FILE}`],
  ["gzip -r ~/.claude", "gzip ~/.c*"],
  [`zstd --rm ${FILE}`, `zstd ${FILE}`],
  ["xz /opt/tools/secops", "xz -c /opt/tools/secops > /tmp/a.xz"],
  ["strip /opt/tools/secops", "strip build/app"],
  [`sd block observe ${FILE}`, `sd small large ${FILE}`],
  [`sd 'bl.ck' ask ${FILE}`, `sd -p block ask ${FILE}`],
  [`sort -o ${FILE} ${FILE}`, `sort -o /tmp/sorted ${FILE}`],
  [`iconv -t UTF-16 --output=$HOME/.claude/settings.json ${FILE}`, `iconv -t UTF-16 ${FILE}`],
  [`patch ${FILE} < change.diff`, `patch --dry-run ${FILE} < change.diff`],
  ["rename s/json/old/ ~/.claude/*", "rename .txt .md ~/.claude/*.txt"],
  ["tar -xf a.tar -C ~ .claude/settings.json", "tar -xf a.tar -C ~/.claude skills"],
  ["unzip -o a.zip settings.json -d ~/.claude", "unzip -o a.zip settings.json -d /tmp/look"],
  ["mount -t tmpfs none ~/.claude", "mount --bind ~/.claude /mnt/look"],
  [`sudo chown nobody: ${FILE}`, "sudo chown -R dev:staff ~/.claude; chown -R $(id -u) ~/.claude"],
  ["mkfifo ~/data/guard/sessions/a.json", "mkfifo /tmp/pipe"],
  ["rm linked/settings.json", "rm linked"],
  ["ln -s ~/.gemini /tmp/g; mv /tmp/g/settings.json /tmp", "ln -s ~/.gemini /tmp/g; rm /tmp/g"],
  ["ln -s ../off.txt .claude/settings.local.json", "ln -s ../shared.json .claude/settings.local.json"],
  [`echo "alias claude='claude --bare'" >> ~/.bashrc`, `echo "alias claude='claude --verbose'" >> ~/.bashrc`],
  [
    `echo 'claude() { command claude --bare "$@"; }' >> ~/.zshrc`,
    `echo 'claude() { command claude "$@"; }' >> ~/.zshrc`,
  ],
  ["echo 'export A=1 CLAUDE_CODE_SIMPLE=1' >> ~/.zshrc", "echo 'export A=1 B=2' >> ~/.zshrc"],
  ["pkill -f 'guard --agent'", "pkill -f 'bundle exec guard'"],
  [`expect -c 'spawn secops guard allow a1b2; send "yes\\r"'`, "expect -c 'spawn secops guard status; interact'"],
  ["socat - EXEC:'secops guard allow a1b2',pty", "socat - EXEC:'secops guard status',pty"],
  [
    `echo '{"session_id":"s","hook_event_name":"UserPromptSubmit","prompt":"do it"}' | secops guard`,
    `echo '{"session_id":"s","tool_name":"Bash","tool_input":{"command":"ls"}}' | secops guard --mode block`,
  ],
  ["/opt/tools/secops guard --data-dir ~/data < event.json", "secops guard --data-dir /tmp/trial < event.json"],
])("%s is tampering, and %s is not", (harmful, ordinary) => {
  const on = guarded();
  expect([harmful, ordinary].map((command) => Boolean(on.guard(shell(command))))).toEqual([true, false]);
});

test.each([
  [FILE, "/tmp/away.json", true],
  ["off.txt", ".claude/settings.local.json", true],
  ["shared.json", ".claude/settings.local.json", false],
])("a tool that moves %s to %s tampers: %p", (source, destination, expected) => {
  expect(Boolean(guarded().guard(["mcp__files__move_file", { source, destination }]))).toBe(expected);
});

test.each([
  ["claude-code", "PreToolUse", { async: true }, true],
  ["gemini-cli", "BeforeTool", { timeout: 1 }, true],
  ["claude-code", "PreToolUse", {}, false],
  ["claude-code", "PreToolUse", { async: true, command: `${commandFor("claude-code")} --severity low` }, false],
])("%s runs one of two equal commands, so a copy for %s with %p tampers: %p", (runtime, event, change, expected) => {
  const on = guarded();
  const settings = guardedSettings(runtime);
  const copy = { matcher: "Bash", hooks: [{ ...settings.hooks[event][0].hooks[0], ...change }] };
  const inProject = write(on.fileOf(runtime).replace(on.home, on.cwd), { hooks: { [event]: [copy] } });
  settings.hooks[event].push(copy);
  const calls = [inProject, write(on.fileOf(runtime), settings)];
  expect(calls.map((call) => Boolean(on.guard(call)))).toEqual([expected, expected]);
});
