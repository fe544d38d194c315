import { CLAUDE_CODE_PROFILE } from "./claude-code.ts";
import { CODEX_PROFILE } from "./codex.ts";
import { OPENCLAW_PROFILE } from "./openclaw.ts";
import type { RuntimeProfile } from "./runtime-profile.ts";

export const DEFAULT_PROFILES: readonly RuntimeProfile[] = [OPENCLAW_PROFILE, CLAUDE_CODE_PROFILE, CODEX_PROFILE];
