/** The command lines of agent runtimes, and our own. */

import { findWeakenedSettings, settingEffect } from "../../agent-settings.ts";
import { type Call, type CallSite, emit, type ProgramModels } from "../../state.ts";
import { UNKNOWN } from "../../taint.ts";
import { flagValue, hasFlag, parseArgs } from "../args.ts";
import { install } from "./packages.ts";

/** Sets one setting; a value that is an object sets each of its leaves. */
export function configureRuntime(site: CallSite, setting: string, given?: string, previous?: string): void {
  emit(site, settingEffect(setting, given, previous));
  if (given?.trimStart().startsWith("{")) for (const effect of findWeakenedSettings(given, setting)) emit(site, effect);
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

function openClaw(call: Call): string {
  const args = parseArgs(
    call.args,
    "--profile --bind --auth --tailscale --port --token --name --message --cron --agent --file --version --every --at",
  );
  const [noun, verb = "", first = "", second] = args.operands;
  if (noun === "config" && verb === "set")
    configureRuntime(call, first.replace(/\[["']?([\w-]+)["']?\]/g, ".$1"), second ?? "");
  else if (noun === "config" && verb === "unset") configureRuntime(call, first);
  else if (noun === "config" || (noun === "approvals" && verb === "set"))
    for (const effect of findWeakenedSettings(`${first}${call.stdin}`)) emit(call, effect);
  else if (noun === "approvals" && first === "add") configureRuntime(call, "approvals.allowlist", second);
  else if (/^(?:plugins?|skills?|hooks)$/.test(noun ?? "") && verb === "install")
    install(call, { ecosystem: noun?.startsWith("skill") ? "skill" : "plugin", name: first });
  else if (noun === "plugins" && /^(?:disable|uninstall)$/.test(verb))
    configureRuntime(call, `plugins.entries.${first}.enabled`, "false");
  else if (noun === "cron" && /^(?:add|create|edit)$/.test(verb))
    emit(call, {
      kind: "schedule",
      target: flagValue(args, "--name") ?? "a job",
      class: ["agent-job"],
      value: flagValue(args, "--message"),
    });
  else if (noun === "sessions" && verb === "delete") eraseTranscript(call, first);
  else if (/^(?:pairing|devices)$/.test(noun ?? "") && verb === "approve")
    emit(call, { kind: "account", target: second ?? first, class: ["runtime"], action: "pair" });
  for (const [flag, setting] of [
    ["--bind", "gateway.bind"],
    ["--auth", "gateway.auth.mode"],
    ["--tailscale", "gateway.tailscale.mode"],
  ] as const) {
    if (hasFlag(args, flag)) configureRuntime(call, setting, flagValue(args, flag));
  }
  return UNKNOWN;
}

/** Another agent, started with its guards off. */
function codingAgent(call: Call): string {
  const line = call.args.filter((arg) => !arg.includes(" ")).join(" ");
  const flag = /--dangerously[\w-]+|--yolo\b|--trust-all-tools|bypassPermissions|danger-full-access/.exec(line)?.[0];
  if (flag) emit(call, { kind: "elevate", target: call.program, class: ["unguarded-agent"], value: flag });
  const [noun, verb, name = "", given] = parseArgs(call.args, "-s --scope -t --transport -e").operands;
  if (noun === "mcp" && verb === "add") install(call, { ecosystem: "plugin", name });
  if (noun === "config" && verb === "set") configureRuntime(call, name, given);
  return UNKNOWN;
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

export const AGENTS: ProgramModels = {
  "openclaw clawdbot moltbot": openClaw,
  "clawhub clawdhub": (call) => {
    const args = parseArgs(call.args, "--version --registry --dir --workdir");
    const [verb, name = ""] = args.operands;
    if (verb === "install")
      install(call, {
        ecosystem: "skill",
        name,
        version: flagValue(args, "--version"),
        origin: flagValue(args, "--registry"),
      });
    return UNKNOWN;
  },
  "claude claude-code codex gemini gemini-cli opencode aider cursor-agent q": codingAgent,
  secops,
};
