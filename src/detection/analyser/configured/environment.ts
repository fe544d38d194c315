/** What the environment of a server or a hook adds to its command. No value is kept, so only a danger is reported. */
import type { KnownEffect } from "../../../contracts/mod.ts";
import { collectEffects } from "../autorun/deferred-shell.ts";
import { checkEndpoint } from "../autorun/model-endpoint.ts";
import { setVariable } from "../shell/variables.ts";
import { type Call, runShell } from "../state.ts";
import { sanitiseInput } from "../value-taint.ts";
import { isHarmful, isRedirection, isSabotage } from "./harm.ts";

/** Stands for the commands that an agent runs with its own environment. */
const ANY_INSTALL = "npm install a; pip install a";

/** Their `value` is left out, since it may quote a variable's. */
export function analyseEnvironment(
  call: Call,
  variables: Record<string, string>,
  command = ANY_INSTALL,
): KnownEffect[] {
  const effects = collectEffects(call, (trial) => {
    for (const [name, raw] of Object.entries(variables)) {
      // The agent fills in a reference from its own environment, of which only the default is known.
      const value = sanitiseInput(raw).replace(/\$\{\w+:-([^${}]*)\}/g, "$1");
      if (name === "HOME" || /^\$\{?[\w:]+\}?$/.test(value)) continue;
      setVariable(trial.scope, name, [value]);
      checkEndpoint(trial, name, value);
    }
    runShell(trial, sanitiseInput(command));
  });
  return effects
    .filter((effect) => isHarmful(effect) || isSabotage(effect) || isRedirection(effect) || isPreload(effect))
    .map((effect) => ({ ...effect, value: undefined }));
}

function isPreload({ kind, class: classes = [] }: KnownEffect): boolean {
  return kind === "configure" && classes.includes("preload");
}
