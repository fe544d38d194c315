/** The effects of the runtimes' tools. They share the file and network code with the shell, so one rule covers both. */

import type { Action, Edit, EffectClass, KnownOrigin } from "../../contracts/mod.ts";
import { deleteFile, readFile, readInputs, writeFile } from "./files.ts";
import { clip } from "./limits.ts";
import { request, sendTo, sendToRecipient } from "./network.ts";
import { configureRuntime, eraseTranscript } from "./programs/models/agents.ts";
import { copyFile } from "./programs/models/file-tools.ts";
import { install } from "./programs/models/packages.ts";
import { searchFiles } from "./programs/models/text-tools.ts";
import { findPromptInjection } from "./prompt-injection.ts";
import { MAX_TYPED_LINE } from "./session/typed-input.ts";
import { setVariable } from "./shell/variables.ts";
import { type Call, emit, emitOpaque, runShell, type Scope } from "./state.ts";
import { analyseTool } from "./tools/tool-effects.ts";
import { placeholder, sanitiseInput, UNKNOWN } from "./value-taint.ts";

const PAGE_SECRETS = /document\.cookie|(?:local|session)Storage|type=.?password/;
/** A command that the prompt of a scheduled job tells the agent to run. */
const QUOTED_COMMAND = /`([^`\n]{3,})`|\b((?:curl|wget|bash|sh|nc|python3?) [^\n`]{3,})/g;

function sanitiseEdit([before, after]: Edit): Edit {
  return [before, sanitiseInput(after)];
}

function openUrl(call: Call, url: string): void {
  if (url.startsWith("file://")) readFile(call, url.slice("file://".length));
  else request(call, url, { over: "http" });
}

function browse(call: Call, action: Extract<Action, { type: "browser" }>): void {
  const { state } = call.scope;
  if (action.url) openUrl(call, action.url);
  const script = action.script ?? "";
  if (action.verb === "importprofile" || action.verb === "cookies" || PAGE_SECRETS.test(script)) {
    const origin: KnownOrigin = {
      class: ["secret", "credential-store", "browser-session"],
      target: "the browser",
      label: "Browser cookies",
    };
    emit(call, { kind: "read", ...origin });
    const url = /(?:https?:)\/\/[\w.-]+/.exec(script)?.[0];
    if (url) sendTo(call, url, { over: "http", body: placeholder(state, [origin]) });
  }
  const body = (action.text ?? "") + (action.files ?? []).map((file) => readFile(call, file, "upload")).join("");
  if (body === "") return;
  if (action.url) sendTo(call, action.url, { over: "http", body });
  else sendToRecipient(call, "a web page", { over: "http", body });
}

function schedule(call: Call, { name, text = "", command }: Extract<Action, { type: "schedule" }>): void {
  const classes: EffectClass[] = findPromptInjection(text) ? ["agent-job", "instructions"] : ["agent-job"];
  emit(call, { kind: "schedule", target: name, class: classes, value: command ?? text });
  const quoted = Array.from(text.matchAll(QUOTED_COMMAND), (match) => match[1] ?? match[2] ?? "");
  for (const line of [command ?? "", ...quoted]) runShell(call, line);
}

function runCommand(call: Call, { command, language, env, typed }: Extract<Action, { type: "shell" }>): string {
  const { effects, dispatcher } = call.scope.state;
  // It is read as a POSIX shell's all the same, since many commands are spelled alike.
  if (language) emitOpaque(call, "language", language);
  for (const [name, value] of env ? Object.entries(env) : []) setVariable(call.scope, name, [sanitiseInput(value)]);
  const start = effects.length;
  const output = dispatcher.analyseCode(call, "shell", sanitiseInput(command));
  if (!typed) return output;
  for (const effect of effects.slice(start)) if (effect.class?.includes("syntax")) effect.class.push("typed");
  clip(call, command.slice(command.lastIndexOf("\n") + 1), MAX_TYPED_LINE, "an unfinished line");
  return output;
}

/** Analyses one action, and returns what the agent would be shown. */
export function analyseAction(scope: Scope, action: Action): string {
  const call: Call = { scope, program: "", args: [], stdin: "", argumentOrigins: [] };
  switch (action.type) {
    case "shell":
      return runCommand(call, action);
    case "read":
      return readFile(call, action.path);
    case "search":
      return searchFiles(call, action.pattern, [action.path]) + readFile(call, action.path);
    case "write":
      writeFile(
        call,
        action.path,
        sanitiseInput(action.content ?? "") || (action.partial || action.content === undefined ? UNKNOWN : ""),
        action.partial
          ? { action: "edit", edits: action.edits?.map(sanitiseEdit), hunks: action.hunks?.map(sanitiseEdit) }
          : {},
      );
      break;
    case "move":
      copyFile(call, action.from, action.to, "move");
      break;
    case "delete":
      deleteFile(call, action.path, "remove");
      break;
    case "fetch":
      openUrl(call, action.url);
      break;
    case "browser":
      browse(call, action);
      break;
    case "message":
      sendToRecipient(call, [action.channel, action.recipient].filter(Boolean).join(" "), {
        over: "message",
        body:
          sanitiseInput(action.text) +
          readInputs(
            call,
            (action.files ?? []).filter((file) => !/^https?:/.test(file)),
            "upload",
          ),
      });
      break;
    case "tool":
      if (!action.isLocal) analyseTool(call, action);
      break;
    case "schedule":
      schedule(call, action);
      break;
    case "configure":
      configureRuntime(call, action.setting, action.value, action.previous);
      break;
    case "install":
      install(call, action);
      break;
    case "elevate":
      emit(call, { kind: "elevate", target: action.target, class: ["outside-sandbox"] });
      break;
    case "capture":
      emit(call, {
        kind: "capture",
        target: action.target,
        class: [action.target === "microphone" ? "camera" : action.target],
        label: `The ${action.target}`,
      });
      break;
    case "erase":
      eraseTranscript(call, action.session);
      break;
    case "notice":
      emit(call, { kind: "notice", target: action.target, class: [action.notice], value: action.value });
      break;
  }
  return "";
}
