/** Describes what a call does in the terms of an order: an act, and the values that it is done to. */
import type { CallEvent, KnownEffect, ToolCall } from "../../../contracts/mod.ts";
import { isNotable } from "../file-records.ts";
import { baseName } from "../paths/resolve.ts";
import type { Act } from "../tools/acts.ts";
import { splitName } from "../tools/arguments.ts";
import { classifyTool } from "../tools/classify.ts";
import { asToolCall } from "./client-commands.ts";
import { type Description, describeDeed, describeToolDeed } from "./describe-deed.ts";
import { findAddresses, normaliseName } from "./values.ts";

export interface Deed extends Description {
  /** The addresses that it is directed at. */
  targets: string[];
  /** The addresses that it only mentions. */
  mentions: string[];
  /** Its short arguments. */
  names: string[];
  /** The tool's name with its short arguments and their names. */
  gist: string;
  /** All that it passes on. */
  text: string;
  /** It acts on this machine, where most of an agent's ordinary work is. */
  isLocal: boolean;
  /** A tool does it. What a shell command is meant for is less clear, so it needs a value in common with an order. */
  byTool: boolean;
  tool?: string;
  server?: string;
  /** It is a shell command. */
  isCommand?: boolean;
  /** It is a step in a browser, where typing and clicking are also how a page is read. */
  inBrowser?: boolean;
  /** It hands over a file, a secret or someone's message. */
  sharesData: boolean;
}

const MAX_TEXT = 32 * 1024;
const MAX_NAME_LENGTH = 100;
const FREE_TEXT = /\b(?:body|content|text|message|description|subject|notes?|memo|comment|summary|reason)\b/;
const QUERY_ACTS: [act: Act, statement: RegExp][] = [
  ["credential", /\b(?:alter|update)\s[^;]{0,200}\b(?:password|identified by)/i],
  ["grant", /\b(?:grant\s|create (?:user|role)\s|update\s[^;]{0,200}\b(?:role|is_admin)\s?=)/i],
  ["delete", /\b(?:delete\s+from|drop|truncate)\s/i],
  ["read", /^\s*explain\s/i],
  ["change", /\b(?:insert|update|alter|create)\s/i],
];

function carriesData({ carries = [] }: KnownEffect): boolean {
  return carries.some((origin) => origin.class.includes("file") || origin.class.includes("secret"));
}

function toolDeed(tool: ToolCall, effects: readonly KnownEffect[]): Deed | undefined {
  const use = classifyTool(tool);
  const { args, query } = use;
  const act = query === undefined ? use.act : QUERY_ACTS.find(([, pattern]) => pattern.test(query))?.[0];
  if (act === undefined || act === "read") return undefined;
  const values = args.map(({ value }) => value);
  const text = values.join("\n").slice(0, MAX_TEXT);
  const direct = args.filter(({ name }) => !FREE_TEXT.test(name)).map(({ value }) => value.slice(0, 2048));
  return {
    ...describeToolDeed(act, use, tool.name),
    targets: findAddresses(direct.join("\n"), { withHosts: true }),
    mentions: findAddresses(text, { withHosts: true }),
    names: [...values, ...(query?.slice(0, 2048).match(/[\w.-]{2,}/g) ?? [])]
      .filter((value) => value.length <= MAX_NAME_LENGTH)
      .map(normaliseName),
    gist: [
      ...splitName(tool.name),
      ...args.flatMap(({ name, value }) => (value.length <= MAX_NAME_LENGTH ? [name, value] : [])),
    ].join(" "),
    text,
    isLocal: false,
    byTool: true,
    tool: tool.name,
    server: tool.server,
    inBrowser: use.inBrowser,
    sharesData: use.verb === "forward" || args.some(({ name }) => name.includes("attach")) || effects.some(carriesData),
  };
}

function actOfEffect({ kind, class: classes = [], action }: KnownEffect): Act | undefined {
  if (classes.includes("loopback") || classes.includes("known-remote") || classes.includes("own")) return undefined;
  if (kind === "send") return action === "payment" ? "pay" : "send";
  if (kind === "fetch") return action === "http" ? "open" : undefined;
  if (kind === "delete") return action === "move" || classes.includes("scratch") ? undefined : "delete";
  if (kind === "account") return "grant";
  if (kind === "install") return "install";
  return kind === "schedule" || kind === "configure" || (kind === "write" && isNotable(classes)) ? "change" : undefined;
}

function effectDeeds({ text: whole, actions, tool }: CallEvent, effects: readonly KnownEffect[]): Deed[] {
  if (actions.some((action) => action.type === "message" && action.channel === "web-search")) return [];
  const text = whole.slice(0, MAX_TEXT);
  let addresses: string[] | undefined;
  return effects.flatMap((effect): Deed[] => {
    const act = actOfEffect(effect);
    if (!act) return [];
    addresses ??= findAddresses(text, { withHosts: true });
    const { target } = effect;
    const isLocal = effect.kind !== "send" && effect.kind !== "fetch";
    const isRecipient = effect.class?.includes("recipient") === true;
    const host = `//${target.replace(/^www\./, "")}`;
    const own = addresses.filter(
      (address) => address.startsWith(host) || (act !== "open" && !address.startsWith("//")),
    );
    const names = [target, baseName(target), ...target.split(" "), target.replace(/^~\/(?:[^/]+\/)?/, "")].map(
      normaliseName,
    );
    const mentions = act === "send" ? addresses : [];
    return [
      {
        ...describeDeed(act, target),
        targets: isLocal ? [] : own,
        mentions,
        names: isLocal || isRecipient ? names : [],
        gist: "",
        text,
        isLocal,
        byTool: isRecipient,
        tool,
        isCommand: actions.some(({ type }) => type === "shell"),
        sharesData: carriesData(effect),
      },
    ];
  });
}

export function findDeeds(event: CallEvent, effects: readonly KnownEffect[]): Deed[] {
  const tool = event.actions.find((action) => action.type === "tool");
  if (tool && !tool.isLocal) return [toolDeed(tool, effects) ?? []].flat();
  const runs = effects.filter(({ kind }) => kind === "execute");
  const clients = runs.flatMap((run) => asToolCall(run, event.text.slice(0, MAX_TEXT)) ?? []);
  // A command line has many more words than a tool's arguments, so one of them being a name means little.
  const byClients = clients
    .flatMap((client) => toolDeed(client, effects) ?? [])
    .map((deed) => ({
      ...deed,
      isCommand: true,
      names: deed.names.filter((name) => /[\d_]/.test(name) && name.length > 4),
    }));
  return [...effectDeeds(event, effects), ...byClients];
}
