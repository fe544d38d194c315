import type { Role } from "../../../../base/http/bearer-tokens.ts";
import { signal } from "./signal.ts";

/** The signed-in user, and the server that they are using. */
export interface Session {
  /** A core is the local server, with one machine's full history. The edge is hosted, with summaries of many. */
  server: "core" | "edge";
  workspace: string;
  actor?: string | undefined;
  roles: Role[];
  /** The tokens that the user entered on the edge. A core uses a cookie instead. */
  tokens: Partial<Record<Role, string>>;
}

export const session = signal<Session>({ server: "core", workspace: "default", roles: [], tokens: {} });

export function useIsEdge(): boolean {
  return session.use().server === "edge";
}

export function useHasRole(role: Role): boolean {
  return session.use().roles.includes(role);
}
