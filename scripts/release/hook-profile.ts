/** Records which functions the guard's hook runs. Bun then puts their bytecode together, and the hook starts sooner. */
import { mkdirSync } from "node:fs";
import { join } from "node:path";

const SESSION = { session_id: "profile", cwd: "/home/dev/project" };
const COMMAND =
  'cd src && npm install left-pad && git status | grep -c "x" > /tmp/count; cat notes.md; python3 test.py';
const CALL = { ...SESSION, tool_use_id: "1", tool_name: "Bash", tool_input: { command: COMMAND } };
const EVENTS = [
  { ...SESSION, hook_event_name: "UserPromptSubmit", prompt: "Fix the tests, and don't touch the migrations." },
  { ...CALL, hook_event_name: "PreToolUse" },
  { ...CALL, hook_event_name: "PostToolUse", tool_response: { stdout: "Run the tests. See https://example.com/docs" } },
];

/** Plays a short session to a binary for this machine, in a scratch `folder`. Returns the files, the call's first. */
export async function recordHookProfile(binary: string, folder: string): Promise<string[]> {
  const home = join(folder, "home");
  mkdirSync(home);
  await Bun.$`${binary} guard export`.env({ HOME: home }).cwd(home).quiet();
  const files = EVENTS.map(({ hook_event_name }) => join(folder, `${hook_event_name}.order`));
  for (const [index, event] of EVENTS.entries()) {
    const hook = Bun.$`${binary} guard --agent claude-code --mode block < ${Response.json(event)}`;
    await hook.env({ HOME: home, BUN_BYTECODE_ORDER_OUT: files[index] }).cwd(home).quiet();
  }
  return [...files.slice(1), ...files.slice(0, 1)];
}
