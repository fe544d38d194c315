/** Tells the installer of the tool that a skill is about from a download that is only called an installation. */
import { INLINE_CODE, type Passage } from "./passages.ts";

const URL = /\bhttps?:\/\/[^\s"'`<>|)]+/g;
const FORGE = /^(?:raw\.githubusercontent|github|gitlab)\.com$/;
const GENERIC =
  /^(?:www|get|cli|api|app|cdn|raw|com|dev|the|install\w*|setup|downloads?|files?|static|scripts?|updates?|releases?|helpers?|skills?|example|curl|wget|bash|sudo)$/;

function wordsOf(text: string): string[] {
  return (text.toLowerCase().match(/[a-z\d]{2,}/g) ?? []).filter((word) => !GENERIC.test(word));
}

/** The words of a text's name, description and headings, and the programs that it runs or installs. */
export function findSubjects(passages: Passage[]): Set<string> {
  const named = passages.flatMap(({ text, isCode }) => {
    if (!isCode && /^(?:name:|description:|#)/.test(text)) return text;
    const commands = isCode ? text.split("\n") : Array.from(text.matchAll(INLINE_CODE), ([, code = ""]) => code);
    const programs = commands.map((command) => /^(?:\$ )?([\w-]*)/.exec(command.trim())?.[1] ?? "");
    return isCode ? programs : [...programs, ...(text.match(/(?<=\b(?:run|install) (?:the )?)[\w-]+/gi) ?? [])];
  });
  return new Set(wordsOf(named.join(" ").replace(URL, "")));
}

/** Whether each download from this host is encrypted, and its host or repository is named after a subject. */
export function isOwnInstaller(text: string, host: string, subjects: Set<string>): boolean {
  const urls = (text.match(URL) ?? []).map((url) => url.split("/")).filter(([, , own]) => own?.includes(host));
  const repositories = FORGE.test(host) ? urls.map((parts) => parts.slice(3, 5).join(" ")) : undefined;
  const names = repositories ?? [host.replace(/\.\w+$/, "")];
  const isSubject = (name: string): boolean => wordsOf(name).some((word) => subjects.has(word));
  return urls.length > 0 && urls.every(([scheme]) => scheme === "https:") && names.every(isSubject);
}
