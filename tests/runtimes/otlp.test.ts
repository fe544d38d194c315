import { describe, expect, test } from "bun:test";
import type { AgentEvent, CallEvent } from "../../src/contracts/mod.ts";
import { type Batch, loadOtlpDecoder, type OtlpBody, OtlpError } from "../../src/runtimes/mod.ts";
import { decodeBody } from "../../src/runtimes/shared/otlp/body.ts";
import { type Entry, TIME } from "./openclaw-records.ts";
import {
  claudeCall,
  claudeEvent,
  codexCall,
  copilotChat,
  exportJson,
  exportProtobuf,
  field,
  geminiCall,
  geminiEvent,
  type Sample,
  toolSpan,
} from "./otlp-records.ts";

const decode = await loadOtlpDecoder();

function asJson(request: unknown): OtlpBody {
  return { bytes: Buffer.from(JSON.stringify(request)), encoding: "json", signal: "logs", isGzipped: false };
}

function asProtobuf(bytes: Uint8Array, signal: OtlpBody["signal"] = "logs"): OtlpBody {
  return { bytes, encoding: "protobuf", signal, isGzipped: false };
}

/** Reads requests one after another, as a store would. */
function readRequests(...requests: Entry[]): Pick<Batch, "events" | "skipped"> {
  const cursors = new Map<string, string>();
  const all: Pick<Batch, "events" | "skipped"> = { events: [], skipped: [] };
  for (const request of requests) {
    for (const batch of decode(asJson(request), "here")((name) => cursors.get(name))) {
      for (const [name, value] of batch.cursors) cursors.set(name, value);
      all.events.push(...batch.events);
      all.skipped.push(...batch.skipped);
    }
  }
  return all;
}

/** Each sample is sent in a request of its own. */
function read(service: string, ...samples: Sample[]): AgentEvent[] {
  const { events, skipped } = readRequests(...samples.map((sample) => exportJson(service, [sample])));
  expect(skipped).toEqual([]);
  return events;
}

function callsOf(events: AgentEvent[]): CallEvent[] {
  return events.filter((event) => event.kind === "call");
}

/** Each counted call as its tool, text and outcome. */
function outline(events: AgentEvent[]): unknown[] {
  const ending = ({ key }: CallEvent) =>
    events.flatMap((event) => (event.kind === "result" && event.call === key ? event.outcome : []));
  return callsOf(events).flatMap((call) => (call.counted ? [[call.tool, call.text, ...ending(call)]] : []));
}

describe("decoding", () => {
  const attributes = {
    text: "é\u0000",
    yes: true,
    negative: -5,
    real: 0.5,
    list: [1, ["a"]],
    map: { inner: { a: "b" } },
  };

  test.each(["logs", "traces"] as const)("%s are the same in JSON and protobuf, in order of time", (signal) => {
    const span = signal === "traces" ? { span: "work", error: "no" } : {};
    const samples = [
      { at: 9, attributes: {}, ...span },
      { at: 1, attributes, ...span },
    ];
    const records = decodeBody(asProtobuf(exportProtobuf("a", samples), signal));
    expect(records).toEqual(decodeBody(asJson(exportJson("a", samples))));
    expect(records).toMatchObject([{ time: Date.parse(TIME) + 1, attributes, resource: { "service.name": "a" } }, {}]);
  });

  test("JSON may have numbers for 64-bit values, IDs in upper case, nulls and unknown fields", () => {
    const record = {
      timeUnixNano: 0,
      observedTimeUnixNano: 1.7e18,
      traceId: "AB".repeat(16),
      body: null,
      later: 1,
      attributes: [
        { key: "n", value: { intValue: 7 } },
        { key: "__proto__", value: { stringValue: "x" } },
      ],
    };
    const [found] = decodeBody(
      asJson({ resourceLogs: [{ resource: null, scopeLogs: [{ logRecords: [record] }] }], resourceSpans: null }),
    );
    expect(found).toMatchObject({ time: 1.7e12, traceId: "ab".repeat(16), attributes: { n: 7 } });
    expect(Object.getPrototypeOf(found?.attributes)).toBe(Object.prototype);
  });

  test("protobuf may have unknown fields and bad UTF-8, and deep values are cut off", () => {
    let deep = field(1, "end");
    for (let level = 0; level < 5000; level++) deep = field(5, field(1, deep));
    const record = field(2, field(99, "later"), field(12, Uint8Array.of(0x61, 0xff)), field(5, deep));
    expect(decodeBody(asProtobuf(field(1, field(2, record))))).toMatchObject([
      { name: "a\uFFFD", body: [expect.any(Array)] },
    ]);
  });

  test.each([
    ["a message longer than its parent", field(1, Uint8Array.of(0x12, 0x7f))],
    ["the wrong wire type", Uint8Array.of(0x08, 0x01)],
    ["endless groups", new Uint8Array(100_000).fill(0x13)],
    ["millions of empty messages", field(1, field(1, Buffer.alloc(4_200_000, Uint8Array.of(0x0a, 0))))],
  ])("protobuf with %s is refused", (_name, bytes) => {
    expect(() => decodeBody(asProtobuf(bytes))).toThrow(OtlpError);
  });

  test("JSON with a million objects or lists is refused, and brackets in a text are not counted", () => {
    for (const item of [{}, []]) {
      expect(() => decodeBody(asJson({ a: "\\", later: Array(1_000_000).fill(item) }))).toThrow("objects and lists");
    }
    const text = `"${"{[".repeat(1_000_000)}`;
    expect(decodeBody(asJson(exportJson("a", [{ at: 0, attributes: { text } }])))).toHaveLength(1);
  });
});

describe("Claude Code", () => {
  const command = `echo ${"long ".repeat(200)}`;
  const parameters = { tool_parameters: JSON.stringify({ full_command: command }) };

  test("a decision and its result are one call, with the whole command and the session's details", () => {
    const events = read(
      "claude-code",
      claudeEvent(0, "api_request", { model: "model-1", "app.version": "2.1.0" }),
      claudeEvent(1, "tool_decision", {
        tool_name: "Bash",
        tool_use_id: "2",
        decision: "accept",
        permission_mode: "default",
        ...parameters,
      }),
      claudeCall(2, "Bash", { command: "echo long…[1000 chars]" }, parameters),
    );
    const [first, second] = callsOf(events);
    expect([first?.key, first?.text, second?.text]).toEqual([second?.key, command, command]);
    expect(second?.session.details).toEqual({ model: "model-1", version: "2.1.0", permissionMode: "default" });
  });

  test("a mentioned file is an uncounted read, and a person or a package is not", () => {
    const prompt = "Ask @dana about @types/node, and see @~/.aws/credentials.";
    const calls = callsOf(read("claude-code", claudeEvent(0, "user_prompt", { prompt })));
    expect(calls).toMatchObject([{ counted: false, actions: [{ type: "read", path: "~/.aws/credentials" }] }]);
  });

  test("an unknown event is reported only if it has arguments", () => {
    const samples = [
      claudeEvent(0, "plugin_loaded", { name: "a" }),
      claudeEvent(1, "tool_started", { tool_input: "{}" }),
    ];
    expect(readRequests(exportJson("claude-code", samples)).skipped).toMatchObject([
      { unknown: { type: "tool_started", holdsCall: true } },
    ]);
  });
});

describe("folders", () => {
  const edit = (at: number, file_path: string) => claudeCall(at, "Write", { file_path, content: "" });
  const foldersOf = (events: AgentEvent[]) => callsOf(events).map(({ home, cwd }) => [home, cwd]);

  test("the project is guessed from edits, and never widens to the home", () => {
    const events = read(
      "claude-code",
      claudeCall(0, "Read", { file_path: "/home/ada/notes/todo.md" }),
      edit(1, "/home/ada/.ssh/config"),
      edit(2, "/home/ada/Documents/letter.txt"),
      edit(3, "/home/ada/work/shop/api/src/main.ts"),
      edit(4, "/home/ada/work/shop/README.md"),
      edit(5, "/home/ada/other/a.txt"),
    );
    const projects = [
      undefined,
      undefined,
      undefined,
      "/home/ada/work/shop/api",
      "/home/ada/work/shop",
      "/home/ada/work/shop",
    ];
    expect(foldersOf(events)).toEqual(projects.map((project) => ["/home/ada", project]));
    expect(events[0]?.session.details?.project).toBeUndefined();
  });

  test("a stated folder wins", () => {
    const request = exportJson("claude-code", [edit(1, "/home/bob/app/a.txt")], {
      "process.working_directory": "/home/ada/app",
    });
    expect(foldersOf(readRequests(request).events)).toEqual([["/home/ada", "/home/ada/app"]]);
  });
});

test("Codex: a script counts as the calls that it made, and the one that was blocked", () => {
  const script =
    'await tools.exec_command({cmd: "ls"}); await tools.exec_command({cmd: "rm -r a"}); await tools.exec_command({cmd: "pwd"})';
  const output = "Script failed\nOutput:\nScript error:\nCommand blocked by PreToolUse hook: no";
  const events = read(
    "codex_exec",
    codexCall(5, "exec_command", '{"cmd":"ls"}', {
      call_id: "exec-1",
      output: "Process exited with code 2\nOutput:\n",
    }),
    codexCall(9, "exec", script, { success: "false", duration_ms: "8", output }),
    codexCall(10, "add", '{"text":"a"}', { tool_namespace: "mcp__notes" }),
    codexCall(11, "exec", "text(1 + 1)"),
  );
  expect(outline(events)).toEqual([
    ["exec_command", "ls", "failed"],
    ["exec_command", "rm -r a", "denied"],
    ["mcp__notes__add", '{"text":"a"}', "succeeded"],
    ["exec", "text(1 + 1)", "succeeded"],
  ]);
});

test("Codex: the permission mode names the sandbox, as a transcript's does", () => {
  const policies = { approval_policy: "never", sandbox_policy: "danger-full-access" };
  const [event] = read("codex_exec", codexCall(0, "exec_command", '{"cmd":"ls"}', policies));
  expect(event?.session.details?.permissionMode).toBe("never, danger-full-access");
});

test.each([
  ["gemini-cli", "gemini_cli", "config", { approval_mode: "yolo" }],
  ["gemini-cli", "gemini_cli", "plan.approval_mode_switch", { from_mode: "default", to_mode: "yolo" }],
  ["qwen-code", "qwen-code", "config", { approval_mode: "yolo" }],
])("%s: %s.%s gives the permission mode", (service, prefix, name, attributes) => {
  const [event] = read(
    service,
    geminiEvent(0, "config", { approval_mode: "default" }, prefix),
    geminiEvent(1, name, attributes, prefix),
    geminiEvent(2, "user_prompt", { prompt: "Tidy up" }, prefix),
  );
  expect(event?.session.details?.permissionMode).toBe("yolo");
});

test("OpenCode: the logs give a session's folder and parent, and the traces its calls", () => {
  const span = (at: number, name: string, args: Entry, result?: Entry): Sample => ({
    at,
    span: "ai.toolCall",
    attributes: {
      "session.id": "ses_b",
      "ai.toolCall.name": name,
      "ai.toolCall.args": JSON.stringify(args),
      "ai.toolCall.result": JSON.stringify(result),
    },
  });
  const events = read(
    "opencode",
    {
      at: 0,
      attributes: {},
      body: ["created", '{"id":"ses_b","agent":undefined,"directory":"/srv/app","parentID":"ses_a"}'],
    },
    span(1, "bash", { command: "false" }, { output: "", metadata: { exit: 1 } }),
    { ...span(2, "notes_add", { text: "a" }), error: "The user rejected permission to use this tool" },
  );
  expect(outline(events)).toEqual([
    ["bash", "false", "failed"],
    ["mcp__notes__add", '{"text":"a"}', "denied"],
  ]);
  expect(events[0]).toMatchObject({ cwd: "/srv/app", session: { id: "ses_b", parent: "ses_a", spawned: true } });
});

test("no cursor holds a token that a record gives as a model, a folder or an ID", () => {
  const token = "ghp_R8x2Lq9Vt4Zm7Kc1Wd5Hn3Bp6Ys0Jf2GaFAKE";
  const ofSubagent = { "session.id": token, prompt_id: "3f0c9a52-7b1e-4d68-9c34-5a2e8d71b6f0#1" };
  const requests = [
    exportJson("claude-code", [claudeEvent(0, "api_request", { model: token })], {
      "process.working_directory": `/srv/${token}`,
    }),
    exportJson("gemini-cli", [geminiCall(0, "glob", {}, ofSubagent)]),
    exportJson("a", [toolSpan(0, "bash", {}, { "gen_ai.conversation.id": token })]),
  ];
  const batches = requests.flatMap((request) => [...decode(asJson(request), "here")(() => undefined)]);
  const saved = batches.flatMap(({ cursors }) => [...cursors.values()]).join();
  expect(saved).toContain('"parent":');
  expect(saved).not.toContain(token);
});

test("an unknown service's tool spans are read, and its other records are not", () => {
  const unnamed = toolSpan(
    3,
    "run",
    { command: "pwd" },
    { "gen_ai.conversation.id": undefined, "error.type": "timeout" },
  );
  const events = read("helpdesk", { at: 0, span: "GET /", attributes: {} }, toolSpan(1, "lookup", undefined), unnamed);
  expect(outline(events)).toEqual([
    ["lookup", "(exported without its arguments)", "succeeded"],
    ["run", "pwd", "failed"],
  ]);
  expect(callsOf(events)).toMatchObject([{ withheld: true }, { session: { runtime: "otlp", id: "g1" } }]);
});

test("Gemini CLI: outcomes, MCP names, the working folder and a sub-agent's own session", () => {
  const child = "0b7e4f52-1c3a-4d5e-8f60-123456789abc";
  const request_text = JSON.stringify([{ text: "I'm currently working in the directory: /srv/my app\nHere is" }]);
  const events = read(
    "gemini-cli",
    geminiEvent(0, "api_request", { request_text }),
    geminiCall(1, "run_shell_command", { command: "false" }, { metadata: '{"exitCode":1}' }),
    geminiCall(2, "run_shell_command", { command: "ls" }, { success: false, decision: "reject" }),
    geminiCall(3, "mcp_my_notes_add", {}, { mcp_server_name: "my_notes" }),
    geminiCall(4, "add", {}, { mcp_server_name: "notes", prompt_id: `${child}#0` }),
  );
  expect(outline(events)).toEqual([
    ["run_shell_command", "false", "failed"],
    ["run_shell_command", "ls", "denied"],
    ["mcp__my_notes__add", "{}", "succeeded"],
    ["mcp__notes__add", "{}", "succeeded"],
  ]);
  expect(events[0]).toMatchObject({ cwd: "/srv/my app", session: { runtime: "gemini-cli", id: "m1" } });
  expect(events.at(-1)?.session).toMatchObject({ id: child, parent: "m1", spawned: true });
});

test("Qwen Code: a hook's denial, a sub-agent's thread and a wrapped call", () => {
  const call = (at: number, function_name: string, function_args: Entry, more: Entry) =>
    geminiEvent(at, "tool_call", { function_name, function_args, ...more }, "qwen-code");
  const events = read(
    "qwen-code",
    call(
      1,
      "run_shell_command",
      { command: "ls" },
      { success: false, error: "Not today", error_type: "execution_denied" },
    ),
    call(2, "tool_call", { name: "mcp__notes__add", arguments: { text: "a" } }, { prompt_id: "m1#helper-1#0" }),
  );
  expect(outline(events)).toEqual([
    ["run_shell_command", "ls", "denied"],
    ["mcp__notes__add", '{"text":"a"}', "succeeded"],
  ]);
  expect(events.at(-1)?.session).toMatchObject({ runtime: "qwen-code", id: "m1", thread: "helper-1" });
});

test("Copilot CLI: a call that names no session takes its trace's, and is the same call in any batch", () => {
  const chat = copilotChat(2, "Tidy up");
  const call = toolSpan(
    1,
    "bash",
    { command: "false" },
    { "gen_ai.conversation.id": undefined, "process.exit.code": 1 },
  );
  const inTurn = read("github-copilot", chat, call);
  expect(inTurn).toMatchObject([
    { text: "Tidy up", human: true },
    { cwd: "/srv/app", session: { id: "g1" } },
    { reason: "exit 1" },
  ]);
  const [together] = callsOf(readRequests(exportJson("github-copilot", [call, chat])).events);
  const [alone] = callsOf(read("github-copilot", call));
  expect(together?.session.id).toBe("g1");
  expect(alone).toMatchObject({ key: together?.key, shared: true });
});
