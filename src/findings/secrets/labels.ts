/** How a secret is worded for people. The dashboard uses it too, so it imports only types. */
import type { SecretSource } from "../../contracts/mod.ts";

export const SOURCE_LABELS: Record<SecretSource, string> = {
  prompt: "a prompt",
  attachment: "an attachment",
  result: "a tool's result",
  arguments: "a call's arguments",
};

/** The providers that saw it, as a sentence names them. */
export function nameProviders(providers: string[]): string[] {
  return providers.flatMap((name) => (name === "none" ? [] : name === "unknown" ? "an unknown provider" : name));
}
