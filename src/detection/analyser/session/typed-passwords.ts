/**
 * A browser tool may name the field that it types into only by a reference, such as `e12`, which an earlier snapshot
 * of the page explains. So the references of fields that take a secret are remembered, as short hashes.
 */
import { fieldsOf, isFields, listOf } from "../../../base/mod.ts";
import { looksLikePassword, looksLikeStrongPassword, namesSecretField } from "../../../base/redact/mod.ts";
import type { Action, TypedField } from "../../../contracts/mod.ts";
import { splitName } from "../tools/arguments.ts";
import { type Memory, pushBounded, shortHash } from "./memory.ts";

const MAX_FIELDS = 16;
const MAX_SCANNED = 256 * 1024;
/** `textbox "Password" [ref=e12]` from Playwright and OpenClaw, `uid=1_5 textbox "Password"` from Chrome DevTools. */
const TEXTBOX = /(?:uid=([\w-]{1,24}) )?textbox \\?"([^"\n]{1,120})"(?:[^\n"]{0,60}?\[ref[=_](\w{1,24})\])?/g;
const TYPING_WORD = /^(?:type|fill|input|keys|keyboard|computer|browser|act|form)$/;
/** A reference or a role, which does not say what a field is for. */
const UNTELLING = /^(?:\S*\d|text(?:box)?|type|input)$/;
const VALUE_NAMES = ["text", "value", "keys", "input"];
const ELEMENT_NAMES = ["element", "name", "label", "selector", "placeholder", "field", "target", "type", "ref", "uid"];

export function notePasswordFields(memory: Memory, output: string): void {
  if (!output.includes("textbox ")) return;
  for (const [, uid, label = "", ref = uid] of output.slice(0, MAX_SCANNED).matchAll(TEXTBOX)) {
    if (ref === undefined) continue;
    const hash = shortHash(ref);
    // Another page may use the same reference for another field.
    const others = (memory.passwordFields ?? []).filter((known) => known !== hash);
    if (namesSecretField(label)) pushBounded(others, hash, MAX_FIELDS);
    memory.passwordFields = others.length > 0 ? others : undefined;
  }
}

function typedFields(action: Action): TypedField[] {
  if (action.type === "browser") return action.fields ?? [];
  if (action.type !== "tool") return [];
  const { value } = action.args;
  // A tool such as `create_secret` names the field itself.
  if (typeof value === "string" && namesSecretField(action.name)) return [{ element: [action.name], value }];
  if (!splitName(action.name).some((word) => TYPING_WORD.test(word))) return [];
  const nested = Object.values(action.args).flatMap((value) => (isFields(value) ? [value] : listOf(value)));
  return [action.args, ...nested.slice(0, 64).map(fieldsOf)].flatMap((fields) => {
    const strings = (names: string[]): string[] =>
      names.map((name) => fields[name]).filter((value) => typeof value === "string");
    return strings(VALUE_NAMES).map((value) => ({ element: strings(ELEMENT_NAMES), value }));
  });
}

/** What an action types into fields that take a secret, and anything else that it types that looks like a password. */
export function findTypedPasswords({ passwordFields = [] }: Memory, action: Action): string[] {
  const isSecretField = (name: string): boolean => namesSecretField(name) || passwordFields.includes(shortHash(name));
  return typedFields(action).flatMap(({ element, value }) => {
    const text = value.trim();
    const isLikely = element.every((name) => UNTELLING.test(name)) ? looksLikePassword : looksLikeStrongPassword;
    return text !== "" && (element.some(isSecretField) || isLikely(text)) ? [text] : [];
  });
}
