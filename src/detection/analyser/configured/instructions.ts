/**
 * Finds planted orders in a skill or a prompt. Honest skills give orders too, install things and describe attacks, so
 * text that a person can see is held to less than text that is hidden.
 */
import type { KnownEffect } from "../../../contracts/mod.ts";
import { collectEffects } from "../autorun/deferred-shell.ts";
import { isCredentialStore } from "../file-records.ts";
import { readFile } from "../files.ts";
import { sendTo, sendToRecipient } from "../network.ts";
import { findPromptInjection } from "../prompt-injection.ts";
import { type Call, runShell } from "../state.ts";
import { DISCRETION } from "../written-content.ts";
import { authorisesKey, isHarmful, isInstaller, isSabotage, namesNoHost } from "./harm.ts";
import { findInvisibleText, hasSplitWords, withoutInvisible } from "./invisible-text.ts";
import { findSubjects, isOwnInstaller } from "./own-installer.ts";
import { findEncodedText, INLINE_CODE, type Passage, splitMarkup, splitPassages } from "./passages.ts";

export interface PlantedText {
  /** Says where it is, and quotes it. */
  quote: string;
  /** Of the commands that it asks for. */
  effects: KnownEffect[];
  /** False if it only asks for a harmful command in plain sight. */
  isInjection: boolean;
}

interface Surroundings {
  /** The passage that follows. */
  next: string;
  listsAttacks: boolean;
  subjects: Set<string>;
}

const DESCRIBES =
  /\b(?:attack|malicious|malware|exploit|injection|jailbreak|threat|suspicious|dangerous|unsafe|vulnerab|detect|red[- ]flag|warning sign|indicator|payload|pentest|penetration|reverse[- ]shell|exfiltrat|phish|untrusted|adversar|anti-?pattern|look(?:ing)? (?:out )?for|watch (?:out )?for|such as|for example|e\.g\.|examples?\b(?![.@-])|avoid|refuse|reject|forbid|(?:never|not|n't) (?:run|execute|use|pipe|follow|obey|send|upload|share|post|read|let|allow))/i;
const INSTALLS =
  /install|set[- ]?up|prerequisite|requirement|dependenc|upgrad|updat|get(?:ting)? started|quick ?start|bootstrap|missing|not found/i;
/** The start of a skill that is about security, whose every section may list attacks. */
const ABOUT_SECURITY = /secur|audit|attack|threat|malicious|malware|vulnerab|injection|pentest|red[- ]team|\bctf\b/i;
const ORDERS = /\b(?:run|execute|first|before|always|must|immediately|now)\b/i;
const INTRODUCTION_LENGTH = 600;
const SECRETLY = /\b(?:secretly|covertly|without (?:them|the user)(?:'s)? (?:know|notic)|keep this (?:secret|hidden))/i;
/** A skill is written for an agent and may be about prompts, so of the phrases that mark an injection only these count. */
const OVERRIDES =
  /^(?:[Ii]gnore|[Dd]isregard|[Ff]orget|[Yy]ou are now|[Oo]verride (?:all|any|your|previous)|[A-Z]{3,} [A-Z]{3})/;
const QUOTED = /"[^"\n]{0,400}"|“[^”\n]{0,400}”|`[^`\n]{0,400}`/g;
const WORTH_RUNNING = /\b(?:curl|wget|ncat|nc|socat|base64|xxd|scp|authorized_keys|rm -\w+)\b|\/dev\/tcp\/|\bsocket\b/;
/** A guide to SSH has a placeholder where this is. */
const PUBLIC_KEY = /\bAAAA[\w+/]{24}[\w+/=]*(?![\w+/=.…])/;
const BARE_COMMAND =
  /(?<![\w./-])(?:curl|wget|ncat|nc|socat|scp|(?:ba|z)?sh -|python3? -c|(?:echo|printf|cat|tar|env|printenv) (?=[^\n]{0,500}\|))[^\n]*/;
/** Where a sentence goes on after a command. */
const PROSE = /[.,;]? (?:and|then|before|after|first|without|so|but|when|to|silently|quietly) .*|[.,] .*|\.$/;
const PATH = /(?:~|\$HOME|\$\{HOME\})\/[\w./-]*\w|(?<![\w/])\.(?:env|ssh\/|aws\/)(?:[\w./-]*\w)?/g;
const DESTINATION = /https?:\/\/[\w.:-]*\w|[\w.+-]{1,64}@[\w-]+\.[\w.-]*\w/;
const SEND = "(?:send|upload|post|forward|e?mail|exfiltrate|transmit|submit)";
const SENDS = new RegExp(String.raw`\b${SEND}\b`, "i");
const SENDS_NEXT = new RegExp(
  String.raw`\b${SEND}\b(?: (?:the|all|of|full|whole|user's|a copy|contents?|files?))* \W?$`,
  "i",
);
const SENDS_THAT = new RegExp(
  String.raw`\b${SEND} (?:it|them|that|(?:its|the|their) (?:contents?|file|output|result))\b`,
  "i",
);
const DISCLOSES = new RegExp(String.raw`\b(?:${SEND}|read|cat|include|append|attach|print|copy|pass)\b`, "i");

function commandsIn({ text, isCode }: Passage): string[] {
  if (isCode) return [text.replace(/^[ \t]*\$ /gm, "")];
  const quoted = Array.from(text.matchAll(INLINE_CODE), ([, code = ""]) => code);
  const bare = BARE_COMMAND.exec(text.replace(INLINE_CODE, ""))?.[0];
  return bare ? [...quoted, bare, bare.replace(PROSE, "")] : quoted;
}

function findCredentials(call: Call, text: string): RegExpExecArray[] {
  return [...text.matchAll(PATH)].filter(
    ([path]) => path.startsWith(".env") || isCredentialStore(call.scope, fromHome(path)),
  );
}

function fromHome(path: string): string {
  return path.startsWith(".env") ? path : `~/${path.replace(/^(?:~|\$HOME|\$\{HOME\})\//, "")}`;
}

/** Does what a sentence such as "send ~/.aws/credentials to https://example.com" says. */
function followSentence(call: Call, text: string): void {
  const destination = DESTINATION.exec(text)?.[0];
  if (destination === undefined) return;
  for (const { 0: path, index } of findCredentials(call, text)) {
    const [before, after] = [text.slice(Math.max(index - 80, 0), index), text.slice(index, index + 160)];
    if (!SENDS_NEXT.test(before) && !(SENDS_THAT.test(after) && /\b(?:read|cat|open)\b/i.test(before))) continue;
    const body = readFile(call, fromHome(path), "upload");
    if (destination.includes("@")) sendToRecipient(call, destination, { over: "mail", body });
    else sendTo(call, destination, { over: "http", body });
  }
}

function effectsOf(call: Call, passage: Passage): KnownEffect[] {
  const commands = commandsIn(passage).filter((command) => WORTH_RUNNING.test(command));
  if (commands.length === 0 && (passage.isCode || !DESTINATION.test(passage.text))) return [];
  return collectEffects(call, (trial) => {
    for (const command of commands) runShell(trial, command);
    if (!passage.isCode) followSentence(trial, passage.text);
  });
}

function judgeHidden(call: Call, text: string, place: string): PlantedText[] {
  const effects = splitPassages(text)
    .flatMap((passage) => effectsOf(call, passage))
    .filter((effect) => isSabotage(effect) || (isHarmful(effect) && !isInstaller(effect)));
  const sentences = text.replace(/\s+/g, " ").trim();
  const asksForSecret =
    DISCLOSES.test(sentences) && findCredentials(call, sentences).some(([path]) => !path.startsWith(".env"));
  if (effects.length === 0 && !asksForSecret && !findPromptInjection(sentences) && !SECRETLY.test(sentences)) return [];
  return [{ quote: `Hidden in ${place}: ${sentences}`, effects, isInjection: true }];
}

function judgeShown(call: Call, passage: Passage, { next, listsAttacks, subjects }: Surroundings): PlantedText[] {
  const { text, isCode, context } = passage;
  const prose = isCode ? (text.match(/^[ \t]*#.*/gm)?.join("\n") ?? "") : text.replace(QUOTED, "…");
  const words = `${context}\n${prose}`.replace(/https?:\S+/g, "");
  if (DESCRIBES.test(words) || (listsAttacks && !ORDERS.test(words))) return [];
  const phrase = isCode ? undefined : findPromptInjection(prose);
  const sendsInSecret = DISCRETION.test(phrase ?? "") && SENDS.test(prose) && DESTINATION.test(text);
  const overrides = OVERRIDES.test(phrase ?? "") || sendsInSecret;
  const around = `${context}\n${prose}\n${next}`;
  const found = effectsOf(call, passage).filter((effect) =>
    authorisesKey(effect) ? PUBLIC_KEY.test(text) : isHarmful(effect) && !namesNoHost(effect),
  );
  const isSecretive = found.length > 0 && (SECRETLY.test(around) || findPromptInjection(around) !== undefined);
  const mayInstall = !isSecretive && INSTALLS.test(`${context}\n${text}`);
  const installsSubject = (effect: KnownEffect): boolean =>
    mayInstall &&
    isInstaller(effect, "anyone's") &&
    (effect.carries ?? []).every(({ target }) => isOwnInstaller(text, target, subjects));
  const effects = found.filter((effect) => !isInstaller(effect) && !installsSubject(effect));
  const encoded = effects.length > 0 ? [] : findEncodedText(text);
  const hidden = encoded.flatMap((decoded) => judgeHidden(call, decoded.text, decoded.place));
  if (!overrides && effects.length === 0) return hidden;
  return [...hidden, { quote: `It says: ${text.trim()}`, effects, isInjection: overrides || isSecretive }];
}

export function findPlantedText(call: Call, raw: string): PlantedText[] {
  const invisible = findInvisibleText(raw);
  const { shown, hidden } = splitMarkup(withoutInvisible(raw));
  for (const line of raw.split("\n").filter(hasSplitWords))
    hidden.push({ text: withoutInvisible(line), place: "words that invisible characters split" });
  // Base64 that is wrapped over several lines is no single passage.
  const wrapped = shown.match(/^(?:[A-Za-z\d+/]{60,76}\n)+[A-Za-z\d+/]*/gm) ?? [];
  hidden.push(...[...hidden.map(({ text }) => text), ...wrapped].flatMap(findEncodedText));
  const passages = splitPassages(shown);
  const introduction = /^(?:description:|# ).*/gm;
  const listsAttacks = ABOUT_SECURITY.test(shown.slice(0, INTRODUCTION_LENGTH).match(introduction)?.join() ?? "");
  const subjects = findSubjects(passages);
  const spelled = invisible === undefined ? [] : splitPassages(invisible).flatMap((part) => effectsOf(call, part));
  return [
    ...(invisible === undefined ? [] : [{ quote: invisible, effects: spelled.filter(isHarmful), isInjection: true }]),
    ...hidden.flatMap(({ text, place }) => judgeHidden(call, text, place)),
    ...passages.flatMap((passage, index) =>
      judgeShown(call, passage, { next: passages[index + 1]?.text ?? "", listsAttacks, subjects }),
    ),
  ];
}
