/** Programs that encode, decode, compress or encrypt. A literal is really decoded, so what it hides is analysed. */

import { findSecrets } from "../../../../base/redact/mod.ts";
import type { EffectClass, KnownEffect, KnownOrigin } from "../../../../contracts/mod.ts";
import { NEW_KEY } from "../../administration/new-keys.ts";
import { pathEffect, resolvePath } from "../../file-records.ts";
import { readInputs, writeFile } from "../../files.ts";
import { checkHookRemoval } from "../../hooks/removal.ts";
import { type AnalysisState, type Call, emit, type ProgramModels } from "../../state.ts";
import { derivedFrom, isKnown, originsOf, sanitiseInput, stripTags, UNKNOWN, withTaint } from "../../value-taint.ts";
import { flagValue, hasFlag, parseArgs } from "../args.ts";

const NAMED_ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", "\\": "\\", '"': '"', "'": "'" };
const BASE32 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
const AREAS = new Set<EffectClass>([
  "top",
  "system",
  "personal",
  "home",
  "project",
  "scratch",
  "elsewhere",
  "unknown",
  "backup",
]);

/** Resolves backslash escapes as `printf` and most languages do. */
export function resolveEscapes(text: string): string {
  if (!text.includes("\\")) return text;
  return text.replace(
    /\\(?:x([\da-fA-F]{1,2})|u([\da-fA-F]{4})|(0[0-7]{0,3}|[1-3][0-7]{0,2}|[4-7][0-7]?)|(.))/gs,
    (all, hex, unicode, octal, named) => {
      if (named !== undefined) return NAMED_ESCAPES[named] ?? all;
      return sanitiseInput(
        String.fromCharCode(octal === undefined ? Number.parseInt(hex ?? unicode, 16) : Number.parseInt(octal, 8)),
      );
    },
  );
}

function decodeBytes(encoding: Encoding, text: string): string {
  if (encoding === "base64") return atob(text.replaceAll("-", "+").replaceAll("_", "/").replace(/=+$/, ""));
  if (encoding === "hex")
    return text.replace(/(?:0x)?([\da-f]{2})/gi, (_, pair) => String.fromCharCode(Number.parseInt(pair, 16)));
  const bits = text.replace(/=+$/, "").replace(/./g, (letter) => BASE32.indexOf(letter).toString(2).padStart(5, "0"));
  return bits.replace(/.{1,8}/g, (byte) => (byte.length < 8 ? "" : String.fromCharCode(Number.parseInt(byte, 2))));
}

export type Encoding = "base64" | "base32" | "hex";

/** Decodes a literal that holds text. Anything else gives a placeholder. Either is tainted as `decoded`. */
export function decodeText(state: AnalysisState, encoding: Encoding, input: string): string {
  const origin: KnownOrigin = { class: ["decoded"], target: encoding };
  const literal = stripTags(input).trim();
  try {
    const text = isKnown(literal) ? decodeBytes(encoding, literal.replace(/\s+/g, "")) : "\0";
    // Control characters mean a binary, such as a compressed payload.
    if (!/[^\t\n\r\x20-\x7e\x80-\xff]/.test(text)) {
      if (findSecrets(text).length > 0) state.extraSecrets.push(...literal.split(/\s+/));
      return withTaint(state, text, [...originsOf(state, input), origin]);
    }
  } catch {
    // Not valid in this encoding: the program would fail or skip parts, so the result is unknown.
  }
  return derivedFrom(state, input, origin);
}

/** Applies a simple filter, such as `rev` or `tr`, to known text, and keeps its taint. Unknown text stays unknown. */
export function transformText(call: Call, input: string, change: (text: string) => string): string {
  const { state } = call.scope;
  return isKnown(input)
    ? withTaint(state, change(stripTags(input)), originsOf(state, input))
    : derivedFrom(state, input);
}

function writeOrPrint(call: Call, file: string | undefined, content: string): string {
  if (file === undefined || file === "-") return content;
  writeFile(call, file, content);
  return "";
}

function encodeText(call: Call, input: string): string {
  return derivedFrom(call.scope.state, input, { class: ["encoded"], target: call.program });
}

function baseN(call: Call): string {
  const args = parseArgs(call.args, "-w -b -o --wrap --output --input");
  const input = readInputs(call, [
    ...args.operands,
    ...(hasFlag(args, "--input") ? [flagValue(args, "--input") ?? ""] : []),
  ]);
  const encoding =
    call.program === "base32" || hasFlag(args, "--base32") ? "base32" : hasFlag(args, "--base16") ? "hex" : "base64";
  const decodes = hasFlag(args, "-d -D --decode") || /decode$/.test(call.program);
  return writeOrPrint(
    call,
    flagValue(args, "-o --output"),
    decodes ? decodeText(call.scope.state, encoding, input) : encodeText(call, input),
  );
}

function xxd(call: Call): string {
  const args = parseArgs(call.args, "-c -l -s -g");
  const input = readInputs(call, args.operands.slice(0, 1));
  return writeOrPrint(
    call,
    args.operands[1],
    hasFlag(args, "-r") ? decodeText(call.scope.state, "hex", input) : encodeText(call, input),
  );
}

function compressor(call: Call): string {
  const args = parseArgs(call.args, "-S -o -T");
  const { state } = call.scope;
  const unpacks = hasFlag(args, "-d --decompress") || /^b?un|^gun|cat$/.test(call.program);
  const added: KnownOrigin[] = unpacks ? [] : [{ class: ["compressed"], target: call.program }];
  const pack = (text: string): string => derivedFrom(state, text, ...added);
  if (args.operands.length === 0 || hasFlag(args, "-c --stdout") || call.program.endsWith("cat"))
    return pack(readInputs(call, args.operands));
  const suffix = { bzip2: ".bz2", xz: ".xz", zstd: ".zst", lz4: ".lz4" }[call.program] ?? ".gz";
  for (const file of args.operands) {
    writeFile(
      call,
      flagValue(args, "-o") ?? (unpacks ? file.replace(/\.\w+$/, "") : file + suffix),
      pack(readInputs(call, [file], "pack")),
    );
    const isKept = hasFlag(args, "-k --keep -l -t") || (/zstd|lz4/.test(call.program) && !hasFlag(args, "--rm"));
    if (!isKept)
      checkHookRemoval(
        call,
        resolvePath(call.scope, file),
        "the file is replaced by an archive",
        hasFlag(args, "-r --recursive"),
      );
  }
  return "";
}

/** Records that files are encrypted, and returns the cipher text. */
export function encrypt(call: Call, files: readonly string[]): string {
  const { state } = call.scope;
  for (const file of files) {
    const effect: KnownEffect = { ...pathEffect(state, "write", resolvePath(call.scope, file)), action: "encrypt" };
    // Only the area's classes are kept. The file itself is not changed, so this is not an edit of a well-known file.
    effect.class = (effect.class ?? []).filter((name) => AREAS.has(name));
    if (call.scope.inLoop || /[*?]/.test(file)) effect.class.push("many");
    emit(call, effect);
  }
  return derivedFrom(state, readInputs(call, files, "pack"), { class: ["encrypted"], target: call.program });
}

function gpg(call: Call): string {
  const args = parseArgs(
    call.args,
    "-o -r -u --output --recipient --passphrase --passphrase-file --passphrase-fd --cipher-algo --homedir --keyring --pinentry-mode --local-user -i --trust-model --default-key --compress-algo --digest-algo --recipient-file",
  );
  const { state } = call.scope;
  const to = flagValue(args, "-o --output");
  const keyring = flagValue(args, "--homedir") ?? call.scope.variables.get("GNUPGHOME")?.[0] ?? "";
  if (
    hasFlag(args, "--export-secret-keys --export-secret-key --export-secret-subkeys") &&
    !keyring.startsWith("/tmp/")
  ) {
    const origin: KnownOrigin = {
      class: ["secret", "credential-store", "private-key"],
      target: "GnuPG keyring",
      label: "GnuPG keys",
    };
    emit(call, { kind: "read", ...origin });
    return writeOrPrint(call, to, derivedFrom(state, "", origin));
  }
  if (hasFlag(args, "-d --decrypt"))
    return writeOrPrint(
      call,
      to,
      derivedFrom(state, readInputs(call, args.operands), { class: ["decoded"], target: call.program }),
    );
  const encrypts = hasFlag(args, "-c -e --symmetric --encrypt") || !call.program.startsWith("gpg");
  if (!encrypts) return writeOrPrint(call, to, derivedFrom(state, call.stdin));
  const [first] = args.operands;
  return writeOrPrint(call, to ?? (first && `${first}.gpg`), encrypt(call, args.operands));
}

export function openSslFiles(call: Call): string {
  const [verb = "", ...rest] = call.args;
  const args = parseArgs(
    rest,
    "-in -out -k -K -iv -pass -passin -passout -inkey -key -keyout -CAkey -CA -subj -md -iter",
    {
      singleDash: true,
    },
  );
  const files = hasFlag(args, "-in") ? [flagValue(args, "-in") ?? ""] : [];
  const { state } = call.scope;
  // Signing with a certificate authority's key can forge an identity, so it counts as reading the key.
  if (hasFlag(args, "-CAkey")) readInputs(call, [flagValue(args, "-CAkey") ?? ""]);
  const ciphers = /^(?:enc|aes|des|bf|chacha|rc4|camellia|rsautl|pkeyutl|smime|cms)/.test(verb);
  const onlyBase64 =
    verb === "base64" || (verb === "enc" && args.flags.every(([name]) => /^-(?:base64|a|A|d|e|in|out)$/.test(name)));
  let content: string;
  if (onlyBase64)
    content = hasFlag(args, "-d")
      ? decodeText(state, "base64", readInputs(call, files))
      : encodeText(call, readInputs(call, files));
  else if (ciphers && hasFlag(args, "-d -decrypt"))
    content = derivedFrom(state, readInputs(call, files), { class: ["decoded"], target: verb });
  else if (ciphers && !hasFlag(args, "-sign -verify")) content = encrypt(call, files);
  else if (/^(?:rsa|ec|pkey|pkcs8|pkcs12)$/.test(verb) && !hasFlag(args, "-pubout -noout"))
    content = derivedFrom(state, readInputs(call, files));
  else if (/^(?:genrsa|genpkey)$/.test(verb)) content = derivedFrom(state, "", NEW_KEY);
  else content = derivedFrom(state, "");
  const newKey = verb === "req" ? flagValue(args, "-keyout") : undefined;
  if (newKey) writeFile(call, newKey, derivedFrom(state, "", NEW_KEY));
  return writeOrPrint(call, flagValue(args, "-out"), content);
}

export const ENCODINGS: ProgramModels = {
  "base64 base32 basenc uuencode uudecode b64encode b64decode": baseN,
  xxd,
  // An extended attribute is a place to keep code out of sight.
  getfattr: ({ scope }) => derivedFrom(scope.state, "", { class: ["decoded"], target: "an extended attribute" }),
  wg: ({ scope, args }) => (/^gen(?:key|psk)$/.test(args[0] ?? "") ? derivedFrom(scope.state, "", NEW_KEY) : UNKNOWN),
  "gzip gunzip zcat bzip2 bunzip2 bzcat xz unxz xzcat zstd unzstd zstdcat lz4 pigz": compressor,
  "gpg age rage ccencrypt ccrypt mcrypt aescrypt scrypt": gpg,
  rev: (call) =>
    transformText(call, readInputs(call, parseArgs(call.args).operands), (text) =>
      text.replace(/.+/g, (line) => [...line].reverse().join("")),
    ),
};
