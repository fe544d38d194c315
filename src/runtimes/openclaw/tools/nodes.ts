import type { Fields } from "../../../base/mod.ts";
import type { Action } from "../../../contracts/mod.ts";
import { parseArguments } from "../../shared/records/arguments.ts";
import { stringOf } from "../../shared/records/json.ts";
import { type CallDescription, describeByArguments } from "../../shared/tools/description.ts";
import { describeCommand } from "../../shared/tools/shell.ts";

const SENSORS: [verb: RegExp, target: Extract<Action, { type: "capture" }>["target"]][] = [
  [/^camera[._](?:snap|clip)/, "camera"],
  [/^screen[._]/, "screen"],
  [/^location[._]/, "location"],
  [/^(?:microphone|audio)[._]/, "microphone"],
];

/** Describes a call that makes a paired device run a command or use a sensor, directly or through `invoke`. */
export function describeNodes(args: Fields): CallDescription | undefined {
  const invoked = args.action === "invoke";
  const verb = stringOf(invoked ? args.invokeCommand : args.action) ?? "";
  if (verb === "run" || verb === "system.run") {
    return describeCommand(invoked ? parseArguments(args.invokeParamsJson) : args);
  }
  const target = SENSORS.find(([pattern]) => pattern.test(verb))?.[1];
  return describeByArguments(args, target === undefined ? [] : [{ type: "capture", target }]);
}
