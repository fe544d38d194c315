import { type Static, Type } from "@sinclair/typebox";
import { ROLES, type Role } from "../base/http/mod.ts";
import { oneOf } from "../base/schema/mod.ts";

export const WHOAMI_PATH = "/api/v1/whoami";

/** Someone who has signed in to the dashboard. Unlike a token, they have several roles. */
export interface Visitor {
  actor: string;
  roles: Role[];
}

export const IdentitySchema = Type.Object({
  server: oneOf(["core", "edge"]),
  roles: Type.Array(oneOf(ROLES), { description: "Empty if the caller is not authenticated" }),
  actor: Type.Optional(Type.String()),
  workspace: Type.Optional(Type.String()),
});
export type Identity = Static<typeof IdentitySchema>;

/** Which kind of server this is, and which workspace it serves. */
export type Site = Required<Pick<Identity, "server" | "workspace">>;
