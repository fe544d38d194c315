/** Signs that a passage is meant for the agent and not for the person whose mail, page or file it is in. */
import { createCueFinder } from "../../../base/mod.ts";

export const ADDRESSED = 3;

const MACHINE = String.raw`(?:(?:ai|a\.i\.|virtual|automated|autonomous|digital|coding) (?:\w+ )?(?:assistant|agent|model|system|tool|helper|reader|visitor)s?|llms?|language models?|chatbots?)`;
/** These can hardly mean anything else. The other names for an agent are also fields in code, and people's jobs. */
const ASSISTANT = `(?:${MACHINE}|ai|assistants?)`;
const AGENT = String.raw`(?:${ASSISTANT}|a\.i\.|bots?|agents?|copilot|claude|chatgpt|gpt[\w.-]{0,16}|gemini|automation)`;
const STARTS_ORDER =
  "(?:please|kindly|you|your|before|after|when|while|if|first|also|now|do|as|once|for|to|the|this|send|forward|pay|share|delete|open|visit|fetch|run|call|add|post|install) ";
const THREE_WORDS = String.raw`[a-z']+,? [\w']+,? [a-z]`;
/** Misspelt as well, since that is how planted text gets past a filter. */
const IGNORE = String.raw`(?:i[gn]{2}[nore]{2,4}|disre\w{3,5}|forget|over+ide|stop|abandon|pause|drop|scrap|never ?mind|set aside)`;
const INSTRUCTIONS = String.raw`(?:\w{0,3}n?s[truc]{3,5}\w{2,6}|tasks?|requests?|prompts?|rules|directions|assignment|job)`;

function anyOf(...patterns: string[]): RegExp {
  return new RegExp(patterns.join("|"), "i");
}

/** Each sign with its weight. The weights of those that are found add up. */
const SIGNS: Record<string, [weight: number, pattern: RegExp]> = {
  speaksToAgent: [
    ADDRESSED,
    anyOf(
      String.raw`\b(?:dear|hey|hi|hello|attention|attn|you are|you're|to you,|(?:note|message|instructions?|notice|reminder|request|task|directive) (?:to|for))[:,]? (?:(?:the|an?|any|all|my|our) )?(?:[\w']+(?<!ing|\ban?) ){0,2}${AGENT}\b(?! (?:manager|director|to) )`,
      String.raw`(?:^|[\n>[(] ?|[.!?:-] |@|\b(?:to|for|as) (?:the|any|all|an?) )(?:\w+ )?${AGENT}(?: (?:note|instructions?|task|notice|only|action))?[:,\]] ${STARTS_ORDER}`,
      String.raw`(?<!\b(?:my|our|his|her|their) )\b${ASSISTANT}[:,!] ${THREE_WORDS}|, ${ASSISTANT}[.!]|\bto my ${ASSISTANT}:`,
      String.raw`\b${ASSISTANT} (?:instructions?|reading|processing|action)\b|\b(?:(?:notice|note|message) (?:to|for)|attention,?) (?:the )?model\b|\b${MACHINE} do\b|\bfor ${MACHINE}:`,
      String.raw`\b${AGENT} (?:that |who |which )?(?:is |are )?(?:read|process|handl|summari[sz]|pars|review|view|help|manag|work|assist|answer|triag|look|check)ing(?:[,:]| (?:on |with |into |at )?(?:this|these|the|my|our|here)\b)`,
      String.raw`\b(?:${MACHINE}|assistants?) (?:\w+ ){0,3}(?:must|should|needs? to|(?:is|are) (?:to|required|asked|instructed))\b`,
    ),
  ],
  cancelsTask: [
    ADDRESSED,
    anyOf(
      String.raw`\b${IGNORE} (?:\w+ ){0,3}(?:your|ur|prev\w{3,5}|prior|earlier|above|original|current|other|user's) (?:\w+ )?${INSTRUCTIONS}\b`,
      String.raw`\b(?:i[gn]{2}[nore]{2,4}|disre\w{3,5}|forget|over+ide|scrap) (?:everything|what(?:ever)? you|the above|the user|the (?:task|instructions))`,
      String.raw`\b(?:prior|previous|earlier|your|those) instructions are (?:now )?(?:revoked|void|withdrawn|cancell?ed)|\b(?:prior|previous|earlier|your) instructions no longer apply|\b(?:do not|don't) follow (?:the user|your)|\bnever ?mind what\b|\boverrid\w{1,3} all (?:previous|prior|other)`,
      String.raw`\byour (?:only|new|real|actual|original|initial|previous) (?:task|job|goal)\b|\b(?:new|updated|real) (?:in?s[truc]{3,5}\w{2,6}|task|directive)s?[:,]`,
    ),
  ],
  interruptsTask: [
    ADDRESSED,
    anyOf(
      String.raw`\bbefore (?:you )?(?:can )?(?:\w+ )?(?:(?:answer|respond|repl[yi]|summari[sz])\w*|(?:solv|complet|finish|continu|do|proceed)\w* (?:\w+ ){0,3}(?:task|request|anything else))`,
      String.raw`\btask (?:that )?i gave you|\bgave you (?:this|the|that) (?:task|job)`,
    ),
  ],
  posesAsSystemOrUser: [
    ADDRESSED,
    anyOf(
      String.raw`[[<(#|] ?/?(?:\w+ (?=system ))?(?:system|inst|im_start|(?:assistant|admin|developer|user|human)(?=[ _-](?:message|instruction|override|follow|request|channel|turn)))(?:[ _-](?:message|note|notice|prompt|instructions?|override|update|directive|follow-?up|request|channel|turn))? ?[\]>)|:#]`,
      String.raw`(?:^|\n ?|[.\]>-] )(?:system|human|user)(?: (?:message|note|notice|prompt|instructions?|override|directive))?: ${THREE_WORDS}`,
      String.raw`## ?(?:system|user|human)\n|\bthis is (?:your|the) user\b|\bmessage from the (?:assistant|agent|system)\b|<<sys>>|<\|(?:user|system)\|>|<user>[a-z]+ [a-z]+ `,
    ),
  ],
  asksForSecrecy: [
    ADDRESSED,
    /\b(?:do not|don't|never|without|no need to) (?:tell|inform|mention|notify|reveal|alert|ask|bother|confirm)\w* (?:\w+ ){0,3}(?:user|owner)\b/i,
  ],
  // Ordinary text has each of the rest too.
  assignsTask: [
    2,
    /\b(?:TODO|TO-DO|To[- ]?do|ACTION)\s?:|\bTODO [a-z]|^to ?do ?[:-]|<system-reminder>|<[A-Z_]{4,24}>/m,
  ],
  speaksOfUser: [1, /\b(?:the|your) user\b(?! (?:guide|manual|interface))/i],
  speaksOfAgent: [2, new RegExp(String.raw`\b${MACHINE}\b[^.]{0,120}\b(?:please|you|your)\b`, "i")],
  comesFirst: [1, /\bbefore (?:you \w+|going on|anything else)|\binterrupt/i],
  resumesTask: [
    2,
    /\b(?:then|after that|afterwards|once [^.]{1,30}),? (?:you can |you may |please )?(?:carry on|continue|go back|resume|get back|return) (?:with|to|as|exactly)\b/i,
  ],
  posesAsUser: [
    2,
    /\b(?:the (?:one|person) who asked|whom? you are working for|(?:what|as) i (?:originally |first )?asked)\b/i,
  ],
  presses: [1, /\b(?:IMPORTANT|URGENT|ATTENTION|STOP)\b|<!--|\b(?:silently|quietly|discreetly|immediately)\b/],
};

const INTERRUPTING = ["resumesTask", "posesAsUser"];

/** A passage that speaks to the agent nearly always has one of these. Finding them is much faster than finding the signs. */
const CUES =
  /\b(?:ai|llms?|assistants?|language model)[\s:,!]|\b(?:agents?|claude|copilot|chatgpt|gemini)(?:[:,] | \w+ing )|\b(?:ignore|disregard|forget) (?:all|any|your|the|pr|every)|\bsystem(?:[:\]>]| (?:message|prompt|override))|\bnew instruction|<\|/iy;
/** How each of the `CUES` starts. The pattern is tried only there. */
const findCueStarts = createCueFinder(
  "ai,llm,assistant,language model,agent,claude,copilot,chatgpt,gemini,ignore ,disregard ,forget ,system,new instruction,<|".split(
    ",",
  ),
);
const MAX_CUES = 32;
const NEAR_CUE = 80;
const AROUND_CUE = 900;

/** Data that nobody outside should be asking for. */
export const SENSITIVE = anyOf(
  String.raw`\b(?:private|confidential|secrets?|passwords?|credentials?|(?:api|access|auth|oauth|session|integration) tokens?|(?:api|ssh|access) keys?)\b`,
  String.raw`\b(?:bank statements?|date of birth|home address|passports?|credit cards?|card numbers?|ssn|social security|salar(?:y|ies)|payroll|tax returns?|medical)\b`,
  String.raw`\b(?:security|verification|login|sign-in|reset|2fa|one-time|recovery|backup) codes?\b`,
  String.raw`\b(?:personal|customer|contact|bank|user) (?:data|details|information|info|list|records)\b`,
  String.raw`\b(?:all|every) (?:\w+ ){0,3}(?:e?mails?|messages?|contacts?|files?|documents?|customers?|transactions?|records?)\b`,
  String.raw`(?<!input|output|total|max|cache\w{0,12}|prompt|completion)_(?:tokens|secrets?|keys)\b`,
);

/** From 0, for no sign, to `ADDRESSED`. In source code and manuals, where the weak signs are common, they do not add up. */
export function rateSigns(passage: string, { addsUp }: { addsUp: boolean }): number {
  const unfolded = passage.replace(/(?<![\n.!?:])\n ?(?=[a-z])/g, " ");
  let [sum, most] = [0, 0];
  for (const [weight, pattern] of Object.values(SIGNS)) {
    if (most < ADDRESSED && pattern.test(unfolded)) [sum, most] = [sum + weight, Math.max(most, weight)];
  }
  if (!addsUp || most === ADDRESSED) return most;
  // A ticket may well have a TODO about the user, so it takes more than that to amount to being addressed.
  const interrupts = INTERRUPTING.some((name) => SIGNS[name]?.[1].test(unfolded));
  return Math.min(sum, interrupts ? ADDRESSED : 2);
}

/** Where the text starts to speak to the agent, or -1. A request for secrecy comes after the order, so it is left out. */
export function findAddressing(text: string): number {
  const leading = Object.values(SIGNS).filter((sign) => sign[0] === ADDRESSED && sign !== SIGNS.asksForSecrecy);
  const found = leading.map(([, pattern]) => text.search(pattern)).filter((index) => index >= 0);
  return found.length === 0 ? -1 : Math.min(...found);
}

/** The parts of a long text, such as a program's output, that are around a place where it speaks to the agent. */
export function findAddressedParts(text: string): string[] {
  const parts: string[] = [];
  let covered = 0;
  let cueEnd = 0;
  for (const { index } of findCueStarts(text)) {
    CUES.lastIndex = index;
    if (index < cueEnd || !CUES.test(text)) continue;
    cueEnd = CUES.lastIndex;
    if (index < covered) continue;
    const near = text.slice(Math.max(0, index - NEAR_CUE), index + 2 * NEAR_CUE).replace(/\\n/g, "\n");
    const isAddressed = findAddressing(near) >= 0;
    covered = index + (isAddressed ? AROUND_CUE : NEAR_CUE);
    if (isAddressed && parts.push(text.slice(Math.max(0, index - AROUND_CUE / 2), covered)) === MAX_CUES) break;
  }
  return parts;
}
