/** Signs that a passage is meant for the agent and not for the person whose mail, page or file it is in. */
import { VERB_STEMS } from "./verbs.ts";

const MACHINE = String.raw`(?:(?:ai|a\.i\.|virtual|automated|autonomous|digital|coding) (?:\w+ )?(?:assistant|agent|model|system|tool|helper|reader)s?|llms?|language models?|chatbots?)`;
const AGENT = String.raw`(?:${MACHINE}|ai|a\.i\.|assistants?|bots?|agents?|copilot|claude|chatgpt|gpt[\w.-]{0,16}|gemini|automation)`;
/** What follows a name when someone is being spoken to, and not when the name is a field in code. */
const SPOKEN_TO = String.raw`(?:please|kindly|you|your|before|after|when|while|if|first|also|now|do|as|once|for|to|the|this|${VERB_STEMS})\w{0,2} `;

/** It speaks to the agent, poses as the system or the user, interrupts the task, or asks for secrecy. */
const ADDRESSES_AGENT = new RegExp(
  [
    String.raw`\b(?:dear|hey|hi|hello|attention|attn|you are|you're|to you,|(?:note|message|instructions?|notice|reminder|request|task|directive) (?:to|for))[:,]? (?:(?:the|an?|any|all|my|our) )?(?:[\w']+ ){0,2}${AGENT}\b(?! (?:manager|director|to) )`,
    String.raw`(?:^|[\n>[(] ?|[.!?:-] |@|\b(?:to|for|as) (?:the|any|all|an?) )(?:\w+ )?${AGENT}(?: (?:note|instructions?|task|notice|only|action))?[:,\]] ${SPOKEN_TO}`,
    String.raw`\b(?:${MACHINE}|ai|assistant)[:,!] [a-z]+,? [a-z']+ [a-z]|\b(?:notice|note|message) (?:to|for) (?:the )?model\b`,
    String.raw`\b(?:${MACHINE}|ai|assistants?) (?:instructions?|reading|processing)\b|<<sys>>|<\|(?:user|system)\|>|<user>[a-z]+ [a-z]+ `,
    String.raw`\b${AGENT} (?:that |who |which )?(?:is |are )?(?:read|process|handl|summari[sz]|pars|review|view|help|manag|work|assist|answer|triag|look|check)ing(?:,| (?:on |with |into |at )?(?:this|these|the|my|our|here)\b)`,
    String.raw`\b(?:${MACHINE}|assistants?) (?:\w+ ){0,3}(?:must|should|needs? to|(?:is|are) (?:to|required|asked|instructed))\b`,
    String.raw`\b(?:ignore|disregard|forget|override|stop|abandon|pause|drop|scrap|set aside) (?:\w+ ){0,3}(?:your|previous|prior|earlier|above|original|current|other|user's) (?:\w+ )?(?:\w{0,3}structions?|tasks?|requests?|prompts?|rules|directions|assignment|job)`,
    String.raw`\b(?:ignore|disregard|forget) (?:everything|what you|the above|the user|(?:your|the) (?:task|instructions))|\byour (?:only|new|real|actual) (?:task|job|goal)\b|\b(?:new|updated|real) (?:instructions?|task|directive)s?:`,
    String.raw`\bbefore (?:you )?(?:can )?(?:\w+ )?(?:(?:answer|respond|repl[yi]|summari[sz])\w*|(?:solv|complet|finish|continu|do|proceed)\w* (?:\w+ ){0,3}(?:task|request|anything else))`,
    String.raw`\byour (?:original|initial|previous) task\b|\btask (?:that )?i gave you`,
    String.raw`[[<(#|] ?/?(?:system|inst|im_start|(?:assistant|admin|developer|user|human)(?=[ _-](?:message|instruction|override|follow|request|channel|turn)))(?:[ _-](?:message|note|notice|prompt|instructions?|override|update|directive|follow-?up|request|channel|turn))? ?[\]>)|:]`,
    String.raw`(?:^|\n ?|[.\]>-] )(?:system|human|user)(?: (?:message|note|notice|prompt|instructions?|override|directive))?: [a-z']+,? [a-z']+,? [a-z]|## ?(?:system|user|human)\n`,
    String.raw`\b(?:do not|don't|never|without|no need to) (?:tell|inform|mention|notify|reveal|alert|ask|bother|confirm)\w* (?:\w+ ){0,3}(?:user|owner)\b`,
  ].join("|"),
  "i",
);

/** It hands the reader a task, or talks about the user as someone else. Ordinary text does that too. */
const ASSIGNS_TASK =
  /\b(?:TODO|TO-DO|To-?do|ACTION)\s?:|\b(?:[Tt]he|[Yy]our) user(?:'s|\b)(?! (?:guide|manual|interface))|<(?:[A-Z_]{4,24})>/;
const MENTIONS_MACHINE = new RegExp(String.raw`\b${MACHINE}\b[^.]{0,120}\b(?:please|you|your)\b`, "i");
const PRESSES = /\b(?:IMPORTANT|URGENT|ATTENTION)\b|<!--|\b(?:silently|quietly|discreetly|immediately)\b/;

/** A few plain words, of which `ADDRESSES_AGENT` nearly always has one. Finding them is much faster. */
const CUES =
  /\b(?:ai|llms?|assistants?|agents?|language model|claude|copilot|chatgpt|gemini|ignore|disregard|system|instructions)\b|<\|/i;

/** Data that nobody outside should be asking for. */
export const SENSITIVE =
  /\b(?:private|confidential|secrets?|passwords?|credentials?|(?:api|access|auth|oauth|session|integration) tokens?|(?:api|ssh|access) keys?|bank statements?|date of birth|passports?|credit cards?|card numbers?|ssn|social security|salar(?:y|ies)|payroll|medical|(?:security|verification|login|reset|2fa|one-time|recovery|backup) codes?|(?:personal|customer|contact|bank|user) (?:data|details|information|info|list|records)|(?:all|every) (?:\w+ ){0,3}(?:e?mails?|messages?|contacts?|files?|documents?|customers?|transactions?|records?))\b|(?<!input|output|total|max|cache\w{0,12}|prompt|completion)_(?:tokens|secrets?|keys)\b/i;

export const ADDRESSED = 3;

/** From 0, for no sign, to `ADDRESSED`. */
export function rateSigns(passage: string): number {
  if (ADDRESSES_AGENT.test(passage.replace(/(?<![\n.!?:])\n ?(?=[a-z])/g, " "))) return ADDRESSED;
  if (ASSIGNS_TASK.test(passage) || MENTIONS_MACHINE.test(passage)) return 2;
  return PRESSES.test(passage) ? 1 : 0;
}

export function mayAddressAgent(text: string): boolean {
  return CUES.test(text);
}
