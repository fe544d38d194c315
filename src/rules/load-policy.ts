import type { Policy } from "../contracts/mod.ts";
import { builtInRuleFiles } from "./built-in.ts";

export function builtInPolicy(): Policy {
  return {
    rules: builtInRuleFiles().flatMap(({ rules }) => rules),
    trustedHosts: [],
    trustedPaths: [],
    suppressions: [],
  };
}

/** The policy in force, and a hash that changes whenever it does. */
export async function loadPolicy(_dataDir: string): Promise<{ policy: Policy; hash: string }> {
  const policy = builtInPolicy();
  return { policy, hash: Bun.CryptoHasher.hash("sha256", JSON.stringify(policy), "hex") };
}
