import { OWNER_NAMESPACE } from "../contracts/mod.ts";

export function ownerId(type: "owner" | "team", name: string): string {
  return `${type}:${OWNER_NAMESPACE}:${name.toLowerCase()}`;
}
