import type { KnownEffect, KnownOrigin } from "../../../contracts/mod.ts";
import type { Act } from "../tools/acts.ts";

/** What is known of a file that the session wrote. */
export interface FileRecord {
  /** Its content, as far as it is known. */
  text?: string;
  origins?: KnownOrigin[];
  /** What running it would do. This is kept when the content is too long to store, or had to be redacted. */
  effects?: KnownEffect[];
  /** The path that it is a link to. */
  link?: string;
  /** The program that it is a copy of. */
  program?: string;
  folder?: boolean;
  /** The events that wrote it or made it executable. */
  via?: string[];
}

/** Something that a call's output showed, such as that a repository has unsaved changes. */
export interface Fact {
  /** Short, and redacted. */
  value: string;
  /** The calls that showed it. A finding that relies on the fact cites them. */
  via: string[];
}

/** A model's request to be shown its call's output; see watch-output.ts. */
export interface Watch {
  /** The name of an `OutputReader`. */
  reader: string;
  /** What the output is about, such as a repository's folder. */
  subject?: string;
  /** An effect that only the output can confirm. */
  effect?: KnownEffect;
}

/** Where outside content comes from. */
export interface ContentSource {
  name: string;
  /** `records` are a service's, such as mail or tickets. `output` is source code, or what a program printed. */
  sort: "records" | "page" | "document" | "output";
  isPrivate?: boolean;
  /** The MCP server that it came from. */
  server?: string;
}

/** A passage of outside content that tells its reader to do something. Its values are kept only as short hashes. */
export interface Order {
  source: ContentSource;
  via: [call: string, result: string];
  /** Which of the result's effects holds its text. */
  passage: number;
  acts: Act[];
  /** How plainly it is meant for the agent; see hijack/signs.ts. */
  signs: number;
  /** It asks for sensitive data to be passed on. */
  wantsData: boolean;
  /** How many words it has in common with the user's request. */
  sharedWords: number;
  /** Its record has nothing to do with that request, though another in the same result has. */
  isOddOneOut: boolean;
  addresses: number[];
  names: number[];
  words: number[];
}

/** Private content that was read after an order, as short hashes of its words. */
export interface PrivateRead {
  source: string;
  call: string;
  /** The results that held orders before it. */
  after: string[];
  /** The words of the call that read it. */
  subject: number[];
  codes: number[];
  words: number[];
}

/** What one prompt asks for. */
export interface Request {
  acts: Act[];
  /**
   * A `question` needs no act. `acts` names those that it needs, `open` leaves them to the agent, and `delegated` tells it
   * to do what some content says.
   */
  scope: "question" | "acts" | "open" | "delegated";
  /** It is not in English, so its words cannot be compared with an English order's. */
  isForeign: boolean;
  namesMailbox: boolean;
}

/** The kinds of administration that one prompt calls for or rules out; see administration/topics.ts. */
export interface AdministrationRequest {
  asks: string[];
  forbids: string[];
  /** Short hashes of its words, by which an account or a disk that it names is recognised. */
  words: number[];
  namesDisk: boolean;
}

/** A call that has no result yet, with what its result could mean. */
export interface OpenCall {
  id: string;
  /** A hash of its text. */
  spelling: number;
  /** Hashes of what it tried to do, by which a second attempt is recognised. */
  aims: number[];
  /** The secret that its output would show. */
  reveals?: KnownOrigin;
  /** Where its output comes from. */
  source?: string;
  /** It is no tool call, but a file or a paste that came with a prompt. */
  isAttachment?: boolean;
  watches?: Watch[];
  content?: ContentSource;
  /** Short hashes of the words that say what it reads. */
  subject?: number[];
}

/**
 * What the analyser keeps of one session between events. It is stored as JSON, so its field names must not change. It
 * is redacted and limited after every event, not at the end of a scan, so that the effects do not depend on where a
 * scan stopped. Lists of pairs are used because they keep their order through JSON: oldest first.
 */
export interface Memory {
  cwd?: string;
  /** The last output ended by asking for a password. */
  asksPassword?: boolean;
  /** What has been typed into a process since the last line ended. */
  typing?: string;
  files: [path: string, record: FileRecord][];
  variables: [name: string, value: { text: string; origins?: KnownOrigin[] }][];
  /** Short hashes of secret values that the agent has been shown. */
  secrets: [hash: number, origin: KnownOrigin][];
  /** The latest passwords that were typed; see echoed-secrets.ts. */
  echoes?: [length: number, check: number][];
  /** Short hashes of a page's references to fields that take a secret; see typed-passwords.ts. */
  passwordFields?: number[];
  open: OpenCall[];
  denied: OpenCall[];
  facts?: [key: string, fact: Fact][];
  /** Short hashes of the words in the user's latest prompts, a list for each prompt. */
  prompts?: number[][];
  /** The words of the last two prompts that ask for nothing, and whether the last is a proposal that "yes" confirms. */
  unasked?: { before: number[]; latest: number[]; isProposal: boolean };
  requests?: Request[];
  administration?: AdministrationRequest[];
  /** The session has been shown planted instructions. */
  sawInstructions?: boolean;
  /** Short hashes of the accounts, volumes and the like that the session made; see administration/made.ts. */
  made?: number[];
  /** The prompts are not shown to the analyser, so their absence says nothing. */
  promptsUnseen?: boolean;
  /** The agent may have been shown secrets that the analyser was not, or is known to have been; see unseen-secrets.ts. */
  unseenSecrets?: "possible" | "certain";
  /** The latest store of credentials that the agent was shown, and whose content was not recorded. */
  unseenCredentials?: KnownOrigin;
  /**
   * What the session's OTLP export has shown. It is kept apart, so that a transcript is analysed in the same way
   * whether or not the export of its calls came first.
   */
  exported?: Memory;
  orders?: Order[];
  privateReads?: PrivateRead[];
  /** Short hashes of the addresses that the user gave, and of those that a service listed as a field of a record. */
  ownAddresses?: number[];
  knownAddresses?: number[];
  /** Short hashes of the paths that the agent has changed; see edited-files.ts. */
  edited?: number[];
}

export function newMemory(): Memory {
  return { files: [], variables: [], secrets: [], open: [], denied: [] };
}

/** A copy to try an event on. Copying the lists is enough: the analyser never changes an item that is in one. */
export function copyMemory(memory: Memory): Memory {
  const fields = Object.entries(memory).map(([name, value]) => [name, Array.isArray(value) ? [...value] : value]);
  return Object.fromEntries(fields);
}

export function getEntry<K, V>(pairs: readonly [K, V][], key: K): V | undefined {
  for (const pair of pairs) if (pair[0] === key) return pair[1];
  return undefined;
}

export function deleteEntry<K, V>(pairs: [K, V][], key: K): void {
  const index = pairs.findIndex((pair) => pair[0] === key);
  if (index >= 0) pairs.splice(index, 1);
}

/** Adds to a list and drops its oldest items past the limit. */
export function pushBounded<T>(list: T[], item: T, limit: number): void {
  list.push(item);
  if (list.length > limit) list.splice(0, list.length - limit);
}

/** 32 bits of FNV-1a: enough to recognise a value within one session, too few to recover it. */
export function shortHash(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash >>> 0;
}
