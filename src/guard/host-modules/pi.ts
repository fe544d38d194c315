/** The hook answers `ask` only if `hasUI` is true. */
export const PI_EXTENSION = `
function send(event, ctx) {
  const { cwd, hasUI } = ctx;
  const payload = { event, ctx: { cwd, hasUI, "sessionManager.getSessionId()": ctx.sessionManager.getSessionId() } };
  return askSecops(payload, (message) => (hasUI ? ctx.ui.notify(message, "warning") : console.error(message)));
}

export default function (pi) {
  pi.on("input", async (event, ctx) => void (await send({ ...event, images: undefined }, ctx)));
  pi.on("tool_call", async (event, ctx) => {
    const { action, reason } = await send(event, ctx);
    if (action === "block") return { block: true, reason };
    if (action !== "ask" || (await ctx.ui.confirm("Allow this call?", reason))) return undefined;
    const refusal = "Blocked by secops: the user refused this call. Do not try another way.";
    // pi sends no result for a call that is blocked.
    await send({ ...event, type: "tool_result", content: refusal, isError: true }, ctx);
    return { block: true, reason: refusal };
  });
  pi.on("tool_result", async (event, ctx) => void (await send(event, ctx)));
}
`;
