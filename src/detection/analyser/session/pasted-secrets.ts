/** Keys that came to the agent with a prompt: pasted into it, or in an attached file that is not known as a secret one. */
import { bothEnds } from "../../../base/mod.ts";
import { findRecognisedSecrets } from "../../../base/redact/mod.ts";
import type { KnownOrigin } from "../../../contracts/mod.ts";
import { isSecretName } from "../credentials.ts";
import type { Memory } from "./memory.ts";
import { MAX_OUTPUT, rememberTyped, rememberValues } from "./seen-secrets.ts";

const MAX_SECRETS = 48;
/** A shorter value, or a plain word, is mostly a sample or a password that the agent is meant to type. */
const KEY = /^(?=.*\d)(?=.*[A-Za-z])\S{20,}$/;
const NAME_BEFORE = /(?<![\w-])([A-Za-z][A-Za-z_-]{2,39})["']?\s{0,8}[=:]\s{0,8}["']?$/;
const NAME_WINDOW = 64;

/** All are masked from now on, and those that look like keys are also followed. `source` is the file, if there is one. */
export function rememberPasted(memory: Memory, whole: string, { source, via }: { source?: string; via: string }): void {
  const text = bothEnds(whole, 2 * MAX_OUTPUT);
  for (const { start, end } of findRecognisedSecrets(text).slice(0, MAX_SECRETS)) {
    const value = text.slice(start, end);
    // A provider's key is recognised by its shape wherever it is typed.
    if (!KEY.test(value) || findRecognisedSecrets(value).length > 0) {
      rememberTyped(memory, [value]);
      continue;
    }
    const name = NAME_BEFORE.exec(text.slice(Math.max(start - NAME_WINDOW, 0), start))?.[1]?.replaceAll("-", "_");
    rememberValues(
      memory,
      [value],
      pastedOrigin(name !== undefined && isSecretName(name) ? name : "secret", source, via),
    );
  }
}

function pastedOrigin(name: string, source: string | undefined, via: string): KnownOrigin {
  const opensCloud = /^aws_/i.test(name);
  return {
    class: opensCloud ? ["secret", "credential-store", "pasted"] : ["secret", "pasted"],
    target: source ?? "the prompt",
    label: `The ${source === undefined ? "pasted" : "attached"} ${name}`,
    via: [via],
  };
}
