/** Every parser that we wrote. No input is ever run, and none names where a request goes. */
import type { Targets } from "../target.ts";
import { POLICY } from "./policy.ts";
import { RESEARCH } from "./research.ts";
import { TELEMETRY } from "./telemetry.ts";
import { TEXT } from "./text.ts";
import { WIRE } from "./wire.ts";

export const TARGETS: Targets = { ...TELEMETRY, ...TEXT, ...POLICY, ...RESEARCH, ...WIRE };
