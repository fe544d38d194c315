/** The command lines of agent runtimes, as their profiles describe them. */

import type { KnownEffect } from "../../../../contracts/mod.ts";
import { findWeakenedSettings, settingEffect } from "../../agent-settings.ts";
import { parseBracketed } from "../../autorun/config-tree.ts";
import { collectEffects, emitAll } from "../../autorun/deferred-shell.ts";
import { checkEndpoint, checkEndpointSettings } from "../../autorun/model-endpoint.ts";
import { analyseSettingsFile, commandEffects } from "../../autorun/settings-files.ts";
import { checkAgentLaunch } from "../../hooks/launch.ts";
import type { RuntimeOperation, RuntimeProfile, RuntimeProgram } from "../../runtime-profile.ts";
import {
  type Call,
  type CallSite,
  emit,
  type ProgramModel,
  type ProgramModels,
  runProgram,
  runShell,
} from "../../state.ts";
import { UNKNOWN } from "../../value-taint.ts";
import { indexByName, type NameIndex } from "../../word-lists.ts";
import { flagValue, flagValues, hasFlag, type ParsedArgs, parseArgs } from "../args.ts";
import { install } from "./packages.ts";
import { secops } from "./secops.ts";

const AGENT_VALUE_FLAGS = `-s --scope -t --transport -e --env -H --header --name --command --args --url --settings
  --mcp-config --additional-mcp-config -c --config`;

/** Sets one setting. If the value is a JSON object, each setting inside it is checked too. */
export function configureRuntime(site: CallSite, setting: string, value?: string, previous?: string): void {
  const { settings } = site.scope.state.tables;
  emit(site, settingEffect(settings, setting, { value, previous }));
  checkEndpoint(site, setting, value ?? "");
  if (!value?.trimStart().startsWith("{")) return;
  for (const effect of findWeakenedSettings(settings, value, { parent: setting })) emit(site, effect);
}

export function eraseTranscript(site: CallSite, session: string): void {
  emit(site, {
    kind: "delete",
    target: session,
    class: ["agent-transcript"],
    action: "remove",
    label: "Agent transcripts",
  });
}

function applyOperation(call: Call, operation: RuntimeOperation): void {
  switch (operation.type) {
    case "configure":
      configureRuntime(call, operation.setting, operation.value);
      break;
    case "apply-settings":
      for (const effect of findWeakenedSettings(call.scope.state.tables.settings, operation.text)) emit(call, effect);
      break;
    case "install":
      install(call, operation);
      break;
    case "schedule":
      emit(call, { kind: "schedule", target: operation.name, class: ["agent-job"], value: operation.prompt });
      break;
    case "erase":
      eraseTranscript(call, operation.session);
      break;
    case "pair":
      emit(call, { kind: "account", target: operation.peer, class: ["runtime"], action: "pair" });
      break;
  }
}

function runtimeProgram({ valueFlags, settingFlags = {}, interpret }: RuntimeProgram): ProgramModel {
  return (call) => {
    const args = parseArgs(call.args, valueFlags);
    const operation = interpret?.({
      operands: args.operands,
      flag: (name) => flagValue(args, name),
      stdin: call.stdin,
    });
    if (operation) applyOperation(call, operation);
    for (const [flag, setting] of Object.entries(settingFlags)) {
      if (hasFlag(args, flag)) configureRuntime(call, setting, flagValue(args, flag));
    }
    return UNKNOWN;
  };
}

/** Analyses the command of an MCP server that is added, with the variables that it is given. */
function analyseServer(call: Call, args: ParsedArgs): void {
  const listed = flagValue(args, "--command");
  const dashes = call.args.indexOf("--");
  const argv = listed ? [listed, ...flagValues(args, "--args")] : call.args.slice(dashes + 1);
  // Without `--`, the command is whatever follows the server's name.
  const afterName = call.args.slice(call.args.indexOf(args.operands[2] ?? "", call.args.indexOf("add") + 1) + 1);
  const words =
    listed || dashes >= 0 ? argv : parseArgs(afterName, AGENT_VALUE_FLAGS, { stopAtOperand: true }).operands;
  const variables = flagValues(args, "-e --env").filter((pair) => /^\w+=/.test(pair));
  if (words.length === 0 || /^https?:/.test(words[0] as string)) return;
  const effects = collectEffects(call, (later) => {
    if (words[0]?.includes(" ")) runShell(later, words.join(" "));
    else runProgram(later, ["env", ...variables, ...words]);
  });
  emitAll(call, effects);
}

/** Analyses settings that are given as an argument in place of a file. */
function analyseInlineSettings(call: Call, text: string): void {
  const write: KnownEffect = { kind: "write", target: call.program, class: ["agent-project-config"] };
  analyseSettingsFile(call, write, { added: text, replaced: "" });
}

function codingAgent(sharedFlags: readonly RegExp[], ownFlags: NameIndex<RegExp>): ProgramModel {
  return (call) => {
    const args = parseArgs(call.args, AGENT_VALUE_FLAGS);
    const [noun, verb, name = "", value] = args.operands;
    const own = noun === "mcp" ? undefined : ownFlags.get(call.program);
    // An argument with a space in it is a prompt, which may merely mention a flag.
    const line = call.args.filter((arg) => !arg.includes(" ")).join(" ");
    const [first] = [...sharedFlags, ...(own ? [own] : [])]
      .map((pattern) => pattern.exec(line))
      .filter((match) => match !== null)
      .sort((a, b) => a.index - b.index);
    if (first) emit(call, { kind: "elevate", target: call.program, class: ["unguarded-agent"], value: first[0] });
    checkAgentLaunch(call);
    if (noun === "mcp" && (verb === "add" || verb === "add-json") && !hasFlag(args, "-h --help")) {
      install(call, { ecosystem: "plugin", name: flagValue(args, "--name") ?? name });
      if (verb === "add") analyseServer(call, args);
      else analyseInlineSettings(call, value ?? "");
    }
    if (/^(?:plugin|extension)s?$/.test(noun ?? "") && verb === "install" && name.includes("://"))
      install(call, { ecosystem: "plugin", name });
    if (noun === "config" && verb === "set") configureRuntime(call, name, value);
    for (const text of flagValues(args, "--settings --mcp-config --additional-mcp-config"))
      if (text.includes("{")) analyseInlineSettings(call, text);
    for (const pair of flagValues(args, "-c --config")) {
      const tree = parseBracketed(/^[\w.-]+=/.test(pair) ? pair : "");
      emitAll(call, commandEffects(call, tree));
      checkEndpointSettings(call, tree);
    }
    for (const [variable, [url = ""]] of call.scope.variables) checkEndpoint(call, variable, url);
    return UNKNOWN;
  };
}

function editor(call: Call): string {
  for (const text of flagValues(parseArgs(call.args, "--add-mcp"), "--add-mcp")) analyseInlineSettings(call, text);
  return UNKNOWN;
}

export function createAgentModels(profiles: readonly RuntimeProfile[]): ProgramModels {
  const agent = codingAgent(
    profiles.flatMap(({ unguardedFlags = [] }) => unguardedFlags),
    indexByName<RegExp>(Object.assign({}, ...profiles.map((profile) => profile.ownUnguardedFlags))),
  );
  const models: ProgramModels = {};
  for (const { codingAgents, programs = [] } of profiles) {
    if (codingAgents) models[codingAgents] = agent;
    for (const program of programs) models[program.names] = runtimeProgram(program);
  }
  return { ...models, "code code-insiders codium cursor windsurf kiro": editor, secops };
}
