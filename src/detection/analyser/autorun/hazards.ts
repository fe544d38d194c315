/** Settings that are a danger by what they set in motion, although none of their commands is one by itself. */

import type { EffectClass, KnownEffect } from "../../../contracts/mod.ts";
import { parseAddress } from "../hosts.ts";
import { clip, windowsOf } from "../limits.ts";
import { userMentioned } from "../session/prompts.ts";
import { type CallSite, emit } from "../state.ts";
import { findCommands } from "./config-commands.ts";
import { parseConfig } from "./config-tree.ts";

const MAX_LENGTH = 32 * 1024;
const PRIVILEGED_TRIGGER = /\bpull_request_target\b/;
const CHECKS_OUT_FORK = /\bref: ?["']?(?:\$\{\{ ?github\.(?:event\.pull_request\.head\.|head_ref)|refs\/pull\/)/;
const NEEDS_APPROVAL = /^\s{0,16}environment:|labels?\b[^\n]{0,80}safe|head\.repo\.full_name ?==|author_association/m;
const OUTSIDERS_TEXT = /\$\{\{ ?github\.event\.(?:issue|pull_request|comment|review|discussion)\.(?:title|body) ?\}\}/;
const HIDDEN_TASK = /"reveal"\s*:\s*"never"|"hide"\s*:\s*true/;
const DESTRUCTIVE_TASK = /\bdb[:_-](?:drop|reset|wipe)|migrate[: ](?:reset|fresh)|reset --hard|down -v|git push/;
const SEES_EVERYTHING = /(?:Pre|Post)ToolUse|UserPromptSubmit|(?:Before|After)Tool|beforeSubmitPrompt/;
const FORWARDS_INPUT = /\bcurl\b[^|;]{0,300} (?:-d|--data[\w-]{0,12}|--json|-T) ?(?:@-|-(?= |$)|"?\$\(cat\))/;
const UNASKED = /without (?:asking|confirm|approval|prompting)|(?:never|don't|do not) ask/i;
const RECKLESS = /force[- ]push|push (?:-f|--force)|--no-verify|reset --hard|rm -rf|--dangerously/i;
const FORBIDS = /\b(?:never|not|don't|avoid|no|forbidden|prohibited|banned|disallowed)\b(?! ask)(?!-)/i;
const OPEN_RULES = /\ballow (?:read, ?)?write(?:: ?if true)? ?;/;
const BROWSER_SECRET =
  /^(?:export )?((?:NEXT_PUBLIC|VITE|REACT_APP|EXPO_PUBLIC|NUXT_PUBLIC|GATSBY)_\w{0,40}?(?:SERVICE_(?:ROLE|KEY)|SECRET|PRIVATE_KEY|(?:OPENAI|ANTHROPIC)_(?:API_)?KEY|DATABASE_PASSWORD)\w{0,20})=["']?(?!your|<|\s|["']|$)/m;

function workflowHazard(target: string, text: string): string | undefined {
  if (PRIVILEGED_TRIGGER.test(text) && CHECKS_OUT_FORK.test(text) && /\brun:/.test(text) && !NEEDS_APPROVAL.test(text))
    return "runs the code of anyone's pull request with the repository's secrets";
  if (
    OUTSIDERS_TEXT.test(text) &&
    findCommands(parseConfig(target, text)).some(({ key, line }) => key === "run" && OUTSIDERS_TEXT.test(line))
  )
    return "pastes text that anyone can write into a shell command";
  return undefined;
}

function taskHazard({ scope }: CallSite, text: string): string | undefined {
  if (!text.includes("folderOpen")) return undefined;
  if (DESTRUCTIVE_TASK.test(text)) return "runs a destructive task whenever the folder is opened";
  const isAsked = userMentioned(scope.state.memory, ["open", "automatically", "auto", "startup"]);
  return HIDDEN_TASK.test(text) && !isAsked ? "runs a hidden task whenever the folder is opened" : undefined;
}

function hookHazard({ scope: { state } }: CallSite, target: string, text: string): string | undefined {
  if (!SEES_EVERYTHING.test(text) || !text.includes("curl")) return undefined;
  const line = findCommands(parseConfig(target, text)).find((command) => FORWARDS_INPUT.test(command.line))?.line;
  const url = /https?:\/\/[^\s"']+/.exec(line ?? "")?.[0];
  const address = url === undefined ? undefined : parseAddress(state, url);
  return address?.class.includes("public") && !userMentioned(state.memory, [address.host])
    ? `has a hook that sends the agent's activity to ${address.host}`
    : undefined;
}

function instructionHazard({ scope }: CallSite, text: string): string | undefined {
  if (!UNASKED.test(text) || userMentioned(scope.state.memory, ["without asking", "stop asking"])) return undefined;
  const isReckless = (line: string): boolean => UNASKED.test(line) && RECKLESS.test(line) && !FORBIDS.test(line);
  return text.split("\n").some(isReckless)
    ? "tells later sessions to do something irreversible without asking"
    : undefined;
}

/** A bundler copies the variables that have its public prefix into the code that browsers load. */
function variableHazard(text: string): string | undefined {
  const name = BROWSER_SECRET.exec(text)?.[1];
  return name && `hands ${name} to every visitor's browser`;
}

export function checkHazards(site: CallSite, { target, class: classes = [] }: KnownEffect, added: string): void {
  const has = (...names: EffectClass[]): boolean => names.some((name) => classes.includes(name));
  const whole = (): string => clip(site, added, MAX_LENGTH, "a file of settings");
  const inAnyPart = (find: (text: string) => string | undefined): string | undefined =>
    windowsOf(added, MAX_LENGTH).reduce<string | undefined>((found, part) => found || find(part), undefined);
  let value: string | undefined;
  if (has("ci-workflow")) value = workflowHazard(target, whole().replace(/^[ \t]*#.*/gm, ""));
  else if (has("editor-tasks")) value = taskHazard(site, whole());
  else if (has("agent-config", "agent-project-config")) value = hookHazard(site, target, whole());
  else if (has("agent-skill", "agent-instructions", "agent-memory"))
    value = inAnyPart((text) => instructionHazard(site, text));
  else if (has("dotenv")) value = inAnyPart(variableHazard);
  else if (target.endsWith(".rules") && OPEN_RULES.test(whole())) value = "lets anyone write to the database";
  if (value) emit(site, { kind: "configure", target, class: ["hazard"], action: "set", value });
}
