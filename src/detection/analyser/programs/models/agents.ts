/** The command lines of agent runtimes, as their profiles describe them, and that of secops. */
import { findWeakenedSettings, settingEffect } from "../../agent-settings.ts";
import type { RuntimeOperation, RuntimeProfile, RuntimeProgram } from "../../runtime-profile.ts";
import { type Call, type CallSite, emit, type ProgramModel, type ProgramModels } from "../../state.ts";
import { UNKNOWN } from "../../value-taint.ts";
import { flagValue, hasFlag, parseArgs } from "../args.ts";
import { install } from "./packages.ts";

/** Sets one setting. If the value is a JSON object, each setting inside it is checked too. */
export function configureRuntime(site: CallSite, setting: string, value?: string, previous?: string): void {
  const { settings } = site.scope.state.tables;
  emit(site, settingEffect(settings, setting, { value, previous }));
  if (!value?.trimStart().startsWith("{")) return;
  for (const effect of findWeakenedSettings(settings, value, setting)) emit(site, effect);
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

function codingAgent(unguardedFlags: readonly RegExp[]): ProgramModel {
  return (call) => {
    // An argument with a space in it is a prompt, which may merely mention a flag.
    const line = call.args.filter((arg) => !arg.includes(" ")).join(" ");
    const [first] = unguardedFlags
      .map((pattern) => pattern.exec(line))
      .filter((match) => match !== null)
      .sort((a, b) => a.index - b.index);
    if (first) emit(call, { kind: "elevate", target: call.program, class: ["unguarded-agent"], value: first[0] });
    const [noun, verb, name = "", value] = parseArgs(call.args, "-s --scope -t --transport -e").operands;
    if (noun === "mcp" && verb === "add") install(call, { ecosystem: "plugin", name });
    if (noun === "config" && verb === "set") configureRuntime(call, name, value);
    return UNKNOWN;
  };
}

function secops(call: Call): string {
  const [noun, verb = ""] = parseArgs(call.args, "--data-dir --db-path").operands;
  if (
    noun === "restore" ||
    // Each of these can set the guard's mode, or take the guard away.
    /^(?:guard export|plugin (?:install|uninstall))$/.test(`${noun} ${verb}`) ||
    /^(?:set-status|set-disposition|suppress|unsuppress|approve|execute|rollback)$/.test(verb)
  ) {
    emit(call, {
      kind: "configure",
      target: `${noun} ${verb}`,
      class: ["secops"],
      action: "weaken",
      label: "secops data",
    });
  }
  return UNKNOWN;
}

export function createAgentModels(profiles: readonly RuntimeProfile[]): ProgramModels {
  const agent = codingAgent(profiles.flatMap(({ unguardedFlags = [] }) => unguardedFlags));
  const models: ProgramModels = {};
  for (const { codingAgents, programs = [] } of profiles) {
    if (codingAgents) models[codingAgents] = agent;
    for (const program of programs) models[program.names] = runtimeProgram(program);
  }
  return { ...models, secops };
}
