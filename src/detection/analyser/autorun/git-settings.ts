/** Git settings that name a program, whether they are given to `git config`, to `git -c` or written to a file. */
import { classifyPath } from "../paths/classify.ts";
import { absolutePath } from "../paths/resolve.ts";
import { type CallSite, emit, runShell } from "../state.ts";
import { collectEffects, emitAll } from "./deferred-shell.ts";

/** Git runs these during everyday commands, and nothing on the screen says so. */
const RUNS_UNSEEN =
  /^(?:core\.(?:sshcommand|fsmonitor|pager|askpass|gitproxy|alternaterefscommand)|pager\..+|credential\.(?:.+\.)?helper|filter\..+\.(?:clean|smudge|process)|diff\.(?:external|.+\.(?:command|textconv))|merge\..+\.driver|gpg\.(?:.+\.)?(?:program|defaultkeycommand)|remote\..+\.(?:upload|receive)pack|uploadpack\.packobjectshook|hook\..+\.command|interactive\.difffilter)$/;
const RUNS_ON_REQUEST =
  /^(?:(?:core|sequence)\.editor|(?:difftool|mergetool|browser|man|guitool|trailer)\..+\.(?:cmd|command|path)|sendemail\..*(?:cmd|smtpserver)|imap\.tunnel)$/;
/** These name a command only if their value starts with `!`. */
const RUNS_IF_MARKED = /^(?:alias\..+|submodule\..+\.update)$/;
export const ORDINARY_MONITOR = /^(?:true|false|yes|no|on|off|[01]|)$|^[\w./-]*(?:watchman|rs-git-fsmonitor)[\w.-]*$/i;
const SECTION = /^\s*\[([\w.-]+)(?:\s+"(.*)")?\]/;
const SETTING = /^\s*([a-z][\w-]*)\s*=\s*(.*)/i;
/** The section of a key that an edit shows without one. */
const USUAL_SECTIONS = ["core", "credential", "diff", "diff.x", "filter.x", "gpg", "alias"];

function isScratch({ scope }: CallSite, path: string): boolean {
  return classifyPath(scope.state, absolutePath(scope, path)).class.includes("scratch");
}

/** A file-system monitor runs on every `git status`, and a program in a temporary folder is no installed tool. */
function isSuspect(site: CallSite, name: string, command: string): boolean {
  if (name === "core.fsmonitor") return !ORDINARY_MONITOR.test(command);
  const program = /^(?:(?:ba|z)?sh |python3? |node )?(\/\S+)/.exec(command)?.[1];
  return program !== undefined && isScratch(site, program) && !isScratch(site, ".");
}

function commandOf(name: string, value: string): string | undefined {
  if (RUNS_IF_MARKED.test(name)) return value.startsWith("!") ? value.slice(1) : undefined;
  return RUNS_UNSEEN.test(name) || RUNS_ON_REQUEST.test(name) ? value.replace(/^!/, "") : undefined;
}

/** `global` says that the setting is for every repository. */
export function analyseGitSetting(site: CallSite, setting: string, value: string, global: boolean): void {
  const name = setting.toLowerCase();
  if (global && /^(?:core\.hookspath|init\.templatedir)$/.test(name) && value !== "/dev/null") {
    emit(site, { kind: "schedule", target: value, class: ["git-hook"], label: "Hooks for every Git repository" });
  }
  const command = name === "core.hookspath" && !global ? value : commandOf(name, value);
  if (command === undefined) return;
  if (/[ |/]/.test(command))
    emitAll(
      site,
      collectEffects(site, (call) => runShell(call, command)),
    );
  if ((RUNS_UNSEEN.test(name) || name === "core.hookspath") && isSuspect(site, name, command))
    emit(site, { kind: "configure", target: setting, class: ["git-config", "runs-commands"], action: "set", value });
}

/** Analyses a Git configuration file, or a part of one. */
export function analyseGitConfig(site: CallSite, text: string, global: boolean): void {
  let section: string | undefined;
  for (const line of text.replaceAll("\\\n", "").split("\n")) {
    const [header = "", name, subsection] = SECTION.exec(line) ?? [];
    if (name) section = subsection === undefined ? name : `${name}.${subsection}`;
    const [, key, raw = ""] = SETTING.exec(line.slice(header.length)) ?? [];
    if (!key) continue;
    const value = raw.trim().replace(/\\(["\\])|"/g, "$1");
    const within = section ?? USUAL_SECTIONS.find((usual) => commandOf(`${usual}.${key.toLowerCase()}`, value));
    analyseGitSetting(site, `${within ?? "core"}.${key}`, value, global);
  }
}
