import type { Runtime } from "../runtime.ts";
import { CURSOR_PROFILE } from "./profile.ts";
import { CURSOR_TOOLS } from "./tools.ts";

export const cursor: Runtime = {
  name: "cursor",
  displayName: "Cursor",
  ownFolder: /\.cursor|(?:\.config|Library\/Application Support)\/Cursor/,
  tools: {},
  privateTools: CURSOR_TOOLS,
  profile: CURSOR_PROFILE,
  loadReader: () => import("./runtime-reader.ts"),
};
