import type { Role } from "../../../../base/http/tokens.ts";
import { signal } from "./signal.ts";

/** Who is looking, and at what. */
export interface Session {
  /** A core has the whole history of one machine; the edge has a bounded projection of many. */
  server: "core" | "edge";
  workspace: string;
  actor?: string | undefined;
  roles: Role[];
  /** On the edge, what the user entered. A core has a cookie instead. */
  tokens: Partial<Record<Role, string>>;
}

export const session = signal<Session>({ server: "core", workspace: "default", roles: [], tokens: {} });

export function useIsEdge(): boolean {
  return session.use().server === "edge";
}

export function useHasRole(role: Role): boolean {
  return session.use().roles.includes(role);
}
