/** What an agent's sessions show of its permissions. The dashboard uses it too, so it imports only types. */
import type { Agent } from "../../contracts/mod.ts";

export function countSessionsOff({ session_modes }: Agent): number {
  return session_modes.reduce((total, { off, sessions }) => total + (off ? sessions : 0), 0);
}

/** Its sessions record no mode, so one may have been started with a flag that switches permissions off. */
export function mayHideFlags({ sessions, session_modes, permissions_off }: Agent): boolean {
  return sessions > 0 && session_modes.length === 0 && !permissions_off;
}
