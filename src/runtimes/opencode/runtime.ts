import type { Runtime } from "../runtime.ts";
import { OPENCODE_PROFILE } from "./profile.ts";
import { OPENCODE_TOOLS } from "./tools.ts";

export const openCode: Runtime = {
  name: "opencode",
  displayName: "OpenCode",
  ownFolder: /\.local[/\\]share[/\\]opencode/,
  tools: {},
  privateTools: OPENCODE_TOOLS,
  profile: OPENCODE_PROFILE,
  loadReader: () => import("./runtime-reader.ts"),
};
