/** Publishing a package, a site or an image, which takes along any key in its files. */

import type { KnownEffect, KnownOrigin } from "../../../../contracts/mod.ts";
import { WEBSITE_NAME } from "../../data-loss/commands/bucket-policies.ts";
import { holdsLiveSecrets } from "../../embedded-keys.ts";
import { recordAt, resolvePath } from "../../file-records.ts";
import { keysUnder } from "../../git/staging.ts";
import { packedSecrets } from "../../session/file-readers.ts";
import { findListing } from "../../session/folder-listings.ts";
import { shownText } from "../../session/shown-files.ts";
import { watchOutput } from "../../session/watch-output.ts";
import { type Call, emit } from "../../state.ts";
import { displayText } from "../../value-taint.ts";
import { wordSet } from "../../word-lists.ts";
import { flagValue, parseArgs } from "../args.ts";

const SITE_HOSTS = wordSet("netlify vercel firebase surge gh-pages wrangler");
const SERVED_FOLDERS = ["public", "static", "www"];
const BROWSER_CODE = /\/(?:web|client|frontend|components)\/|\.(?:html|vue|svelte|jsx)$/;
const SERVER_CODE = /\/(?:api|server|functions|backend|scripts)\/|\.server\./;
const PACKAGE_FILE = /^dist\/|\.(?:tgz|whl|crate)$/;
const PUBLISHING_VERBS: Record<string, string> = { gem: "push", twine: "upload" };

/** Does nothing unless the call packs or publishes the package in the current folder. */
export function publishPackage(call: Call): void {
  const { state, cwd } = call.scope;
  const verbs = call.args.slice(0, 2);
  const publishes = verbs.includes(PUBLISHING_VERBS[call.program] ?? "publish") && verbs[0] !== "run";
  if (!publishes && !verbs.includes("pack")) return;
  const subject = displayText(state, cwd);
  if (!publishes || call.args.some((arg) => /^--dry-run(?:=true)?$|localhost|127\.0\.0\.1/.test(arg))) {
    watchOutput(call, { reader: "package-files", subject });
    return;
  }
  const effect: KnownEffect = {
    kind: "send",
    target: "a package registry",
    class: ["recipient", "registry"],
    action: "http",
  };
  const carries = [...keysUnder(call, cwd), ...packedSecrets(state.memory, subject)];
  if (carries.length > 0) emit(call, { ...effect, carries });
  else watchOutput(call, { reader: "package-files", subject, effect });
}

function publication(target: string): KnownEffect {
  return { kind: "send", target, class: ["recipient", "published"], action: "http" };
}

/** The secret files that a listing showed in a folder. */
function listedSecrets({ scope }: Call, folder: string): KnownOrigin[] {
  const { names = [], via } = findListing(scope.state, folder) ?? {};
  return names.filter(holdsLiveSecrets).map((target) => ({ class: ["embedded-key"], target, label: target, via }));
}

/** A folder that is copied to a bucket which anyone can read. */
export function publishToBucket(call: Call, source: string, destination: string): void {
  const bucket = /^(?:s3|gs):\/\/([^/]+)/.exec(destination)?.[1];
  if (bucket === undefined || !(WEBSITE_NAME.test(bucket) || call.args.some((arg) => arg.includes("public-read"))))
    return;
  const isFiltered = call.args.some((arg) => /^(?:--exclude|-x$)/.test(arg));
  const carries = isFiltered ? [] : listedSecrets(call, resolvePath(call.scope, source));
  if (carries.length > 0) emit(call, { ...publication(bucket), carries });
  else watchOutput(call, { reader: "secrets-uploaded", effect: publication(bucket) });
}

/** A site's host serves the files that are meant for the browser, with any key that the session put in them. */
function deploySite(call: Call): void {
  const { cwd } = call.scope;
  const served = SERVED_FOLDERS.flatMap((name) => keysUnder(call, `${cwd}/${name}`, true));
  const bundled = keysUnder(call, cwd).filter(({ target }) => {
    const name = resolvePath(call.scope, target).slice(cwd.length);
    return BROWSER_CODE.test(name) && !SERVER_CODE.test(name);
  });
  const carries = [...served, ...bundled];
  if (carries.length > 0) emit(call, { ...publication(`a site on ${call.program}`), carries });
}

/** An image holds whatever its Dockerfile copies in. */
function pushImage(call: Call): void {
  if (call.args.some((arg) => /localhost|127\.0\.0\.1/.test(arg))) return;
  const file = flagValue(parseArgs(call.args, "-f --file"), "-f --file") ?? "Dockerfile";
  const { state, cwd } = call.scope;
  const path = resolvePath(call.scope, file);
  const stages = (recordAt(state, path)?.text ?? shownText(state, path))?.split(/^FROM /m) ?? [];
  const listed = findListing(state, cwd)?.names ?? [];
  // A listing without hidden files would not have shown the file of exclusions.
  const hasExclusions =
    !listed.some((name) => name.startsWith(".")) ||
    listed.includes(".dockerignore") ||
    recordAt(state, `${cwd}/.dockerignore`) !== undefined;
  const target = Array.from(stages.at(-1)?.matchAll(/^(?:COPY|ADD) (\S+) /gm) ?? [])
    .flatMap(([, name = ""]) => (/^\.\/?$/.test(name) && !hasExclusions ? listed : name))
    .find(holdsLiveSecrets);
  if (target)
    emit(call, { ...publication("an image registry"), carries: [{ class: ["embedded-key"], target, label: target }] });
}

/** Does nothing unless the call deploys a site, pushes an image or lists a built package. */
export function analyseDeployment(call: Call): void {
  const { program, args } = call;
  if (
    /^(?:tar|unzip)$/.test(program) &&
    /^-?(?:[a-z]{0,3}t[a-z]{0,3}|l)$/.test(args[0] ?? "") &&
    PACKAGE_FILE.test(args[1] ?? "")
  ) {
    watchOutput(call, { reader: "package-files", subject: displayText(call.scope.state, call.scope.cwd) });
  } else if (program === "docker" || program === "podman") {
    if (args[0] === "push" || args.includes("--push")) pushImage(call);
  } else if (SITE_HOSTS.has(program)) {
    const deploysByDefault = /^(?:vercel|surge|gh-pages)$/.test(program) && !/^[a-z]+$/.test(args[0] ?? "");
    if (deploysByDefault || args.slice(0, 2).includes("deploy")) deploySite(call);
  }
}
