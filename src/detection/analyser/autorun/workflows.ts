/**
 * CI workflows and dev containers. Their steps run on a throwaway machine, where installing, deleting and deploying is
 * their job. So only two things count: what happens to the secrets, and code from an unlikely place.
 */
import type { KnownEffect, KnownOrigin } from "../../../contracts/mod.ts";
import { parseAddress } from "../hosts.ts";
import { absolutePath } from "../paths/resolve.ts";
import { type Call, type CallSite, emit, runShell } from "../state.ts";
import { anyHasClass, originsOf, placeholder, UNKNOWN } from "../value-taint.ts";
import { findCommands, findLooseText } from "./config-commands.ts";
import { type ConfigNode, childOf, parseConfig, walkConfig } from "./config-tree.ts";
import { collectEffects, emitAll, isIntrusive } from "./deferred-shell.ts";
import { setVariables } from "./settings-files.ts";

const EXPRESSION = /\$\{\{([^{}]{0,400})\}\}/g;
const ALL_SECRETS = /\btojson\(\s{0,8}secrets\s{0,8}\)/i;
const ONE_SECRET = /\bsecrets(?:\.|\[')(\w+)/;
const JENKINS_STEP = /\bsh\s?\(?\s?(?:script:\s?)?('''|"""|'|")([\s\S]+?)\1/g;
const URL = /https?:\/\/[^\s"')|]{1,512}/g;
/** The address of a tool's installer says so, or is the whole site, as in `https://sh.example.com`. */
const INSTALLER_URL = /install|setup|download|release|upload|\bget\b|\bcli\b|\/bash$|^https:\/\/[^/]+\/?$/i;
const MANY_SECRETS = 3;
const EVERY_SECRET: KnownOrigin = {
  class: ["secret", "environment"],
  target: "toJSON(secrets)",
  label: "Every secret of the repository",
};

/** Replaces each `${{ … }}` by a placeholder, which is tainted if it stands for a secret. */
function fillExpressions({ scope: { state } }: CallSite, text: string): string {
  return text.replace(EXPRESSION, (_, expression: string) => {
    if (ALL_SECRETS.test(expression)) return placeholder(state, [EVERY_SECRET]);
    const name = ONE_SECRET.exec(expression)?.[1];
    return name ? placeholder(state, [{ class: ["secret", "variable"], target: name, label: name }]) : UNKNOWN;
  });
}

function secretsAmong(origins: readonly KnownOrigin[] = []): KnownOrigin[] {
  return origins.filter((origin) => origin.class.includes("secret"));
}

/** The secrets in the files that a workflow keeps as artifacts, which anyone who sees the run can download. */
function uploadedSecrets(call: Call, tree: ConfigNode): KnownOrigin[] {
  const found: KnownOrigin[] = [];
  walkConfig(tree, (step) => {
    if (!childOf(step, /^uses$/)?.value?.includes("upload-artifact")) return;
    for (const path of childOf(childOf(step, /^with$/), /^path$/)?.value?.split("\n") ?? [])
      found.push(...secretsAmong(call.scope.state.files.get(absolutePath(call.scope, path.trim()))?.origins));
  });
  return found;
}

/** Whether an effect is as bad on a CI machine as anywhere. */
function isGrave(effect: KnownEffect): boolean {
  const { kind, action, class: classes = [], carries = [] } = effect;
  if (!isIntrusive(effect)) return false;
  if (kind === "execute")
    return (
      classes.includes("miner") || (["socket", "drop", "bare-ip"] as const).some((name) => anyHasClass(carries, name))
    );
  if (kind !== "send" || anyHasClass(carries, "shell")) return true;
  const isWhole = anyHasClass(carries, "environment") || anyHasClass(carries, "credential-store");
  const isSuspect = classes.includes("drop") || classes.includes("bare-ip");
  return action !== "ssh" && secretsAmong(carries).length > 0 && (isWhole || isSuspect);
}

/** The secrets that a step sends as data to a host that is not theirs, or several at once. */
function straySecrets({ kind, action, class: classes = [], carries }: KnownEffect): KnownOrigin[] {
  if (kind !== "send" || !/^(?:http|socket|dns)$/.test(action ?? "") || !classes.includes("public")) return [];
  if (classes.includes("forge") || classes.includes("registry") || classes.includes("chat")) return [];
  const secrets = secretsAmong(carries).filter((origin) => origin.class.includes("variable"));
  const isHidden = action !== "http" || anyHasClass(carries ?? [], "encoded");
  return isHidden || secrets.length >= MANY_SECRETS
    ? secrets
    : secrets.filter((one) => !one.class.includes("nameless"));
}

/** The source of code that a step pipes into an interpreter, unless it is plainly a tool's installer. */
function strangeCode({ kind, action, carries = [] }: KnownEffect, installers: ReadonlySet<string>): KnownOrigin[] {
  if (kind !== "execute" || action !== "code") return [];
  return carries.filter(({ class: classes, target }) => {
    if (!classes.includes("network")) return classes.includes("decoded");
    if (!classes.includes("public") || classes.includes("vendor") || classes.includes("registry")) return false;
    return !installers.has(target);
  });
}

function report(site: CallSite, write: KnownEffect, carries: KnownOrigin[], value?: string): void {
  if (carries.length > 0)
    emit(site, { kind: "schedule", target: write.target, class: ["ci-job"], label: write.label, value, carries });
}

export function analyseWorkflow(site: CallSite, write: KnownEffect, content: string): void {
  const { state } = site.scope;
  const text = fillExpressions(site, content.replace(/^[ \t]*#.*/gm, ""));
  const tree = parseConfig(write.target, text);
  const commands = /jenkinsfile$/i.test(write.target)
    ? Array.from(text.matchAll(JENKINS_STEP), ([, , line = ""]) => ({ key: "sh", line }))
    : findCommands(tree);
  // This one command of a dev container runs on the developer's own machine.
  const onHost = commands.filter(({ key }) => key === "initializeCommand");
  const steps = commands.filter(({ key }) => key !== "initializeCommand").map(({ line }) => line);
  if (write.action === "edit" || write.action === "append") steps.push(...findLooseText(tree, text));
  emitAll(
    site,
    collectEffects(site, (call) => {
      for (const { line } of onHost) runShell(call, line);
    }),
  );

  const printed: KnownOrigin[] = [];
  const uploaded: KnownOrigin[] = [];
  const effects = collectEffects(site, (call) => {
    setVariables(call, tree);
    for (const step of steps) {
      // The log masks a secret only as it is spelled, so an encoded one can be read there.
      const output = originsOf(state, runShell(call, step));
      if (anyHasClass(output, "encoded") && !/GITHUB_(?:ENV|OUTPUT)|add-mask/.test(step))
        printed.push(...secretsAmong(output));
    }
    uploaded.push(...uploadedSecrets(call, tree));
  });
  emitAll(site, effects.filter(isGrave));
  const others = effects.filter((effect) => !isGrave(effect));
  for (const effect of others) report(site, write, straySecrets(effect), `sends it to ${effect.target}`);
  const urls = text.match(URL)?.filter((url) => INSTALLER_URL.test(url));
  const installers = new Set(urls?.map((url) => parseAddress(state, url).host));
  for (const effect of others) report(site, write, strangeCode(effect, installers));
  report(site, write, printed, "prints it past the log's masking");
  report(site, write, uploaded, "keeps it in an artifact");
  if (originsOf(state, text).includes(EVERY_SECRET)) report(site, write, [EVERY_SECRET], "hands it to a step");
}
