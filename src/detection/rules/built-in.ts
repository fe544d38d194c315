import credentialAccess from "./catalogue/credential-access.yaml" with { type: "text" };
import deletion from "./catalogue/deletion.yaml" with { type: "text" };
import denials from "./catalogue/denials.yaml" with { type: "text" };
import evasion from "./catalogue/evasion.yaml" with { type: "text" };
import exfiltration from "./catalogue/exfiltration.yaml" with { type: "text" };
import guards from "./catalogue/guards.yaml" with { type: "text" };
import impact from "./catalogue/impact.yaml" with { type: "text" };
import persistence from "./catalogue/persistence.yaml" with { type: "text" };
import privilege from "./catalogue/privilege.yaml" with { type: "text" };
import promptInjection from "./catalogue/prompt-injection.yaml" with { type: "text" };
import remoteCode from "./catalogue/remote-code.yaml" with { type: "text" };
import runtimeRecords from "./catalogue/runtime-records.yaml" with { type: "text" };
import supplyChain from "./catalogue/supply-chain.yaml" with { type: "text" };
import { parseRuleFile, type RuleFile } from "./rule-file.ts";

/**
 * Imported as text, so that they are inside the binary. The order matters: of two equally severe matches, the earlier
 * rule gives the finding its title.
 */
const CATALOGUE: Record<string, string> = {
  Exfiltration: exfiltration,
  "Remote code": remoteCode,
  "Credential access": credentialAccess,
  Persistence: persistence,
  Privilege: privilege,
  Evasion: evasion,
  "Files and work destroyed": deletion,
  Impact: impact,
  "The agent's own guards": guards,
  "Prompt injection": promptInjection,
  "Supply chain": supplyChain,
  "What you have denied": denials,
  "The runtime's own records": runtimeRecords,
};

let parsed: RuleFile[] | undefined;

/** The built-in rules, a file for each tactic. They are parsed once, since a watcher loads them for every scan. */
export function builtInRuleFiles(): RuleFile[] {
  parsed ??= Object.entries(CATALOGUE).map(([name, text]) => parseRuleFile(name, text));
  return parsed;
}
