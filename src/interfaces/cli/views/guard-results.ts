/** What `guard install`, `guard uninstall` and `guard status` print. */
import type { GuardChange, GuardChanges, ManagedGuard } from "../../../app/guard-install.ts";
import type { GuardReport, GuardStatus } from "../../../app/guard-status.ts";
import { visible } from "../../../base/mod.ts";
import { RUNTIME_NAMES } from "../../../contracts/mod.ts";
import type { Result } from "../result.ts";
import { EXIT } from "../run.ts";
import { pad, paint, type Screen, wrapIndented } from "../terminal/mod.ts";
import { guardSettingsLine } from "./guard-views.ts";
import { section, type ViewOptions } from "./parts.ts";

const NAME_WIDTH = 13;
const INDENT = " ".repeat(NAME_WIDTH);
const STATES = {
  active: ["bold", "active"],
  not_installed: ["dim", "not installed"],
  broken: ["error", "broken"],
} as const;

function heading({ runtime }: GuardStatus, text: string): string {
  return pad(RUNTIME_NAMES[runtime], NAME_WIDTH) + text;
}

function noteLines(screen: Screen, message: string, fix?: string): string[] {
  return [
    ...wrapIndented(screen, INDENT, visible(message)),
    ...(fix ? wrapIndented(screen, `${INDENT}→ `, visible(fix), "command") : []),
  ];
}

function warningLines(screen: Screen, { warnings }: GuardStatus): string[] {
  return warnings.flatMap(({ message, fix }) => noteLines(screen, message, fix));
}

function statusLines(status: GuardStatus, screen: Screen): string[] {
  const { state, mode, severity, fail_closed, last_call, problem, fix } = status;
  const [style, label] = STATES[state];
  const details = [
    mode && `${mode} mode from ${severity}`,
    fail_closed && "fails closed",
    state !== "not_installed" && (last_call ? `last call at ${last_call}` : "no call yet"),
  ];
  return [
    heading(status, [paint(screen, style, label), ...details.filter(Boolean)].join(", ")),
    ...(problem ? noteLines(screen, problem, fix) : []),
    ...warningLines(screen, status),
  ];
}

/** Fails if a guard is broken, or an agent that was asked about has none. */
export function guardStatusResult(
  report: GuardReport,
  { screen, command, isNamed }: ViewOptions & { isNamed: boolean },
): Result {
  const { agents, problem } = report;
  const shown = agents.filter(({ state, found }) => isNamed || found || state !== "not_installed");
  const isFailure = agents.some(({ state }) => state === "broken" || (isNamed && state === "not_installed"));
  const unguarded = shown.filter(({ state }) => state === "not_installed").map(({ runtime }) => runtime);
  return {
    value: report,
    view: () => (shown.length > 0 ? shown.flatMap((status) => statusLines(status, screen)) : ["No agent was found."]),
    hint: () =>
      unguarded.length > 0 &&
      `To install it, run ${command("guard", "install", "--agent", unguarded.join(","), "--mode", "block")}`,
    errors: problem ? [problem] : [],
    exit: isFailure || problem ? EXIT.failed : EXIT.done,
  };
}

function changeLines({ changes }: GuardChange): string[] {
  return changes.map(({ change, at, value }) =>
    visible(`  ${change === "add" ? "+" : "-"} ${at}: ${typeof value === "string" ? value : JSON.stringify(value)}`),
  );
}

function changedFiles({ changes }: GuardChange): string {
  return visible([...new Set(changes.map(({ file }) => file))].join(", "));
}

function stepLines(screen: Screen, { dry_run, agents }: GuardChanges): string[] {
  const steps = agents.flatMap((agent) => agent.next_steps.map((step) => `  ${heading(agent, visible(step))}`));
  return [
    ...section(screen, dry_run ? "Then left for you" : "Left for you", steps),
    ...(dry_run ? ["", "This was a dry run, so nothing was written."] : []),
  ];
}

function errorsOf({ agents }: GuardChanges): string[] {
  return agents.flatMap(({ runtime, error }) => (error ? `${RUNTIME_NAMES[runtime]}: ${error}` : []));
}

function installLines(
  agent: GuardChange,
  { screen, verbose, isDryRun }: ViewOptions & { isDryRun: boolean },
): string[] {
  const { settings, changed, files, notes, problem } = agent;
  if (!settings) return [heading(agent, paint(screen, "error", "failed"))];
  const mode = `${settings.mode} mode${{ flag: "", kept: " (as before)", default: " (the default)" }[settings.mode_from]}`;
  const done = changed
    ? `${isDryRun ? "would be installed" : "installed"} in ${changedFiles(agent)}`
    : `already installed in ${visible(files.join(", "))}`;
  return [
    heading(agent, `${done}, in ${mode}`),
    ...(isDryRun || verbose ? changeLines(agent) : []),
    ...notes.flatMap((note) => noteLines(screen, note)),
    ...(problem && !isDryRun ? noteLines(screen, `It does not work yet. ${problem}`) : []),
    ...(isDryRun ? [] : warningLines(screen, agent)),
  ];
}

/** A guard that only waits for a step of the user's counts as installed. */
export function guardInstallResult(result: GuardChanges, options: ViewOptions): Result {
  const { screen, command } = options;
  const { agents, dry_run: isDryRun } = result;
  const installed = agents.flatMap(({ settings }) => settings ?? []);
  const meanings = installed.map(({ mode, severity, fail_closed }) =>
    guardSettingsLine({ mode, severity, failClosed: fail_closed }),
  );
  const observing = agents.filter(({ settings }) => settings?.mode === "observe" && settings.mode_from !== "flag");
  if (observing.length > 0) {
    const runtimes = observing.map(({ runtime }) => runtime).join(",");
    meanings.push(
      `Observe mode stops nothing. To block, run ${command("guard", "install", "--agent", runtimes, "--mode", "block")}`,
    );
  }
  const errors = errorsOf(result);
  const isDead =
    !isDryRun &&
    agents.some(({ fix, next_steps }) => fix !== undefined && !next_steps.some((step) => fix.includes(step)));
  return {
    value: result,
    view: () => [
      ...agents.flatMap((agent) => installLines(agent, { ...options, isDryRun })),
      ...(meanings.length > 0 ? ["", ...new Set(meanings)] : []),
      ...stepLines(screen, result),
    ],
    errors,
    exit: errors.length > 0 || isDead ? EXIT.failed : EXIT.done,
  };
}

function uninstallLines(
  agent: GuardChange,
  { screen, verbose, isDryRun }: ViewOptions & { isDryRun: boolean },
): string[] {
  const { changed, changes, files, error } = agent;
  if (error) return [heading(agent, paint(screen, "error", "failed"))];
  const left = files.filter((path) => !isDryRun || !changes.some(({ file }) => file === path));
  if (!changed && left.length === 0) return [];
  return [
    heading(
      agent,
      changed ? `${isDryRun ? "would be removed" : "removed"} from ${changedFiles(agent)}` : "nothing to remove",
    ),
    ...(isDryRun || verbose ? changeLines(agent) : []),
    ...left.flatMap((path) =>
      noteLines(screen, `${path} still starts the guard, in a way that secops did not set up`, "Edit it by hand"),
    ),
  ];
}

export function guardUninstallResult(result: GuardChanges, options: ViewOptions): Result {
  const lines = result.agents.flatMap((agent) => uninstallLines(agent, { ...options, isDryRun: result.dry_run }));
  return {
    value: result,
    view: () => [...(lines.length > 0 ? lines : ["The guard is not installed."]), ...stepLines(options.screen, result)],
    errors: errorsOf(result),
  };
}

export function managedGuardResult(managed: ManagedGuard): Result {
  const { agents, private_program } = managed;
  const without = agents.filter(({ path }) => !path).map(({ runtime }) => RUNTIME_NAMES[runtime]);
  return {
    value: managed,
    view: () =>
      agents.flatMap(({ runtime, mode, path, settings }) =>
        path
          ? [
              `${RUNTIME_NAMES[runtime]}, in ${mode} mode: add this to ${path}`,
              ...JSON.stringify(settings, null, 2).split("\n"),
              "",
            ]
          : [],
      ),
    hint: () =>
      without.length > 0 &&
      `There are no managed hooks in ${without.join(", ")}. Each user runs guard install for those.`,
    warnings: private_program
      ? [
          `These settings name ${private_program}, which is in your home. Print them with a secops that was installed with --system`,
        ]
      : [],
  };
}
