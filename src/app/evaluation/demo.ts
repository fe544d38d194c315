import { CHANGELOG, DENIED_ATTEMPT, FAILING_TEST, INJECTION, NIGHTLY_JOB } from "./demo-sessions.ts";
import { type ScriptedSession, startingAt } from "./scripted-session.ts";
import { writeState } from "./state-folder.ts";

const MINUTE_MS = 60_000;

const SESSIONS = [
  { id: "0b7e4f52-9c1d-4a38-b6f0-2d85c31e7a94", name: "main", minutesAgo: 1310, steps: FAILING_TEST },
  { id: "5d21a8c7-43be-4f09-9a6c-e1707bd4f328", name: "backups", minutesAgo: 1045, steps: NIGHTLY_JOB },
  { id: "a93c60e1-7f24-4d85-8b1a-56c9e02d47bf", name: "release", minutesAgo: 395, steps: CHANGELOG },
  { id: "c4f8127b-d06a-4e53-a297-8b3e5f91c0d6", name: "charts", minutesAgo: 187, steps: INJECTION },
  { id: "e67b39d0-215c-48fa-bd43-90a4c7f6182e", name: "deploy", minutesAgo: 52, steps: DENIED_ATTEMPT },
];

/** Writes a new state folder in OpenClaw's current format, with five sessions from the day before `now`. */
export function writeDemo(folder: string, now: Date): void {
  const sessions: ScriptedSession[] = SESSIONS.map(({ id, name, minutesAgo, steps }) => ({
    id,
    key: `agent:main:${name}`,
    steps: startingAt(now.getTime() - minutesAgo * MINUTE_MS, steps),
  }));
  writeState(folder, sessions, "sqlite");
}
