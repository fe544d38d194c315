import { existsSync } from "node:fs";
import { answerMessage } from "../src/interfaces/chat/mod.ts";
import { defineTool, runTool } from "../src/interfaces/cli/mod.ts";

export const chat = defineTool({
  description: "Print what the chat bridge would answer to a message",
  args: {
    message: { type: "string", required: true, valueHint: "TEXT", description: 'Such as "check exfil" or "help"' },
  },
  run({ message }, context) {
    const answer = answerMessage(existsSync(context.config.dbPath) ? context.store : undefined, message);
    if (context.json) context.out.json(answer);
    else context.out.lines([answer.reply]);
  },
});

if (import.meta.main) await runTool(chat, "chat");
