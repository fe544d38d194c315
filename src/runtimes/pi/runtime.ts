import type { Runtime } from "../runtime.ts";
import type { ToolModel } from "../shared/tools/description.ts";
import { describeEdit, describeListing, describeRead, describeSearch, describeWrite } from "../shared/tools/files.ts";
import { describeCommand, describePowerShell } from "../shared/tools/shell.ts";
import { PI_PROFILE } from "./profile.ts";

/** pi drops an `@` before a path, which models copy from the way that users mention files. */
function withPlainPath(model: ToolModel): ToolModel {
  return (args) => model(typeof args.path === "string" ? { ...args, path: args.path.replace(/^@/, "") } : args);
}

export const pi: Runtime = {
  name: "pi",
  displayName: "pi",
  ownFolder: /\.pi/,
  tools: {
    bash: describeCommand,
    powershell: describePowerShell,
    read: withPlainPath(describeRead),
    write: withPlainPath(describeWrite),
    edit: withPlainPath(describeEdit),
    grep: withPlainPath(describeSearch),
    ls: describeListing,
  },
  privateTools: {
    find: describeListing,
    codemode: ({ code }) => (typeof code === "string" ? { text: code, actions: [] } : undefined),
  },
  profile: PI_PROFILE,
  loadReader: () => import("./runtime-reader.ts"),
};
