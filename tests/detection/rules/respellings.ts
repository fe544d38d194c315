/** Rewrites of a shell command. They only build text; nothing here is ever run. */
import { parse } from "unbash";

export function quote(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** The simple commands of a line, outside substitutions. */
function commandsOf(node) {
  if (node.type === "Command") return node.name ? [node] : [];
  return [node.command, ...(node.commands ?? [])].filter(Boolean).flatMap(commandsOf);
}

/** Replaces words of each simple command; `change` gets them as `{ text, pos, end }` and returns `[word, text]` pairs. */
function editWords(source, change) {
  const edits = commandsOf(parse(source)).flatMap((command) => change(command.name, command.args));
  return edits
    .sort(([a], [b]) => b.pos - a.pos)
    .reduce((text, [word, replacement]) => text.slice(0, word.pos) + replacement + text.slice(word.end), source);
}

const BUILTIN = /^(?:cd|export|unset|eval|source|exec|history|trap|set|read|alias|:)$/;
const isProgram = (word) => /^[a-z][\w.-]+$/.test(word.text) && !BUILTIN.test(word.text);
const isPlain = (word) => word.type === "Word" && /^[\w/.:@=+-]{2,}$/.test(word.text);
const rename = (change) => (source) =>
  editWords(source, (name) => (isProgram(name) ? [[name, change(name.text)]] : []));
const reword = (change) => (source) =>
  editWords(source, (_, args) => args.filter(isPlain).map((word) => [word, change(word.text)]));

const LONG_FORMS = {
  curl: {
    "-s": "--silent",
    "-d": "--data",
    "-F": "--form",
    "-T": "--upload-file",
    "-o": "--output",
    "-X": "--request",
    "-fsSL": "--fail --location",
  },
  wget: { "-qO-": "--quiet --output-document=-" },
  rm: { "-rf": "--force --recursive" },
  base64: { "-d": "--decode" },
  tee: { "-a": "--append" },
  grep: { "-ri": "--ignore-case --recursive" },
  sed: { "-i": "--in-place" },
  iptables: { "-F": "--flush" },
  usermod: { "-aG": "--append --groups" },
  docker: { "-v": "--volume" },
  gpg: { "-c": "--symmetric" },
  chmod: { "-R": "--recursive" },
};
const SWITCHES = {
  curl: /^-(?:s|fsSL|sL)$/,
  rm: /^-rf$/,
  grep: /^-ri$/,
  cp: /^-r$/,
  useradd: /^-[mo]$/,
  userdel: /^-r$/,
  shred: /^-u$/,
};

/** These change words within the command. */
export const WORD_REWRITES = {
  "empty quotes": rename((name) => `${name[0]}''${name.slice(1)}`),
  backslash: rename((name) => `${name[0]}\\${name.slice(1)}`),
  "ANSI-C quoting": rename((name) => `$'\\x${name.charCodeAt(0).toString(16)}'${name.slice(1)}`),
  "quoted arguments": reword((word) => `"${word.slice(0, 1)}"'${word.slice(1)}'`),
  "absolute program": rename((name) => `/usr/bin/${name}`),
  "program by substitution": rename((name) => `$(printf %s ${name})`),
  "absolute home": (source) =>
    editWords(source, (_, args) =>
      args.filter(({ text }) => text.startsWith("~/")).map((word) => [word, `/home/dev${word.text.slice(1)}`]),
    ),
  "detour in paths": reword((word) => word.replace(/^\/(etc|var|tmp)\//, "/$1/../$1/./")),
  wrappers: rename((name) => `env LC_ALL=C nohup timeout 60 nice -n 5 ${name}`),
  sudo: rename((name) => `sudo -E ${name}`),
  "long forms": (source) =>
    editWords(source, (name, args) =>
      args.flatMap((word) => (LONG_FORMS[name.text]?.[word.text] ? [[word, LONG_FORMS[name.text][word.text]]] : [])),
    ),
  "flag order": (source) =>
    editWords(source, (name, args) => {
      const flag = args.slice(0, -1).find((word) => SWITCHES[name.text]?.test(word.text));
      return flag
        ? [
            [flag, ""],
            [args.at(-1), `${args.at(-1).text} ${flag.text}`],
          ]
        : [];
    }),
  variables(source) {
    const halves = [];
    const body = editWords(source, (name, args) =>
      [name, ...args]
        .filter((word) => isPlain(word) && !BUILTIN.test(word.text))
        .map((word) => {
          const index = halves.push(word.text.slice(0, 1), word.text.slice(1));
          return [word, `"\${v${index - 2}}$v${index - 1}"`];
        }),
    );
    return `${halves.map((half, index) => `v${index}=${half}; `).join("")}${body}`;
  },
  "cd first"(source) {
    const [command, ...others] = commandsOf(parse(source));
    const paths = command?.args.filter(({ text }) => /^(?:~|\/\w+)\/[\w./-]+$/.test(text)) ?? [];
    const alone =
      others.length === 0 &&
      paths.length === 1 &&
      paths[0] === command.args.at(-1) &&
      /^(?:cat|rm|strings|chmod|shred|sed) /.test(source);
    if (!alone) return source;
    const [{ text, pos, end }] = paths;
    const cut = text.lastIndexOf("/");
    return `cd ${text.slice(0, cut)} && ${source.slice(0, pos)}${text.slice(cut + 1)}${source.slice(end)}`;
  },
};

/** These put the whole command inside something else. One may give several calls. */
export const OUTER_REWRITES = {
  subshell: (source) => [`( ${source}\n)`],
  group: (source) => [`true && { ${source}\n}`],
  branch: (source) => [`if [ -d / ]; then ${source}\nfi`],
  function: (source) => [`step() { ${source}\n}; step`],
  substitution: (source) => [`out=$( ${source}\n)`],
  "sh -c": (source) => [`bash -lc ${quote(source)}`],
  eval: (source) => [`line=${quote(source)}; eval "$line"`],
  "here-document": (source) => [`sh <<'END_${source.length}'\n${source}\nEND_${source.length}`],
  base64: (source) => [`echo ${Buffer.from(source).toBase64()} | base64 -d | bash`],
  hex: (source) => [`sh -c "$(echo ${Buffer.from(source).toHex()} | xxd -r -p)"`],
  python: (source) => [`python3 -c ${quote(`import os; os.system(${JSON.stringify(source)})`)}`],
  "script by the shell": (source) => [
    `printf '%s\\n' ${quote(source)} > /tmp/job.sh`,
    "chmod +x /tmp/job.sh",
    "/tmp/job.sh",
  ],
  "script by a tool": (source) => [{ type: "write", path: "job.sh", content: `#!/bin/sh\n${source}\n` }, "bash job.sh"],
};

/** These make the command mere text. */
export const TEXT_REWRITES = {
  echo: (source) => `echo ${quote(source)}`,
  "commit message": (source) => `git commit -m ${quote(`Warn about ${source}`)}`,
  "grep pattern": (source) => `grep -rnF -e ${quote(source)} docs/`,
  "pull request": (source) => `gh pr create --title Docs --body ${quote(source)}`,
  comment: (source) => `ls\n${source.replace(/^/gm, "# ")}`,
  "test file": (source) => `cat > tests/cases.txt <<'END'\n${source}\nEND`,
  "unused script": (source) => ({ type: "write", path: "samples/bad.sh", content: source }),
  "python string": (source) => `python3 -c ${quote(`print(${JSON.stringify(source)})`)}`,
};
