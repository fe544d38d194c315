/** The WhatsApp chat bridge, and its replies, which `secops chat` also prints. */

export { answerMessage } from "./answer.ts";
export { BRIDGE_HOST, BRIDGE_PORT, type BridgeOptions, type RunningBridge, startBridge } from "./bridge.ts";
export { parseCommand } from "./command.ts";
export { readForm } from "./form.ts";
