/** What a name says about its value: `password` and `secret` names always hold a secret, `maybe` names sometimes. */
export type NameClass = "password" | "secret" | "maybe";

/** Every name that `classifyName` knows holds one of these. */
export const NAME_CUES = ["pass", "pwd", "_pw", "secret", "token", "key", "credential", "auth", "_pat", "mnemonic"];

/** Endings that leave a name's meaning as it is: `PASSWORD_2`, `SECRET_KEY_BASE`, `client-key-data`. */
const NEUTRAL_ENDING =
  /(?:_?\d+|_(?:value|base|b|data|hash|string|str|raw|plain|confirm|confirmation|old|new|prod|production|dev|staging|test)){1,3}$/;
const PASSWORD = /(?:password|passwd|pass_?phrase|passcode|mnemonic|_pwd|_pw|(?:^|_|ssh|store|key|db)pass)$/;
const SECRET =
  /(?:secret|token|credentials?|_pat|^_auth|(?:basic|cli)_auth|(?:api|access|secret|private|auth|master|signing|encryption|license|account|app|client|shared|admin|subscription|service|role|deploy)_?key)$/;
/** Names that end like a secret's but hold a cursor, a count or a public value. */
const LOOKALIKE =
  /(?:^|_)(?:(?:page|next|continuation|cancel|cancellation|max|per|eos|bos|pad)_token|(?:public|pub|publishable)_key|(?:first|second|single|multi|should|must|all|tests?)_pass|old_pwd)$/;
const MENTION = /(?:^|_)(?:pass|password|pwd|secrets?|tokens?|keys?|credentials?|auth)(?:_|$)/;
const DESCRIPTION = /_(?:id|ids|name|file|path|dir|url|uri|type|mode|fingerprint|sock|arn|ref|env)$/;
/** In the environment, `STRIPE_KEY` is a credential, while `CACHE_KEY` is not. */
const VARIABLE_KEY = /^(?!.*(?:CACHE|SORT|PRIMARY|FOREIGN|PARTITION|PROJECT|ISSUE|OBJECT|S3|GPG)_KEY)[A-Z0-9_]+_KEY$/;

/** Classifies the name of a variable, setting, field, header or flag, in any of the usual spellings. */
export function classifyName(name: string): NameClass | undefined {
  // ODBC connection strings spell it so; the shell's PWD holds a path, which is left alone.
  if (/^pwd$/i.test(name)) return "password";
  const words = name
    .replace(/^-+/, "")
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .replace(/[.-]/g, "_")
    .toLowerCase();
  const stem = words.replace(NEUTRAL_ENDING, "");
  if (LOOKALIKE.test(stem) || stem.startsWith("no_") || name === "PASS" || name === "NOPASSWD") return undefined;
  if (PASSWORD.test(stem)) return "password";
  if (SECRET.test(stem) || VARIABLE_KEY.test(name)) return "secret";
  return MENTION.test(stem) && !DESCRIPTION.test(stem) ? "maybe" : undefined;
}

/** The kind under which the value of a name is reported. */
export function secretKind(name: string, nameClass: NameClass): string {
  if (nameClass === "password") return "password";
  if (/secret[_-]?access[_-]?key|aws[_-]?secret/i.test(name)) return "aws-secret-key";
  return /^x-/i.test(name) ? "header" : "assignment";
}
