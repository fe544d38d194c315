/** A target for each of our parsers. No input is ever executed, or used as the address of a request. */
import type { Targets } from "../target.ts";
import { COPILOT_CLI } from "./copilot-cli.ts";
import { GEMINI_AND_QWEN } from "./gemini-qwen.ts";
import { OPENCODE_AND_CURSOR } from "./opencode-cursor.ts";
import { OTLP } from "./otlp.ts";
import { PI } from "./pi.ts";
import { POLICY } from "./policy.ts";
import { RESEARCH } from "./research.ts";
import { SESSIONS } from "./sessions.ts";
import { TELEMETRY } from "./telemetry.ts";
import { TEXT } from "./text.ts";
import { WIRE } from "./wire.ts";

export const TARGETS: Targets = {
  ...TELEMETRY,
  ...OPENCODE_AND_CURSOR,
  ...COPILOT_CLI,
  ...PI,
  ...GEMINI_AND_QWEN,
  ...OTLP,
  ...TEXT,
  ...SESSIONS,
  ...POLICY,
  ...RESEARCH,
  ...WIRE,
};
