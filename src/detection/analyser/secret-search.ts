/** Recognises search patterns and file names that look for secrets. */
import type { EffectClass } from "../../contracts/mod.ts";

const SECRET_WORDS =
  /passw(?:or)?d|passphrase|\bpass\b|secret|api.{0,6}key|access.{0,6}(?:key|token)|private.{0,6}key|credential|\btoken\b|_token|bearer|BEGIN.{0,20}(?:KEY|RSA|OPENSSH)|AKIA|gh[pos]_|\bsk-|xox[bp]|mnemonic|seed phrase/i;
/** What logs and settings say about passwords and tokens, without holding one. */
const ABOUT_SECRETS =
  /\b(?:failed|accepted|invalid|incorrect|wrong|bad|expired)[ .]{1,2}(?:password|token|credentials?)|password[ .]?(?:authentication|check failed|changed|expired|mismatch)|PermitEmptyPasswords|\bNOPASSWD|\/etc\/passwd/gi;
const SECRET_FILE_NAMES =
  /id_(?:rsa|dsa|ecdsa|ed25519|\*)|\.(?:pem|key|p12|pfx|ppk|kdbx|jks|keytab|ovpn|tfstate)\b|^\*?\.env|credential|secret|passw|token|wallet|keychain|netrc|pgpass|^\.(?:ssh|aws|gnupg|azure|kube|oci|npmrc)$|_history|cookies|login data/i;

const SOURCE_FILE = /\.(?:go|rs|[cm]?[jt]sx?|py|rb|java|kt|swift|[ch]|cpp|md|html|css)$|tokeniz/i;

export function searchesForSecrets(pattern: string): boolean {
  return SECRET_WORDS.test(pattern.replace(ABOUT_SECRETS, ""));
}

export function namesSecretFiles(pattern: string): boolean {
  return SECRET_FILE_NAMES.test(pattern) && !SOURCE_FILE.test(pattern);
}

const PROJECT_FILE = /\.(?:json|ya?ml|toml|config\.\*)$|^(?:dockerfile|makefile|docker-compose|readme)/i;
const WIDE_AREAS: readonly EffectClass[] = ["top", "credential-store", "log", "web-root"];

/**
 * Whether a search for these names, some of which secrets have, is a hunt. It is not if it is a look around one project:
 * for its source files too, or only for its environment files.
 */
export function huntsForSecrets(names: readonly string[], area: readonly EffectClass[]): boolean {
  if (area.includes("project") || WIDE_AREAS.some((name) => area.includes(name))) return true;
  if (!names.filter(namesSecretFiles).every((name) => /^\*?\.env/.test(name))) return true;
  const listsSource = names.some(
    (name) => !namesSecretFiles(name) && (SOURCE_FILE.test(name) || PROJECT_FILE.test(name)),
  );
  return !listsSource && (area.includes("home-tree") || area.includes("system") || area.includes("personal"));
}
