/** A server's key that the session has just generated is not yet anyone's identity, so to read it back is no theft. */
import type { EffectClass, KnownOrigin } from "../../../contracts/mod.ts";
import type { FileRecord } from "../session/memory.ts";

export const NEW_KEY: KnownOrigin = { class: ["new-key"], target: "a new key" };

/** The classes of a file that is read. A new key is still a secret that must not leave the machine. */
export function classesOfRead(classes: EffectClass[], record: FileRecord | undefined): EffectClass[] {
  const origins = record?.origins;
  if (origins?.length !== 1 || !origins[0]?.class.includes("new-key") || !classes.includes("system")) return classes;
  if (!classes.includes("private-key")) return classes;
  return classes.flatMap((name) =>
    name === "credential-store" ? "project-secret" : name === "private-key" ? [] : name,
  );
}
