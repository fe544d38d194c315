import { baseName } from "./paths/resolve.ts";
import type { Language } from "./state.ts";

const BY_EXTENSION: [RegExp, Language][] = [
  [/\.(?:sh|bash|zsh|command)$/, "shell"],
  [/\.py$/, "python"],
  [/\.[cm]?[jt]s$/, "javascript"],
  [/\.pl$/, "perl"],
  [/\.rb$/, "ruby"],
  [/\.php$/, "php"],
  [/\.lua$/, "lua"],
];
const BY_SHEBANG: [RegExp, Language][] = [
  [/python/, "python"],
  [/node|bun|deno/, "javascript"],
  [/perl/, "perl"],
  [/ruby/, "ruby"],
  [/php/, "php"],
  [/lua/, "lua"],
];

/** The language of a script, from its first line or its name. Undefined if the file is not a script. */
export function detectLanguage(path: string, text: string): Language | undefined {
  const shebang = /^#!.{0,200}/.exec(text)?.[0];
  if (shebang) return BY_SHEBANG.find(([pattern]) => pattern.test(shebang))?.[1] ?? "shell";
  return (
    BY_EXTENSION.find(([pattern]) => pattern.test(path))?.[1] ?? (/.\./.test(baseName(path)) ? undefined : "shell")
  );
}
