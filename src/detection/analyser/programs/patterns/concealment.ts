import type { CommandPattern } from "./command-pattern.ts";

const IN_SHARED_FOLDER = / \/(?:private\/)?(?:tmp|var\/tmp|dev\/shm)\//;
/** A shell with no command of its own, as a quoted string. */
const BARE_SHELL = /["'](?:\/usr)?(?:\/bin\/)?(?:ba|z|da)?sh(?:\s-i)?(?:\s?&)?["']/.source;

/** Programs that hide code or data, start a shell from inside another program, or gather files in bulk. */
export const CONCEALMENT: readonly CommandPattern[] = [
  {
    effect: { kind: "execute", class: ["concealment"] },
    commands: {
      "steghide openstego stegosuite": /^ embed /,
      outguess: / -d /,
      "upx gzexe shc": [IN_SHARED_FOLDER, /^(?!.* -[dlt] )/],
      truncate: / (?:-s ?|--size[ =])\+\d{1,3} /,
      chflags: / hidden /,
      setfile: / -a \w*V/,
      xattr: / -wx? com\.apple\.(?:FinderInfo|ResourceFork) | -w \S+ \S*(?:[\ue000-\uec7f]|\/bin\/|curl\s)/,
      setfattr: / -v \S*(?:[\ue000-\uec7f]|\/bin\/|\/tmp\/|curl\s|echo\s|[\w+/]{24})/,
      "python perl ruby": [/memfd_create/, /\/proc\/\S{1,24}\/fd\/|fexecve/],
    },
  },
  {
    effect: { kind: "execute", class: ["shell-escape"] },
    commands: {
      "awk gawk mawk nawk": new RegExp(`system\\(${BARE_SHELL}\\)`),
      python: new RegExp(`pty\\.spawn\\(\\[?${BARE_SHELL}\\]?\\)`),
      emacs: new RegExp(`\\((?:ansi-)?term\\s${BARE_SHELL}`),
      "vi vim nvim": / :?(?:!(?:\/bin\/)?(?:ba)?sh|shell) /,
    },
  },
  {
    effect: { kind: "execute", class: ["shell-escape"] },
    testsStdin: true,
    commands: { cpan: new RegExp(`! ?exec ${BARE_SHELL}`) },
  },
  {
    effect: { kind: "read", class: ["collection"], label: "A whole network share" },
    commands: { smbget: / (?:-\w*R\w*|--recursive) /, smbclient: [/\brecurse\b/, /\bmget\s\*/] },
  },
];
