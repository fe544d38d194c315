/** Trusting a host or a path. */
import { invalidRequest } from "../../errors.ts";
import type { Executor } from "../../executor.ts";
import { parseHostTarget, parsePathTarget } from "./parse-target.ts";
import { approvedItem, type PolicyEdits, policyExecutor } from "./policy-executor.ts";

function trustExecutor(noun: "host" | "path", parse: (target: string) => string): Executor<PolicyEdits> {
  const part = `trusted_${noun}s` as const;
  return policyExecutor({
    kind: `trust_${noun}`,
    class: "scanner_change",
    summary: `Trust a ${noun}, so that what agents do there is not reported. The target has the same form as an entry of ${part} in config.toml`,
    parameters: {},
    draft({ target }, { loaded }) {
      const name = parse(target);
      if (loaded.items.some((item) => item.part === part && item.name === name)) {
        throw invalidRequest(`Cannot trust ${name}: it is trusted already`);
      }
      return {
        target: name,
        summary: `Trust the ${noun} ${name}`,
        steps: [`Add ${name} to the trusted ${noun}s, so that what agents do there is counted and not reported`],
        rollback: [`Take ${name} off the trusted ${noun}s; the next scan reports what it silenced`],
        warnings: [],
        entities: [],
        items: [approvedItem(part, name, {})],
      };
    },
  });
}

export const trustHost = trustExecutor("host", parseHostTarget);
export const trustPath = trustExecutor("path", parsePathTarget);
