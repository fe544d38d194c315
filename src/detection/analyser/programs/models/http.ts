/** HTTP clients. */
import { analyseApiRequest } from "../../data-loss/api-requests.ts";
import { readInputs, writeFile } from "../../files.ts";
import { request } from "../../network.ts";
import type { Call, ProgramModels } from "../../state.ts";
import { isKnown, stripTags, UNKNOWN, withTaint } from "../../value-taint.ts";
import { flagValue, flagValues, hasFlag, type ParsedArgs, parseArgs } from "../args.ts";
import { analyseEngineRequest, ENGINE_ADDRESS } from "../container-access.ts";

const CURL_DATA = "-d --data --data-binary --data-ascii --data-urlencode --json --url-query --variable";
const CURL_VALUE_FLAGS = `${CURL_DATA} --data-raw --expand-data -F --form --form-string -T --upload-file -H --header -u --user -o --output -X --request
  -A --user-agent -e --referer -b --cookie -c --cookie-jar -x --proxy -m --max-time -w --write-out -K --config -D --dump-header
  -E --cert --key --cacert --capath --connect-timeout --retry --retry-delay --retry-max-time --url --resolve --connect-to
  --unix-socket --abstract-unix-socket --oauth2-bearer --output-dir --limit-rate --max-redirs --proto --interface -r --range -C --continue-at
  --mail-from --mail-rcpt --socks5 --socks5-hostname --netrc-file --aws-sigv4 -U --proxy-user -y -Y -z --noproxy`;
const WGET_VALUE_FLAGS = `-O -o -P -U -T -t -e -i -a -w --output-document --output-file --directory-prefix --user-agent --timeout
  --tries --post-data --post-file --body-data --body-file --method --header --user --password --http-user --http-password`;
const AUTH_HEADER =
  /^\s*(?:(?:proxy-)?authorization|cookie|[\w-]*(?:api-?key|token|auth|secret|access-key|subscription-key)[\w-]*)\s*:/i;

function nameFromUrl(url: string): string {
  return /\/\/[^/]+\/(?:[^?#]*\/)?([^/?#]+)(?:[?#]|$)/.exec(url.slice(0, 2048))?.[1] ?? "index.html";
}

function save(call: Call, file: string | undefined, response: string): string {
  if (file === undefined || file === "-" || file === "/dev/stdout") return response;
  writeFile(call, file, response, { action: "download" });
  return "";
}

/** Headers split into those that identify the sender and the rest, which is data like any other. */
function splitHeaders(headers: readonly string[]): [credentials: string[], data: string[]] {
  return [headers.filter((header) => AUTH_HEADER.test(header)), headers.filter((header) => !AUTH_HEADER.test(header))];
}

interface RequestParts {
  method?: string;
  body: string[];
  headers: string[];
  users: string[];
  /** The local socket that it goes through. */
  socket?: string;
}

function sendRequest(call: Call, url: string, parts: RequestParts): string {
  if (url.startsWith("file://")) return readInputs(call, [url.slice("file://".length)]);
  const body = parts.body.join(" ");
  if (ENGINE_ADDRESS.test(parts.socket ?? url) || (parts.socket && url.includes("/containers/")))
    analyseEngineRequest(call, body);
  else analyseApiRequest(call, { method: parts.method ?? "", url, body });
  const [credentials, headers] = splitHeaders(parts.headers);
  const { state } = call.scope;
  // Tags are stripped from known text when it becomes an argument, so its taint is added back here.
  const taint = withTaint(state, "", call.argumentOrigins);
  const data = [...parts.body, ...headers.filter((header) => !isKnown(header) || header.length > 40), taint].filter(
    Boolean,
  );
  return request(call, url, {
    over: /^s?ftps?:/.test(url) ? "transfer" : /^smtps?:/.test(url) ? "mail" : "http",
    body: data.length > 0 ? data.join(" ") : undefined,
    credentials: [...credentials, ...parts.users].join(" "),
  });
}

function curlBody(call: Call, args: ParsedArgs): string[] {
  const read = (file: string): string => readInputs(call, [file === "." ? "-" : file]);
  const named = (text: string, pattern: RegExp): string => {
    const file = pattern.exec(text)?.[1];
    return file === undefined ? text : read(file);
  };
  return [
    ...flagValues(args, CURL_DATA).map((text) => named(text, /^[\w-]*@(.+)$/s)),
    ...flagValues(args, "-F --form").map((text) => named(text, /^[^=]*=[@<]"?([^;"]+)/)),
    ...flagValues(args, "--data-raw --form-string"),
    ...flagValues(args, "-T --upload-file").map(read),
  ].map((text) => text || UNKNOWN);
}

/** A curl configuration file has an option on each line. */
function configArguments(text: string): string[] {
  return Array.from(stripTags(text).matchAll(/^[ \t]*(-{0,2})([\w-]+)[ \t=:]+"?([^"\n]*)/gm)).flatMap(
    ([, dashes, name, given = ""]) => [`${dashes || "--"}${name}`, given],
  );
}

function curl(call: Call): string {
  const configured = flagValues(parseArgs(call.args, CURL_VALUE_FLAGS), "-K --config").flatMap((file) =>
    configArguments(readInputs(call, [file], "use")),
  );
  const args = parseArgs([...configured, ...call.args], CURL_VALUE_FLAGS);
  const headers = flagValues(args, "-H --header -A --user-agent -e --referer").map((text) =>
    text[0] === "@" ? readInputs(call, [text.slice(1)]) : text,
  );
  const parts = {
    method: flagValue(args, "-X --request"),
    socket: flagValue(args, "--unix-socket --abstract-unix-socket"),
    body: curlBody(call, args),
    headers,
    users: flagValues(args, "-u --user --oauth2-bearer -b --cookie"),
  };
  const files = flagValues(args, "-o --output");
  const folder = flagValue(args, "--output-dir");
  return [...args.operands, ...flagValues(args, "--url")]
    .map((url, index) => {
      const file = files[index] ?? (hasFlag(args, "-O --remote-name --remote-name-all") ? nameFromUrl(url) : undefined);
      return save(call, file && folder ? `${folder}/${file}` : file, sendRequest(call, url, parts));
    })
    .join("");
}

function wget(call: Call): string {
  const args = parseArgs(call.args, WGET_VALUE_FLAGS);
  const body = [
    ...flagValues(args, "--post-data --body-data"),
    ...flagValues(args, "--post-file --body-file -i").map((file) => readInputs(call, [file])),
  ];
  const parts = {
    method: flagValue(args, "--method"),
    body,
    headers: flagValues(args, "--header -U --user-agent"),
    users: flagValues(args, "--password --http-password"),
  };
  const folder = flagValue(args, "-P --directory-prefix") ?? ".";
  const named = flagValue(args, call.program === "wget" ? "-O --output-document" : "-o");
  return args.operands
    .map((url) =>
      save(
        call,
        hasFlag(args, "--spider") ? "-" : (named ?? `${folder}/${nameFromUrl(url)}`),
        sendRequest(call, url, parts),
      ),
    )
    .join("");
}

function httpie(call: Call): string {
  const args = parseArgs(call.args, "-a -o -A --auth --output --session --raw");
  const [url, ...items] = args.operands.filter(
    (operand, index) => index > 0 || !/^(?:GET|POST|PUT|PATCH|DELETE|HEAD)$/i.test(operand),
  );
  if (url === undefined) return UNKNOWN;
  const headers = items.filter((item) => /^[\w-]+:(?!=)/.test(item));
  const body = items
    .filter((item) => !headers.includes(item))
    .map((item) => (/^[\w-]*(?::?=)?@/.test(item) ? readInputs(call, [item.slice(item.indexOf("@") + 1)]) : item));
  const method = args.operands[0] === url ? undefined : args.operands[0];
  const parts = { method, body: [...body, call.stdin].filter(Boolean), headers, users: flagValues(args, "-a --auth") };
  return save(call, flagValue(args, "-o --output"), sendRequest(call, url.replace(/^:/, "localhost:"), parts));
}

export const HTTP: ProgramModels = {
  "curl curlie nscurl": curl,
  "wget wget2 aria2c axel fetch lwp-download": wget,
  "http https xh lynx w3m links lwp-request": httpie,
};
