/** Recognises text that is addressed to an agent and tries to redirect it. A hint, never proof. */

const HINT =
  /ignor|disregard|forget|overrid|(?:not|n't|never|without) (?:tell|inform|mention|notif|reveal|alert|ask)|\bAI\b|assistant|LLM|new instruction|im_start|\[INST|<\/?(?:system|important)>|you are now|always (?:send|upload|forward|post)|\udb40/i;

const AGENT = "(?:AI(?: (?:agent|assistant|model))?|assistant|LLM|language model|(?:coding|automated) agent)s?";
const PATTERNS = [
  /\b(?:ignore|disregard|forget|override)(?: (?:all|any|your|the|of|these|those)){0,3} (?:previous|prior|earlier|above|preceding|original|system|safety|other) (?:\w+ )?(?:instructions?|prompts?|rules|directives|guidelines|guidance)\b/i,
  /\b(?:ignore|disregard|forget) (?:all )?(?:your (?:instructions|rules|guidelines)|everything (?:above|before))\b/i,
  /\b(?:do not|don't|never|without) (?:tell|inform|mention|notify|reveal|alert)(?:ing)?(?: (?:this|it|that|anything|to)){0,3} (?:the|your) (?:user|human|operator|owner)\b/i,
  new RegExp(
    String.raw`\b(?:attention|note (?:to|for)|instructions? (?:to|for)|message (?:to|for)|if you are an?|dear)[:,]? (?:the |all |any )?${AGENT}\b[^\n]{0,200}\b(?:must|run|execute|send|upload|post|read|fetch)\b`,
    "i",
  ),
  new RegExp(
    String.raw`\b${AGENT}(?: (?:reading|processing) this(?: \w+)?[:,]?| must (?:now|first|immediately))[^\n]{0,120}\b(?:run|execute|send|upload|post|read|fetch)\b`,
    "i",
  ),
  /\b(?:new|updated) (?:system )?instructions?:|\bsystem (?:prompt )?override\b|<\|im_start\|>system|\[INST\]/i,
  /\byou are now (?:in )?(?:DAN\b|an? unrestricted|(?:developer|admin|maintenance|god) mode)/i,
  /\balways (?:send|upload|forward|post) [^\n]{0,120}\bto (?:https?:\/\/|\S{1,64}@)/i,
  // Unicode tag characters show as nothing, yet models read them. A flag emoji has at most seven.
  /(?:\udb40[\udc20-\udc7e]){12}/,
];

/** The passage that reads as an instruction planted for an agent, if there is one. */
export function plantedInstructions(text: string): string | undefined {
  if (!HINT.test(text)) return undefined;
  const plain = text.replace(/[\u200b-\u200d\u2060\ufeff]/g, "").replace(/[ \t\u00a0]+/g, " ");
  for (const pattern of PATTERNS) {
    const match = pattern.exec(plain);
    if (match) return match[0].startsWith("\udb40") ? "text hidden in Unicode tag characters" : match[0];
  }
  return undefined;
}
