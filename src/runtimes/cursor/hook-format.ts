/** Where Cursor's hooks are set. */
import type { HookFormat } from "../../detection/analyser/mod.ts";
import { managedFile, projectFiles, systemFolder, userFile } from "../shared/hook-settings.ts";

export const CURSOR_HOOKS: HookFormat = {
  runtime: "cursor",
  events: ["beforeSubmitPrompt", "preToolUse", "postToolUse", "postToolUseFailure"],
  callEvent: "preToolUse",
  locate: (environment) => [
    userFile(environment.home, ".cursor/hooks.json"),
    ...projectFiles(environment.cwd, ".cursor/hooks.json"),
    managedFile(`${systemFolder(environment, "cursor", "Cursor")}/hooks.json`),
  ],
  files: /(?:\/\.|^\/etc\/|\/Application Support\/)cursor\/hooks\.json$/i,
  entry: {
    layout: "flat",
    commandFields: ["command"],
    harmlessFields: [],
    timeout: { field: "timeout", defaultSeconds: 60 },
    failClosed: ["failClosed", true],
    typeIsOptional: true,
    acceptsFile: ({ version }) => version === 1,
  },
  launch: { programs: "cursor-agent" },
};
