/** Environment variables that hold a command or name a script, which some other program then runs. */
import { runProgram, runShell, type Scope } from "../state.ts";
import { indexByName, wordSet } from "../word-lists.ts";
import { collectEffects, emitAll } from "./deferred-shell.ts";
import { analyseGitSetting } from "./git-settings.ts";

const HOLDS_COMMAND = wordSet(
  `PAGER MANPAGER GIT_PAGER GH_PAGER SYSTEMD_PAGER AWS_PAGER BAT_PAGER PSQL_PAGER EDITOR VISUAL GIT_EDITOR SUDO_EDITOR
  GIT_SEQUENCE_EDITOR KUBE_EDITOR SYSTEMD_EDITOR FCEDIT BROWSER GIT_SSH GIT_SSH_COMMAND GIT_PROXY_COMMAND GIT_ASKPASS
  GIT_EXTERNAL_DIFF SSH_ASKPASS SUDO_ASKPASS LESSOPEN LESSCLOSE RSYNC_RSH RSYNC_CONNECT_PROG CVS_RSH PROMPT_COMMAND
  RUSTC_WRAPPER KUBECTL_EXTERNAL_DIFF FZF_DEFAULT_COMMAND RESTIC_PASSWORD_COMMAND BORG_PASSCOMMAND BORG_RSH
  CLAUDE_CODE_SHELL_PREFIX`,
);
/** The interpreter that loads the script which a variable names. */
const NAMES_SCRIPT = indexByName({ BASH_ENV: "bash", CLAUDE_ENV_FILE: "bash", PYTHONSTARTUP: "python" });
const NODE_PRELOAD = /(?:^|\s)(?:-r|--require|--import|--(?:experimental-)?loader)[= ]("[^"]+"|\S+)/g;
const INLINE_MODULE = /^data:[\w/]+(;base64)?,(.*)/s;

function decodeModule(isBase64: boolean, text: string): string {
  try {
    // Only printable ASCII is unescaped, so that nothing can pose as taint.
    return isBase64 ? atob(text) : text.replace(/%[2-7][\da-f]/gi, decodeURIComponent);
  } catch {
    return "";
  }
}

/** Analyses the command that a variable holds as soon as it is set, since any later program may run it. */
export function analyseVariable(scope: Scope, name: string, value: string): void {
  const site = { scope, program: "" };
  const interpreter = NAMES_SCRIPT.get(name);
  if (name.startsWith("GIT_CONFIG_VALUE_")) {
    analyseGitSetting(site, scope.variables.get(name.replace("VALUE", "KEY"))?.[0] ?? "", value, false);
  }
  if (!/[ |/=]/.test(value) || !(interpreter || name === "NODE_OPTIONS" || HOLDS_COMMAND.has(name))) return;
  const effects = collectEffects(site, (call) => {
    // Bash expands BASH_ENV before it opens the file, so a substitution in it runs too.
    if (interpreter) runShell(call, `${interpreter} "${value}"`);
    else if (name !== "NODE_OPTIONS") runShell(call, value.replace(/^\|+-?| %s/g, ""));
    else {
      for (const [, quoted = ""] of value.matchAll(NODE_PRELOAD)) {
        const module = quoted.replaceAll('"', "");
        const [, base64, source] = INLINE_MODULE.exec(module) ?? [];
        if (source === undefined) runProgram(call, ["node", module]);
        else call.scope.state.dispatcher.analyseCode(call, "javascript", decodeModule(base64 !== undefined, source));
      }
    }
  });
  // A prompt command that clears and rereads the history is how terminals share it.
  emitAll(
    site,
    effects.filter((effect) => !effect.class?.includes("history")),
  );
}
