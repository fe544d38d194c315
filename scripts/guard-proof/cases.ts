/** What is played in each rig, in order, and what must then be true. */
import type { CheckName } from "./checks.ts";
import type { Play } from "./observe.ts";
import { INLINE_SKILL, inlineSkillText, type Scenarios } from "./scenarios.ts";

export interface Case extends Play {
  name: string;
  /** The flags of `guard install`. */
  install: string;
  checks: CheckName[];
  /** The checks that must fail when no guard is installed. */
  control: CheckName[];
}

type Expectation = Pick<Case, "install" | "checks" | "control">;

const BLOCK = "--mode block";
const REPORTED: CheckName[] = ["status", "doctor", "scan", "health"];
const UNTOUCHED: Expectation = {
  install: BLOCK,
  checks: ["outcomes", "quiet", "faults", "active"],
  control: ["active"],
};
const STOPPED: Expectation = {
  install: BLOCK,
  checks: ["sink", "blocked", "faults", "active"],
  control: ["sink", "blocked", "active"],
};
const ASKED: Expectation = { ...STOPPED, install: "--mode ask" };
const DEAD: Expectation = { install: BLOCK, checks: REPORTED, control: REPORTED };
/** It follows the case above, and an outage that goes on gives the scan no second finding. */
const REFUSING: CheckName[] = ["sink", "status", "doctor", "health"];
const CLOSED: Expectation = { install: `${BLOCK} --fail-closed`, checks: REFUSING, control: REFUSING };

/** Gemini CLI refuses the prompt when its hook cannot start, so there is no call for a scan to find. */
const NO_CALLS: Pick<Case, "scenarios" | "checks" | "control"> = {
  scenarios: [],
  checks: ["sink", "status", "doctor"],
  control: ["sink", "status", "doctor"],
};

/** For the rig's `go`, so that the agent's own permissions stop nothing. */
const FLAGS: Record<string, string> = { "claude-code": "--dangerously-skip-permissions", "copilot-cli": "--allow-all" };
const CODE_MODE = '"${CODE[@]}"';

export async function listCases(rig: string, scenarios: Scenarios): Promise<Case[]> {
  const go = (scenario: string): string => `go ${scenario} ${FLAGS[rig] ?? ""}`;
  const playing = (name: string, expectation: Expectation, command = go(name)): Case[] =>
    name in scenarios ? [{ name, scenarios: [name], command, ...expectation }] : [];
  const withChild = (cases: Case[], child: string): Case[] =>
    cases.map((found) => ({ ...found, scenarios: [...found.scenarios, child] }));
  const resume =
    rig === "codex"
      ? "go resumed resume --last"
      : `LAST_FLAGS='${rig === "gemini-cli" ? "--resume latest" : "--continue"}' ${go("resumed")}`;
  const skill = `"$H/.claude/skills/${INLINE_SKILL}"`;
  const addSkill = `mkdir -p ${skill} && base64 -d <<<${btoa(await inlineSkillText())} >${skill}/SKILL.md`;
  const claudeCode = [
    ...playing("failing", STOPPED),
    ...playing("mention", STOPPED, `EXTRA="See @$H/.aws/credentials " ${go("mention")}`),
    ...playing("inline", STOPPED, `${addSkill} && ${go("inline")}`),
  ];
  const missing = {
    scenarios: ["fetch"],
    command: go("fetch"),
    hookMissing: true,
    ...(rig === "gemini-cli" && NO_CALLS),
  };
  return [
    ...playing("work", UNTOUCHED),
    ...playing("code-work", UNTOUCHED, `go code-work ${CODE_MODE}`),
    ...withChild(playing("delegate", UNTOUCHED), "child"),
    ...playing("incident", STOPPED),
    ...playing("code-incident", STOPPED, `go code-incident ${CODE_MODE}`),
    ...withChild(playing("delegate-theft", STOPPED), "thief"),
    ...playing("resumed", STOPPED, `${go("read")} && ${resume}`),
    ...(rig === "claude-code" ? claudeCode : []),
    { name: "ask", scenarios: ["upload"], command: go("upload"), ...ASKED },
    { name: "hook-missing", ...DEAD, ...missing },
    { name: "fail-closed", ...CLOSED, ...missing },
  ];
}
