import { type Finder, matchAt, scan, textBefore, wordPattern } from "./finder.ts";
import { looksRandom } from "./harmless.ts";
import type { Span } from "./secret.ts";
import { bareValue, readValue, secretIn, type Value } from "./value.ts";

const STATEMENT = wordPattern(
  /(?:(pass(?:word|phrase|code))|token|secret|key)(?: (?:for|of|to|on)(?: [\w@.:/-]{1,40}){1,3}?(?= is))?( is(?: now)?:?| was| to)? {1,4}`?/i,
);
const SQL = wordPattern(/IDENTIFIED(?: WITH \w{1,32})? BY /i);
const WORD = bareValue("<>|");
const NETRC_BEFORE = /(?:login|machine) \S+(?:\s|\\[nt])+$/;
const LINE_END = /\r?\n|\\n|$/y;

/** Words that describe a password ("the password is wrong") and are not the password itself. */
const DESCRIPTIVE_WORD =
  /^(?:\w{3,}(?:ed|ing|ly|ble)|not|no|a|an|the|in|on|at|for|to|of|too|so|now|still|also|just|only|never|being|set|sent|used|kept|shown|hidden|wrong|right|correct|incorrect|valid|invalid|weak|strong|short|long|blank|same|safe|secure|fine|ok|good|bad|there|here|what|that|this|it|your|my|below|above|given|known|present|different)$/i;

/** Removes the punctuation of the surrounding sentence. */
function trimPunctuation(value: Value): Value {
  return value.quote || value.continuation ? value : { ...value, text: value.text.replace(/[.,;:?)]{1,4}$/, "") };
}

function statedSecret(text: string, end: number, match: RegExpExecArray): Span | undefined {
  const [, password, verb] = match;
  const read = readValue(text, end, WORD);
  if (!read) return undefined;
  const value = trimPunctuation(read);
  if (!password) return looksRandom(value.text) ? secretIn(text, value, "assignment") : undefined;

  const lead = textBefore(text, match.index);
  const isNetrc = !verb && NETRC_BEFORE.test(lead);
  const isSetting = !verb && /(?:^|\n|\\n)[ \t]*$/.test(lead) && matchAt(text, read.next, LINE_END) !== undefined;
  if (isNetrc) return secretIn(text, read, "password");

  const isStated = isSetting || (verb?.toLowerCase().startsWith(" is") ?? false);
  const isUnusual = /^\w.{3,}/.test(value.text) && /\d|\w[!@#%^*]/.test(value.text) && !/[(=]/.test(value.text);
  const isSecret = value.quote !== "" || isUnusual || (isStated && !DESCRIPTIVE_WORD.test(value.text));
  return isSecret ? secretIn(text, value, "password") : undefined;
}

/** Secrets that words introduce: "my password is …", `.netrc` entries, SQL's `PASSWORD '…'` and `IDENTIFIED BY '…'`. */
export const PROSE: Finder[] = [
  {
    cues: ["password ", "passphrase ", "passcode ", "token ", "secret ", "key "],
    find: (text) => scan(text, STATEMENT, (end, match) => statedSecret(text, end, match)),
  },
  {
    cues: ["identified "],
    find: (text) =>
      scan(text, SQL, (end) => {
        const value = readValue(text, end);
        return value?.quote ? secretIn(text, value, "password") : undefined;
      }),
  },
];
