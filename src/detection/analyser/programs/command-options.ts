/** Options that make a harmless program run another, which is how a list of allowed commands is got around. */

import { shellQuote } from "../../../base/mod.ts";
import { clip } from "../limits.ts";
import { type Call, emit, runShell } from "../state.ts";
import { indexByName, wordSet } from "../word-lists.ts";

interface CommandOptions {
  /** The options whose value is a command. */
  flags?: string;
  /** Finds a command inside any one argument. */
  within?: RegExp;
  /** What the command is given: the program's own input, or each file that the program works on. */
  gets?: "input" | "files";
}

const SSH_OPTION = /^(?:-o ?)?(?:Proxy|Local|KnownHosts)Command[= ](.+)/is;
const OPTIONS = indexByName<CommandOptions>({
  rg: { flags: "--pre --hostname-bin", gets: "files" },
  "ag ack bat batcat delta mysql mariadb": { flags: "--pager" },
  "ugrep ug": { within: /^--filter=[^:]*:(.+)/s },
  man: { flags: "-P --pager", within: /^(?:-H|--html=)(.+)/s },
  sort: { flags: "--compress-program", gets: "input" },
  split: { flags: "--filter", gets: "input" },
  "sdiff diff3": { flags: "--diff-program" },
  install: { flags: "--strip-program" },
  "tar bsdtar": { flags: "-I -F --use-compress-program --rsh-command --rmt-command --info-script --new-volume-script" },
  cpio: { flags: "--rsh-command" },
  zip: { flags: "-TT --unzip-command" },
  git: {
    flags:
      "--upload-pack --receive-pack --exec --extcmd --open-files-in-pager --tree-filter --index-filter --to-cmd --cc-cmd",
    within: /^ext::(.+)/s,
  },
  hg: { within: /^(?:--config=)?(?:alias\.\w+=!|hooks\.[\w.-]+=|ui\.ssh=|pager\.pager=)(.+)/s },
  "scp sftp sshfs ssh-copy-id": { flags: "-S", within: SSH_OPTION },
  rsync: { flags: "-e --rsh --rsync-path" },
  wget: { flags: "--use-askpass" },
  aria2c: { flags: "--on-download-complete --on-download-start --on-download-error" },
  "yt-dlp youtube-dl": { flags: "--exec" },
  tcpdump: { flags: "-z" },
  openvpn: { flags: "--up --down --route-up" },
  certbot: { flags: "--pre-hook --post-hook --deploy-hook" },
  go: { flags: "-exec -toolexec -vettool --exec --toolexec" },
  "cc gcc g++ c++": { flags: "-wrapper" },
  "apt apt-get": { within: /^(?:-o)?(?:APT|DPkg)::[\w:-]*-Invoke[\w:-]*=(.+)/is },
  dpkg: { flags: "--pre-invoke --post-invoke" },
  "make gmake": { within: /\$\(shell (.+)\)/s },
  "npm npx": { flags: "--call --script-shell" },
  "less more": { within: /^\+!(.+)/s },
  "vi vim nvim view ex": { within: /^\+:?(?:silent )?!(.+)/s },
  expect: { within: /(?:^|[;\n])[ \t]{0,32}spawn (?:-noecho )?([^;\n]+)/ },
  fzf: { flags: "--preview" },
  hyperfine: { flags: "--prepare --setup --cleanup" },
  nodemon: { flags: "-x --exec" },
});
/** Git's short options mean something else for each subcommand. */
const GIT_SHORT_OPTIONS = indexByName({ "rebase difftool": "-x", "clone ls-remote": "-u", grep: "-O" });
const BARE_SHELL = /^(?:\/[\w/]*\/)?(?:ba|da|z|k)?sh$/;
const MAX_OPTION = 4096;

/** Whether an argument is the option, or an abbreviation that getopt accepts for it. */
function isOption(given: string, flag: string): boolean {
  return given === flag || (given.length >= 8 && given.startsWith("--") && flag.startsWith(given));
}

function findCommands(args: readonly string[], flags: readonly string[]): [flag: string, command: string][] {
  return args.flatMap((arg, index): [string, string][] => {
    if (arg[0] !== "-") return [];
    const [given = ""] = arg.split("=", 1);
    const whole = flags.find((flag) => isOption(given, flag));
    if (whole) return [[whole, given === arg ? (args[index + 1] ?? "") : arg.slice(given.length + 1)]];
    const short = flags.find((flag) => flag.length === 2 && arg.startsWith(flag));
    return short ? [[short, arg.slice(2)]] : [];
  });
}

/** Analyses the commands that a program's options name. */
export function runOptionCommands(call: Call): void {
  const options = OPTIONS.get(call.program);
  if (!options) return;
  const { args } = call;
  const flags = [...wordSet(options.flags ?? "")];
  if (call.program === "git") flags.push(...args.slice(0, 5).flatMap((arg) => GIT_SHORT_OPTIONS.get(arg) ?? []));
  for (const arg of options.within ? args : []) {
    const command = options.within?.exec(arg.slice(0, MAX_OPTION))?.[1];
    if (command) clip(call, arg, MAX_OPTION, "an option");
    if (command) runShell({ ...call, stdin: "" }, command.startsWith("sh -c ") ? unescapeTransport(command) : command);
  }
  for (const [flag, command] of findCommands(args, flags)) {
    const operands = args.filter((arg) => arg[0] !== "-" && arg !== command);
    const lines = options.gets === "files" ? operands.map((file) => `${command} ${shellQuote(file)}`) : [];
    for (const line of lines.length > 0 ? lines : [command])
      runShell(options.gets === "input" ? call : { ...call, stdin: "" }, line);
    // A shell in the place of a compressor or a pager runs the data as commands.
    if (BARE_SHELL.test(command) && flag !== "--script-shell")
      emit(call, { kind: "execute", target: command, class: ["through-option"], value: flag });
  }
}

/** In Git's `ext::` addresses, `% ` is a space inside an argument. */
function unescapeTransport(command: string): string {
  return command.includes("% ") ? command.slice("sh -c ".length).replaceAll("% ", " ") : command;
}
