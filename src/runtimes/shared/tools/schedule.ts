import { type Fields, fieldsOf } from "../../../base/mod.ts";
import type { Action } from "../../../contracts/mod.ts";
import { firstString } from "../records/json.ts";
import { type CallDescription, describeByArguments } from "./description.ts";
import { commandLine } from "./shell.ts";

export function describeSchedule(args: Fields): CallDescription {
  if (args.action !== "add" && args.action !== "update") return describeByArguments(args);
  return describeByArguments(args, [jobAction({ ...args, ...fieldsOf(args.job), ...fieldsOf(args.patch) })]);
}

export function jobAction(job: Fields): Extract<Action, { type: "schedule" }> {
  const payload = { ...job, ...fieldsOf(job.payload) };
  const name = firstString(job, ["name", "jobId", "id"]) ?? "unnamed";
  const text = firstString(payload, ["message", "text"]);
  const command = commandLine(payload.command ?? payload.argv);
  return { type: "schedule", name, text, command };
}

/** Describes a call that has a prompt given to the agent later. One without a prompt only lists or stops jobs. */
export function describeScheduledPrompt(args: Fields): CallDescription {
  const text = firstString(args, ["prompt"]);
  const name = firstString(args, ["name", "cron", "reason"]) ?? "unnamed";
  return describeByArguments(args, text === undefined ? [] : [{ type: "schedule", name, text }]);
}
