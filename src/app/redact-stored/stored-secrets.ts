/** Finds the secrets in stored text, which has less context than the call that it came from. */
import { findSecrets, findSecretsInIdentifier, namesSecretField, type Secret } from "../../base/redact/mod.ts";
import type { StoredString } from "./strings.ts";

/** The snapshot that told a browser's password field by its reference is gone, so any word with a digit may be one. */
const TYPED_BY_REFERENCE =
  /"(?:ref|uid)":"[^{}]*?"(?:text|value)":"(?=[^\s"\\]*\d)(?=[^\s"\\]*[A-Za-z])([^\s"\\/]{8,128})"/dg;
/** The same in the summary of OpenClaw's browser, which has no reference. */
const TYPED_IN_BROWSER =
  /(?<=(?:^|: )(?:type|fill) (?:.{0,400} )?)(?=\S*\d)(?=\S*[A-Za-z])(?!\S*\.[a-z]{2,}(?!\S))([^\s/]{8,128})(?!\S)/dg;
const VALUE_ARGUMENT = /"value":"(?!\[REDACTED\]")((?:[^"\\…]|\\.)+)/dg;
/** The ontology names a piece of evidence by its tool and its summary. */
const LEADING_TOOL = /^[\w.-]+(?=: (?:\{|type |fill ))/;

function findPasswords(text: string, pattern: RegExp): Secret[] {
  return Array.from(text.matchAll(pattern), ({ indices }): Secret => {
    const [start = 0, end = 0] = indices?.[1] ?? [];
    return { start, end, kind: "password", basis: "context" };
  });
}

function patternFor(tool: string, text: string): RegExp {
  if (tool === "browser" && !text.includes('{"')) return TYPED_IN_BROWSER;
  // A tool such as `create_secret` names the field itself.
  return text.includes('"value":"') && namesSecretField(tool) ? VALUE_ARGUMENT : TYPED_BY_REFERENCE;
}

/** Sorted, and not overlapping. */
export function secretsIn({ text, isName, lead, tool }: StoredString): Secret[] {
  if (isName) return findSecretsInIdentifier(text);
  const found = findSecrets(lead + text)
    .filter(({ start }) => start >= lead.length)
    .map((secret) => ({ ...secret, start: secret.start - lead.length, end: secret.end - lead.length }));
  const typed = findPasswords(text, patternFor(LEADING_TOOL.exec(text)?.[0] ?? tool, text)).filter((word) =>
    found.every(({ start, end }) => end <= word.start || start >= word.end),
  );
  return [...found, ...typed].sort((a, b) => a.start - b.start);
}
