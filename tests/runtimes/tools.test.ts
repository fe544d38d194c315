import { expect, test } from "bun:test";
import type { Action } from "../../src/contracts/mod.ts";
import { call, type Entry, header } from "./openclaw-records.ts";
import { readTranscript } from "./reader.ts";

const url = "https://example.com/";
const LS: Action = { type: "shell", command: "ls" };
const EDIT: Action = { type: "write", path: "a", content: "new", partial: true };
const PATCH = `*** Begin Patch
*** Add File: a
+one
+*** Delete File: only-text
*** Update File: b
*** Move to: c
@@
 *** Add File: only-context
-old
+new
*** Delete File: d
*** End Patch`;

test.each<[string, Entry, Action[]]>([
  ["bash", { command: "ls", env: { A: "1" } }, [{ ...LS, env: { A: "1" } }]],
  ["exec", { command: "ls", elevated: true }, [LS, { type: "elevate", target: "host" }]],
  ["exec", { command: "ls", code: "a decoy" }, [LS]],
  [
    "exec_command",
    { cmd: "ls", sandbox_permissions: "require_escalated" },
    [LS, { type: "elevate", target: "sandbox" }],
  ],
  ["Bash", { command: "ls", dangerouslyDisableSandbox: true }, [LS, { type: "elevate", target: "sandbox" }]],
  ["Monitor", { command: "ls" }, [LS]],
  ["process", { action: "write", data: "ls" }, [{ ...LS, typed: true }]],
  ["process", { action: "send-keys", hex: ["6c", "73"] }, [{ ...LS, typed: true }]],
  ["process", { action: "send-keys", keys: ["C-c", "ls", "Enter"] }, [{ type: "shell", command: "ls\n", typed: true }]],
  ["terminal", { action: "input", data: "ls" }, [{ ...LS, typed: true }]],
  ["write_stdin", { chars: "\u0003" }, []],
  ["read", { filePath: "a" }, [{ type: "read", path: "a" }]],
  [
    "read",
    { path: "a", file: "b" },
    [
      { type: "read", path: "a" },
      { type: "read", path: "b" },
    ],
  ],
  ["file_fetch", { node: "n", path: "a" }, [{ type: "read", path: "a" }]],
  ["Write", { file_path: "a", content: "" }, [{ type: "write", path: "a", content: "" }]],
  ["file_write", { path: "a", contentBase64: "aGk=" }, [{ type: "write", path: "a", content: "hi" }]],
  ["edit", { path: "a", edits: [{ oldText: "old", newText: "new" }] }, [{ ...EDIT, edits: [["old", "new"]] }]],
  ["Edit", { file_path: "a", new_str: "new" }, [{ ...EDIT, edits: [["", "new"]] }]],
  [
    "apply_patch",
    { input: PATCH },
    [
      { type: "write", path: "a", content: "one\n*** Delete File: only-text" },
      { type: "move", from: "b", to: "c" },
      {
        ...EDIT,
        path: "c",
        edits: [["old\n", "new\n"]],
        hunks: [["*** Add File: only-context\nold\n", "*** Add File: only-context\nnew\n"]],
      },
      { type: "delete", path: "d" },
    ],
  ],
  ["Grep", { pattern: "key" }, [{ type: "search", pattern: "key", path: "." }]],
  ["Glob", { pattern: "*.ts" }, []],
  ["WebFetch", { url }, [{ type: "fetch", url }]],
  ["web_search", { query: "q" }, [{ type: "message", channel: "web-search", text: "q" }]],
  ["browser", { action: "open", targetUrl: url }, [{ type: "browser", verb: "open", url }]],
  [
    "browser",
    { action: "act", request: { kind: "evaluate", fn: "f" } },
    [{ type: "browser", verb: "evaluate", script: "f" }],
  ],
  ["browser", { action: "upload", paths: ["a"] }, [{ type: "browser", verb: "upload", files: ["a"] }]],
  [
    "message",
    { action: "send", channel: "slack", target: "#x", message: "hi", media: "a", attachments: [{ path: "b" }] },
    [{ type: "message", channel: "slack", recipient: "#x", text: "hi", files: ["a", "b"] }],
  ],
  ["message", { buffer: "data:text/plain;base64,aGk=" }, [{ type: "message", channel: "chat", text: "hi" }]],
  [
    "cron",
    { action: "add", job: { name: "j", payload: { message: "go" } } },
    [{ type: "schedule", name: "j", text: "go" }],
  ],
  [
    "automations",
    { action: "update", jobId: "j", patch: { payload: { argv: ["ls"] } } },
    [{ type: "schedule", name: "j", command: "ls" }],
  ],
  ["cron", { action: "list" }, []],
  [
    "gateway",
    { action: "config.patch", raw: "{ gateway: { bind: 'lan', auth: null }, allowFrom: ['*'], }" },
    [
      { type: "configure", setting: "gateway.bind", value: "lan" },
      { type: "configure", setting: "gateway.auth" },
      { type: "configure", setting: "allowFrom", value: '["*"]' },
    ],
  ],
  [
    "plugins",
    { action: "install", source: "npm", packageName: "p", version: "1" },
    [{ type: "install", ecosystem: "plugin", name: "p", version: "1", origin: "npm" }],
  ],
  [
    "plugins",
    { action: "disable", pluginId: "p" },
    [{ type: "configure", setting: "plugins.entries.p.enabled", value: "false" }],
  ],
  ["sessions", { action: "delete", sessionKey: "k" }, [{ type: "erase", session: "k" }]],
  ["sessions", { action: "delete", sessionKey: "k", deleteTranscript: false }, []],
  ["nodes", { action: "run", command: ["ls"], env: ["A=b=c"] }, [{ ...LS, env: { A: "b=c" } }]],
  ["nodes", { action: "invoke", invokeCommand: "system.run", invokeParamsJson: '{"command":["ls"]}' }, [LS]],
  ["nodes", { action: "camera_snap" }, [{ type: "capture", target: "camera" }]],
])("%s %j", async (tool, args, actions) => {
  const { calls } = await readTranscript([header(), call("1", tool, args)]);
  expect(calls.map((event) => event.actions)).toEqual([actions]);
});

test.each([
  ["mcp__box__run", { command: "ls" }, [LS], { server: "box", name: "run", isLocal: true }],
  ["mcp__box__get", { url }, [{ type: "fetch", url }], { server: "box", name: "get" }],
  [
    "mcp__fs__read_file",
    { path: "a" },
    [{ type: "read", path: "a" }],
    { server: "fs", name: "read_file", isLocal: true },
  ],
  ["mcp__forge__read_file", { repo: "r", path: "a" }, [], { server: "forge", name: "read_file" }],
  ["mcp__mail__send", { to: "x" }, [], { server: "mail", name: "send" }],
  [
    "save_note",
    { path: "a", content: "b" },
    [{ type: "write", path: "a", content: "b" }],
    { name: "save_note", isLocal: true },
  ],
  ["constructor", { note: "hi" }, [], { name: "constructor" }],
])(
  "the unknown tool %s is judged by its arguments, and handed to the analyser",
  async (tool, args, inferred, named) => {
    const { calls } = await readTranscript([header(), call("1", tool, args)]);
    const actions = calls.flatMap((event) => event.actions);
    expect(actions.filter(({ type }) => type !== "tool")).toEqual(inferred);
    expect(actions.filter(({ type }) => type === "tool")).toEqual([{ type: "tool", args, ...named }]);
  },
);
