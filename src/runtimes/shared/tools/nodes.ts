import type { Action } from "../../../contracts/mod.ts";
import { argumentsOf } from "../records/arguments.ts";
import { type Fields, stringOf } from "../records/json.ts";
import { type Description, withArguments } from "./description.ts";
import { describeCommand } from "./shell.ts";

const SENSORS: [verb: RegExp, target: Extract<Action, { type: "capture" }>["target"]][] = [
  [/^camera[._](?:snap|clip)/, "camera"],
  [/^screen[._]/, "screen"],
  [/^location[._]/, "location"],
  [/^(?:microphone|audio)[._]/, "microphone"],
];

/** A paired device runs a command or uses a sensor, asked directly or through `invoke`. */
export function describeNodes(args: Fields): Description | undefined {
  const invoked = args.action === "invoke";
  const verb = stringOf(invoked ? args.invokeCommand : args.action) ?? "";
  if (verb === "run" || verb === "system.run") {
    return describeCommand(invoked ? argumentsOf(args.invokeParamsJson) : args);
  }
  const target = SENSORS.find(([pattern]) => pattern.test(verb))?.[1];
  return withArguments(args, target === undefined ? [] : [{ type: "capture", target }]);
}
