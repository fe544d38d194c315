/** What every tool has in common: how it is listed, and how a call becomes a result. */
import type { Static, TObject } from "@sinclair/typebox";
import { readScanFreshness } from "../../app/check.ts";
import type { App } from "../../app/mod.ts";
import { readStore } from "../../app/read-only-store.ts";
import { type Fields, SecopsError } from "../../base/mod.ts";
import { describeFailure, fitsInReply, markUntrusted } from "../../guard/agent-tools/mod.ts";
import { parseArguments, toInputSchema } from "./arguments.ts";

/** `config` is first read by a call, so that the model is told of a broken settings file. */
export type Settings = Pick<App, "config">;

export interface Reader extends Pick<App, "store" | "config"> {
  /** Whether this answer would reach the model with all its items. */
  fits(answer: object): boolean;
}

export interface Tool<Schema extends TObject = TObject> {
  name: string;
  title: string;
  description: string;
  input: Schema;
  answer(reader: Reader, args: Static<Schema>): object;
  /** The answer before the first scan. Without one, the call fails. */
  answerWithoutStore?(args: Static<Schema>): object;
}

interface ToolResult {
  content: { type: "text"; text: string }[];
  isError: boolean;
}

export function defineTool<Schema extends TObject>(tool: Tool<Schema>): Tool {
  return tool;
}

export function describeTool({ name, title, description, input }: Tool): object {
  return {
    name,
    title,
    description: `${description} Read-only.`,
    inputSchema: toInputSchema(input),
    annotations: { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false },
  };
}

/**
 * The store is opened for each call, so a call sees the latest scan, and a store that was created or restored since.
 * There is no `structuredContent`, which a client may hand to its model in place of the marked text.
 */
export function callTool(tool: Tool, sent: Fields, settings: Settings): ToolResult {
  try {
    const args = parseArguments(tool.input, sent);
    const { config } = settings;
    const text = readStore(config, (store) => {
      const freshness = readScanFreshness(store, Date.now());
      const fits = (answer: object): boolean => fitsInReply({ ...answer, ...freshness });
      const answer = store ? tool.answer({ store, config, fits }, args) : tool.answerWithoutStore?.(args);
      if (!answer) throw new SecopsError(`There is no store at ${config.dbPath}, so no scan has run there`);
      const marked = markUntrusted({ ...answer, ...freshness });
      // A warning is our own fixed sentence, so it also stands outside the text that a model is told not to trust.
      return freshness.warning ? `Warning: this is not an all-clear. ${freshness.warning}\n${marked}` : marked;
    });
    return { content: [{ type: "text", text }], isError: false };
  } catch (error) {
    return { content: [{ type: "text", text: describeFailure(error) }], isError: true };
  }
}
