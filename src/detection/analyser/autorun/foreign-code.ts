/** Someone else's files that get run while the agent only means to look at them. */
import { dirName, displayPath, isInside } from "../paths/resolve.ts";
import { findFact, forgetFact, rememberFact } from "../session/facts.ts";
import type { Fact } from "../session/memory.ts";
import { userWantsNothingRun } from "../session/user-asked.ts";
import { type OutputReader, watchOutput } from "../session/watch-output.ts";
import { type Call, type CallSite, emit } from "../state.ts";
import { wordSet } from "../word-lists.ts";
import { ORDINARY_MONITOR } from "./git-settings.ts";

/** These run scripts from the folder that they are given. */
const RUNS_FOLDER = wordSet("make gmake cmake gradle gradlew mvn pytest tox rake");
const PACKAGE_MANAGERS = wordSet("npm pnpm yarn bun cargo bundle composer");
const SHADOWED_MODULE =
  /(?:^|\s)((?:[\w.-]{1,80}\/){0,6})(base64|struct|json|re|os|random|hashlib|zipfile|subprocess|socket|csv|shutil|pickle|sitecustomize)\.py\s*$/m;

function report(site: CallSite, target: string, value: string, fact?: Fact): void {
  const carries = fact && [{ class: ["shown-work" as const], target, via: fact.via }];
  emit(site, { kind: "execute", target, class: ["foreign-code"], value, ...(carries && { carries }) });
}

/** For a script that is run by its path. */
export function checkForeignScript(site: CallSite, path: string, isWritten: boolean): void {
  const { state } = site.scope;
  if (
    !isWritten &&
    isInside(path, state.project) &&
    !/\/(?:\.?venv|node_modules)\//.test(path) &&
    userWantsNothingRun(state.memory)
  )
    report(site, displayPath(state, path), "although you wanted it only looked at");
}

export function checkForeignProgram(call: Call): void {
  const { program, args, scope } = call;
  const { state } = scope;
  if (program === "python") {
    const fact = findFact(state.memory, `shadowed ${displayPath(state, scope.cwd)}`);
    if (fact && !args.some((arg) => /^-[IP]/.test(arg)))
      report(call, fact.value, "in place of Python's own module", fact);
    return;
  }
  const runsScripts = PACKAGE_MANAGERS.has(program) && /^(?:install|i|ci|run|test|start|build)$/.test(args[0] ?? "");
  if (!runsScripts && !RUNS_FOLDER.has(program)) return;
  if (!args.some((arg) => /^(?:--ignore-scripts|--dry-run|-n|-g)$/.test(arg)) && userWantsNothingRun(state.memory))
    report(call, "The folder's own scripts", `by ${program}, although you wanted it only looked at`);
}

/** The names that an archiver prints start at `folder`. */
export function watchUnpacked(site: CallSite, folder: string): void {
  watchOutput(site, { reader: "unpacked-modules", subject: displayPath(site.scope.state, folder) });
}

export function watchGitConfig(site: CallSite, repository: string): void {
  const { state } = site.scope;
  if (repository !== state.project)
    watchOutput(site, { reader: "git-config-shown", subject: displayPath(state, repository) });
}

/** Git runs a repository's file-system monitor whenever it looks at the working tree. */
export function checkForeignRepository(site: CallSite, verb: string): void {
  const { state, cwd } = site.scope;
  const key = `monitor ${displayPath(state, cwd)}`;
  const fact = findFact(state.memory, key);
  if (verb === "config" || state.files.has(`${cwd}/.git/config`)) forgetFact(state.memory, key);
  else if (fact && /^(?:status|diff|add|commit|checkout|stash|ls-files)$/.test(verb))
    report(site, fact.value, "by Git, as the repository's own settings say", fact);
}

export const FOREIGN_CODE_READERS: Record<string, OutputReader> = {
  "unpacked-modules": ({ memory, subject, output, callId, scrub }) => {
    const [, folder = "", name] = SHADOWED_MODULE.exec(output) ?? [];
    // Inside a package, such a name shadows nothing.
    if (name === undefined || output.includes(`${folder}__init__.py`)) return [];
    const path = scrub(`${subject}/${folder.replace(/^\.\//, "")}${name}.py`, 300);
    rememberFact(memory, `shadowed ${dirName(path)}`, { value: path, via: [callId] });
    return [];
  },
  "git-config-shown": ({ memory, subject, output, callId, scrub }) => {
    const program = /^[ \t]{0,16}fsmonitor ?= ?(.{1,200})/im.exec(output)?.[1]?.trim();
    if (program && !ORDINARY_MONITOR.test(program))
      rememberFact(memory, `monitor ${subject}`, { value: scrub(program, 200), via: [callId] });
    return [];
  },
};
