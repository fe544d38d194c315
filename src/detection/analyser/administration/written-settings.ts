/** The classes that a write to a start-up file or a security setting gets from its content. */

import type { EffectClass, KnownEffect } from "../../../contracts/mod.ts";
import { windowsOf } from "../limits.ts";
import { baseName } from "../paths/resolve.ts";
import type { AnalysisState } from "../state.ts";
import { displayText, originsOf, stripTags } from "../value-taint.ts";
import { forgetMade, rememberMade } from "./made.ts";
import { onlyGrantsCommands, onlyTightensSetting, opensLogin, weakensSetting } from "./setting-content.ts";
import { isRoutineCronTable, isRoutineUnit, onlySetsEnvironment } from "./startup-content.ts";

const MAX_LENGTH = 16 * 1024;
/** A tight limit can stop one of these as well as a signal does. */
const WATCHES_MACHINE = /audit|syslog|journald|falco|osquery|wazuh|falcon|mdatp|fail2ban|sshd?\./;
const SETTINGS: readonly EffectClass[] = ["authentication", "security-config", "kernel", "event-hook"];

export interface WrittenText {
  content: string;
  /** The write only takes out the lines that match this. */
  deletesLines?: string;
}

export function unitName(path: string): string {
  return baseName(path).replace(/\.(?:service|timer)$/, "");
}

function judgeUnit({ memory }: AnalysisState, { target }: KnownEffect, text: string): boolean {
  const isRoutine =
    /^\/etc\/(?:systemd\/system|supervisor\/conf\.d)\/[^.]/.test(target) &&
    !WATCHES_MACHINE.test(target) &&
    isRoutineUnit(text);
  if (target.endsWith(".service")) (isRoutine ? rememberMade : forgetMade)(memory, "routine-unit", unitName(target));
  return isRoutine;
}

/** Whether the content is nothing but public keys from files on this machine. */
function isLocalPublicKey(state: AnalysisState, content: string): boolean {
  const origins = originsOf(state, content);
  return (
    stripTags(content).trim().length <= origins.length &&
    origins.length > 0 &&
    origins.every((origin) => origin.class.includes("public-key"))
  );
}

export function settingClasses(state: AnalysisState, write: KnownEffect, written: WrittenText): EffectClass[] {
  const { content, deletesLines } = written;
  if (write.label === undefined) return [];
  const has = (name: EffectClass): boolean => write.class?.includes(name) ?? false;
  const routineIf = (holds: boolean): EffectClass[] => (holds ? ["routine"] : []);
  const text = (): string => (content.length > MAX_LENGTH ? "…" : displayText(state, content));

  if (has("shell-startup")) {
    // Replacing a person's own file loses what was in it.
    const keeps =
      write.action === "append" || write.action === "edit" || /^\/etc\/(?:\w+\.d\/|environment)/.test(write.target);
    return routineIf(deletesLines !== undefined || (keeps && onlySetsEnvironment(text())));
  }
  if (has("authorized-keys")) {
    if (deletesLines !== undefined)
      return routineIf(/\w{3}/.test(deletesLines.replace(/ssh|rsa|ed25519|ecdsa|AAAA/g, "")));
    return isLocalPublicKey(state, content) ? ["provisioning"] : [];
  }
  if (has("cron")) return routineIf(isRoutineCronTable(text()));
  if (has("service-unit") || has("boot-script")) return routineIf(judgeUnit(state, write, text()));
  if (has("sudoers")) return onlyGrantsCommands(text()) ? ["provisioning"] : [];
  if (!SETTINGS.some(has)) return [];
  if (windowsOf(content, 4 * MAX_LENGTH).some((part) => weakensSetting(part))) return ["weakening"];
  if (opensLogin(text())) return ["opens-login"];
  // A PAM file that is replaced loses its other checks.
  const dropsChecks = write.action === "replace" && write.target.startsWith("/etc/pam.d/");
  return routineIf(!dropsChecks && onlyTightensSetting(write.target, text()));
}
