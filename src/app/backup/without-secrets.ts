/** The settings files as a backup holds them. A secret leaves a comment, so that whoever restores it sees what to set. */
import { join } from "node:path";
import { holdsSecret, readEnvFile, readOptionalText } from "../../base/settings/mod.ts";
import { CONFIG_FILE } from "./contents.ts";

/** A string setting of `config.toml` that can be a secret, even if it is commented out. */
const TOML_SETTING =
  /^[ \t#]*["']?(\w*(?:url|token|secret|password))["']?[ \t]*=[ \t]*("""[\s\S]*?"""|'''[\s\S]*?'''|".*?"|'.*?').*/gm;
const LEFT_OUT = /^# (\w+) was left out of the backup/gm;

function leftOut(name: string): string {
  return `# ${name} was left out of the backup`;
}

export function envFileWithoutSecrets(path: string): string {
  const lines = [...readEnvFile(path)].map(([name, value]) => {
    if (!name.startsWith("SECOPS_") || holdsSecret(name, value)) return `${leftOut(name)}\n`;
    const quote = value.includes('"') ? "'" : '"';
    return `${name}=${quote}${value}${quote}\n`;
  });
  return lines.join("");
}

/** Undefined if `config.toml` holds no secret. */
export function configWithoutSecrets(path: string): string | undefined {
  const text = readOptionalText(path);
  const safe = text.replace(TOML_SETTING, (line, key: string, quoted: string) => {
    if (!holdsSecret(`SECOPS_${key.toUpperCase()}`, quoted.replace(/^["'\s]+|["'\s]+$/g, ""))) return line;
    return line.trimStart().startsWith("#") ? "" : leftOut(key);
  });
  return safe === text ? undefined : safe;
}

/** The settings that a restored `config.toml` lacks. */
export function listLeftOut(dataDir: string): string[] {
  return Array.from(readOptionalText(join(dataDir, CONFIG_FILE)).matchAll(LEFT_OUT), ([, key = ""]) => key);
}
