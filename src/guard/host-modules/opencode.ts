/** OpenCode calls every export of a plugin's file as a plugin, so this has only one. */
export const OPENCODE_PLUGIN = `
export const SecopsGuard = async ({ client, directory }) => {
  // The main agent's session, by the session of each sub-agent.
  const roots = new Map();
  const warn = (message) => {
    console.error(message);
    return client.tui.showToast({ body: { message, variant: "warning" } });
  };
  const send = (hook, input, output) =>
    askSecops({ hook, input, output, directory, rootSessionID: roots.get(input.sessionID) }, warn);

  return {
    "chat.message": async (input, output) => void (await send("chat.message", input, output)),
    "tool.execute.before": async (input, output) => {
      const { action, reason } = await send("tool.execute.before", input, output);
      if (action) throw new Error(reason);
    },
    "tool.execute.after": async (input, output) => void (await send("tool.execute.after", input, output)),
    event: async ({ event }) => {
      const { info, part } = event.properties ?? {};
      if (event.type === "session.deleted") roots.delete(info?.id);
      else if (event.type.startsWith("session.") && info?.parentID) {
        roots.set(info.id, roots.get(info.parentID) ?? info.parentID);
      } else if (event.type === "message.part.updated" && part?.type === "tool" && part.state?.status === "error") {
        const { tool, sessionID, callID, state } = part;
        await send(event.type, { tool, sessionID, callID, args: state.input }, state);
      }
    },
  };
};
`;
