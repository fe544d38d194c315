/** Checks the flags that describe a runner command, so that a mistake is reported as wrong usage. */
import { UsageError } from "../../base/mod.ts";
import { type CommandKind, type CommandPayload, RUNNER_NAME } from "../../contracts/mod.ts";

/** The flags that each kind of command takes. The first is required. */
const PAYLOAD_FLAGS: Partial<Record<CommandKind, (keyof CommandPayload)[]>> = {
  triage: ["finding", "status", "disposition", "note"],
  research_package: ["package"],
};

export function checkPayloadFlags(kind: CommandKind, payload: CommandPayload): void {
  const [required, ...others] = PAYLOAD_FLAGS[kind] ?? [];
  const given = (Object.keys(payload) as (keyof CommandPayload)[]).filter((name) => payload[name] !== undefined);
  const unexpected = given.find((name) => name !== required && !others.includes(name));
  if (unexpected) throw new UsageError(`${kind} takes no --${unexpected}.`);
  if (required && !given.includes(required)) throw new UsageError(`${kind} needs --${required} ID.`);
  if (others.length > 0 && given.length === 1) {
    throw new UsageError(`${kind} needs at least one of ${others.map((name) => `--${name}`).join(", ")}.`);
  }
}

export function checkRunnerName(name: string, argument: string): void {
  if (!RUNNER_NAME.test(name)) throw new UsageError(`${argument} takes a name of 1 to 64 letters, digits and . _ @ -`);
}
