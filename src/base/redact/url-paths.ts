/** Keys in a URL's path. The host and the words of the path stay, since they say where data went. */

import { type Finder, scan, textBefore } from "./finder.ts";
import { looksGenerated } from "./randomness.ts";
import type { Span } from "./secret.ts";

const ADDRESS = /:\/\/([\w.-]{1,253})(?::\d{1,5})?(\/[\w/.:~=@%+-]{12,2048})/g;
/** Hosts of webhooks, heartbeats and blockchain nodes, whose every generated path segment is a key. */
const KEYED_HOST =
  /(?:^|[.-])(?:hooks?|webhooks?|rpc|mainnet|testnet|sepolia|devnet|ping|heartbeat|nosnch)[.-]|(?:^|\.)(?:infura\.io|alchemy\.com|alchemyapi\.io|quiknode\.pro|getblock\.(?:io|us)|chainstack\.com|p2pify\.com|blastapi\.io|nodereal\.io|tenderly\.co|rpcpool\.com|cronitor\.link|exchangerate-api\.com|pirateweather\.net|darksky\.net|api\.day\.app|sctapi\.ftqq\.com|mcp\.[\w-]+\.\w+|events\.pagerduty\.com|collection\.[\w.]*sumologic\.com|http-intake\.logs\.datadoghq\.\w+|logs-01\.loggly\.com)$/;
/** Its address is public, and says where stolen data went. */
const DROP_HOST = /(?:^|\.)webhook\.site$/;
/** After such a segment comes a key. */
const KEY_SEGMENT =
  /^(?:(?:incoming|build|deploy|web)?[_-]?hooks?(?:-test|b2)?|(?:api|access|auth)?[_-]?(?:key|token)|secret|trigger|ping|heartbeat|push|ingest|rpc|(?:reset|set)[_-]password|password[_-]reset|reset|magic(?:[_-]link)?|invite|verify|private|deploy)$/i;
const BOT = /^bot(?:\d{5,16}:)?/;
const MAX_KEY_DISTANCE = 3;

function keysInPath(
  path: string,
  { host, start, isStream }: { host: string; start: number; isStream: boolean },
): Span[] {
  if (DROP_HOST.test(host)) return [];
  const isKeyed = isStream || KEYED_HOST.test(host);
  const isForge = /^(?:www\.|raw\.)?git(?:hub|lab|hubusercontent)\.com$/.test(host);
  let [offset, distance] = [start, Number.POSITIVE_INFINITY];
  return path.split("/").flatMap((whole, index, segments) => {
    const at = offset;
    offset += whole.length + 1;
    distance = KEY_SEGMENT.test(whole) && !isForge ? 0 : distance + 1;
    const segment = whole.replace(/\.(?:[a-z]{2,4})?$/, "");
    const bot = BOT.exec(segment)?.[0] ?? "";
    const key = segment.slice(bot.length);
    // An object's ID follows the name of its collection, and not the API's version.
    const followsVersion = index === 2 && /^v\d$/.test(segments[1] ?? "");
    const isDeployHook = distance === 2 && segments[index - 2] === "deploy" && segments[index - 1]?.startsWith("prj_");
    const isLikely = bot || isKeyed || followsVersion || distance <= MAX_KEY_DISTANCE;
    const isKey = isDeployHook ? key !== "" : isLikely && key.length >= 16 && looksGenerated(key);
    return isKey ? [{ start: at + bot.length, end: at + segment.length, kind: "url-path" }] : [];
  });
}

function findPathKeys(text: string): Span[] {
  return scan(text, ADDRESS, (end, { index, 1: host = "", 2: path = "" }) =>
    // The last segment of an RTMP address is the stream's key.
    keysInPath(path, { host, start: end - path.length, isStream: /rtmps?$/.test(textBefore(text, index)) }),
  );
}

export const URL_PATHS: Finder[] = [{ cues: ["://"], find: findPathKeys }];
