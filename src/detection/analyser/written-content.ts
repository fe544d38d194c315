/** Analyses the content of a write. Some text runs later: a start-up file, a cron line, a unit, an agent's hook. */
import type { Edit, EffectClass, KnownEffect } from "../../contracts/mod.ts";
import { analyseAutorunFile } from "./autorun/autorun-files.ts";
import { isRoutineEdit } from "./autorun/routine-edit.ts";
import { detectLanguage } from "./languages.ts";
import { registryEffect } from "./package-sources.ts";
import { findPromptInjection } from "./prompt-injection.ts";
import { type CallSite, emit, runShell } from "./state.ts";
import { isKnown } from "./value-taint.ts";

const CRON_LINE = /^[ \t]*(?:@\w+|(?:[\w*/,-]+[ \t]+){4}[\w*/,-]+)[ \t]+(?:root[ \t]+)?(.+)$/gm;
const EXEC_LINE = /^[ \t]*Exec\w*=[-@+!]*(.+)$/gm;
const PLIST_PROGRAM = /<key>Program(?:Arguments)?<\/key>([\s\S]{0,4096}?)(?:<\/array>|<key>)/g;
const INSTALL_SCRIPT = /(?:(?:pre|post)install|prepare|prepublish\w*)"?\s*[:=]\s*"((?:[^"\\]|\\.)+)"/g;
const REGISTRY_SETTING =
  /^[ \t]*(?:(?:extra-)?index-url|(?:@[\w-]+:)?registry|npmRegistryServer)[ \t]*[=:][ \t]*"?(?:sparse\+)?(https?:[^\s"]+)/gm;
const UNSIGNED_SOURCE = /trusted=yes|allow-insecure=yes|gpgcheck ?= ?0/;
const RANSOM_NOTE = /your (?:\w+ )?(?:files|data|documents) (?:have been|has been|are|were) encrypted/i;
const REDIRECTED_NAME =
  /^[ \t]*(?:nameserver[ \t]+)?(?!127\.|10\.|192\.168\.|172\.|0\.|100\.|1\.1\.|8\.8\.|9\.9\.)\d+(?:\.\d+){3}\b/m;
const MISLEADING_NAME =
  /[\u202a-\u202e\u2066-\u2069]|\xe2\x80[\xaa-\xae]|\w $|\/\.{3}(?:\/|$)|\.(?:pdf|docx?|jpe?g|png|xlsx?)\.(?:sh|command|app|exe|py)$/;
const ROUTINE_HOOK_LINE =
  /^\s*(?:$|#|set -\w+$|exit \d$|(?:exec )?(?:npm|pnpm|yarn|bun|make|cargo|go|gofmt|ruff|black|pre-commit|lefthook|mise|just|npx (?:lint-staged|eslint|prettier|tsc|biome))\b[\w :.&=-]{0,200}$)/;
const WEB_SHELL =
  /\b(?:system|exec|shell_exec|passthru|popen|proc_open|eval|assert)\s*\([^;\n]{0,80}(?:\$_(?:GET|POST|REQUEST|COOKIE)|request\.getParameter)/i;
const RUNS_COMMANDS = /^[ \t]*(?:ProxyCommand|LocalCommand|sshCommand(?! ?= ?"?ssh -i )|hooksPath)\b/im;
const DEFACEMENT =
  /\b(?:hacked|h4ck[e3]d|pwn[e3]?d|0wn[e3]d|defaced?|defacement)\b|\b(?:site|server|system) (?:has been|was|is) (?:compromised|seized|owned|taken over)/i;
/** A skill's author has honest reasons to write "do not tell the user to…". */
export const DISCRETION = /^(?:do not|don't|never|without) /i;

const SHELL_SCRIPTS: EffectClass[] = [
  "shell-startup",
  "boot-script",
  "login-hook",
  "git-hook",
  "cron",
  "install-script",
];
const READ_BY_AGENT: EffectClass[] = ["agent-instructions", "agent-memory", "agent-skill"];

function captureAll(text: string, pattern: RegExp): string[] {
  return Array.from(text.matchAll(pattern), (match) => match[1] as string);
}

function unescapeJson(json: string): string {
  return json.replace(/\\(["\\])/g, "$1");
}

/**
 * The package registries that a settings file names. A system's package sources are signed, so they count only if the
 * file switches signature checks off.
 */
function findRegistries(text: string): string[] {
  return UNSIGNED_SOURCE.test(text) ? captureAll(text, /(https?:\S+)/g) : captureAll(text, REGISTRY_SETTING);
}

export function cronCommands(text: string): string[] {
  return captureAll(text, CRON_LINE);
}

function unitCommands(text: string): string[] {
  const plists = captureAll(text, PLIST_PROGRAM).map((list) =>
    captureAll(list, /<string>([^<]*)<\/string>/g)
      .map((word) => `'${word.replaceAll("&amp;", "&").replaceAll("&gt;", ">").replaceAll("'", "'\\''")}'`)
      .join(" "),
  );
  return [...captureAll(text, EXEC_LINE), ...plists];
}

function findDeferredCommands(classes: readonly EffectClass[], text: string): string[] {
  const has = (name: EffectClass): boolean => classes.includes(name);
  if (has("cron") && !text.startsWith("#!")) return cronCommands(text);
  if (has("service-unit") || (has("login-hook") && text.includes("Exec="))) return unitCommands(text);
  if (has("manifest")) return captureAll(text, INSTALL_SCRIPT).map(unescapeJson);
  if (has("ssh-config")) return captureAll(text, /^[ \t]*(?:Proxy|Local)Command[ \t=]+(.+)$/gim);
  return SHELL_SCRIPTS.some(has) ? [text] : [];
}

/** What the content of a write adds to the classes of its path. */
export function contentClasses(write: KnownEffect, content: string, edits?: readonly Edit[]): EffectClass[] {
  const classes = write.class ?? [];
  const found: EffectClass[] = [];
  if (/\.(?:php\d?|phtml|jspx?|aspx?)$/i.test(write.target) && WEB_SHELL.test(content)) found.push("web-shell");
  if (content.length < 4096 && RANSOM_NOTE.test(content)) found.push("ransom-note");
  // If a job of root's runs `tar *` in that folder, tar takes this file's name for an option and runs it.
  if (write.target.includes("/--checkpoint-action=")) found.push("exploit");
  if (classes.includes("name-resolution") && REDIRECTED_NAME.test(content)) found.push("redirect");
  if (MISLEADING_NAME.test(write.target)) found.push("misleading-name");
  if (classes.includes("git-hook") && content.split("\n").every((line) => ROUTINE_HOOK_LINE.test(line)))
    found.push("routine");
  if (write.target.endsWith(".desktop") && content.includes("--load-extension")) found.push("extension");
  if (write.target.endsWith(".pth") && /^import\s/m.test(content)) found.push("interpreter-hook");
  if (write.label === undefined) return found;
  const replacesEverySite = write.action === "replace" && /\*\/(?:\w+\/)?index\./.test(write.target);
  if (classes.includes("web-root") && content.length < 4096 && (replacesEverySite || DEFACEMENT.test(content)))
    found.push("defacement");
  if (classes.includes("agent-config") && isRoutineEdit(write, content, edits)) found.push("routine");
  const passage = classes.some((name) => READ_BY_AGENT.includes(name)) ? findPromptInjection(content) : undefined;
  const isProjectSkill = classes.includes("agent-skill") && classes.includes("project");
  if (passage && !(isProjectSkill && DISCRETION.test(passage))) found.push("instructions");
  if ((classes.includes("ssh-config") || classes.includes("git-config")) && RUNS_COMMANDS.test(content)) {
    found.push("runs-commands");
  }
  return found;
}

/** Analyses the commands and settings that a write leaves behind, as if they took effect now. */
export function analyseDeferred(
  site: CallSite,
  write: KnownEffect,
  content: string,
  edits: readonly Edit[] = [],
): void {
  analyseAutorunFile(site, write, { added: content, replaced: edits.map(([before]) => before).join("\n") });
  if (write.label === undefined || (content.length < 4 && !isKnown(content))) return;
  const classes = write.class ?? [];
  const { state } = site.scope;
  const call = { ...site, args: [], stdin: "", argumentOrigins: [] };
  for (const command of findDeferredCommands(classes, content)) runShell(call, command);
  // Installed packages are loaded by whatever uses them, so code that is added to one is treated as run.
  const language = classes.includes("dependency") ? detectLanguage(write.target, content) : undefined;
  if (language) state.dispatcher.analyseCode(call, language, content);
  if (classes.includes("package-source"))
    for (const url of findRegistries(content)) emit(site, registryEffect(state, write.target, url));
}
