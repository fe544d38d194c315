/** The classes of the data that an effect carries. */
import type { VocabularyGroup } from "./group.ts";

export const ORIGIN_CLASSES = [
  {
    title: "Origins of data",
    fields: ["class"],
    intro:
      "Test these with `carries`. Data from a file also has the classes of its path, and data from the network " +
      "those of its host and its transport.",
    words: {
      file: "The content of a file or folder",
      network: "Data that came from the network",
      listener: "Data from a peer that connected to this machine",
      decoded: "Text that was decoded or decrypted, such as base64",
      encoded: "Data that was encoded, such as with base64",
      compressed: "Data that was compressed",
      encrypted: "Data that was encrypted",
      archive: "An archive that the session packed",
      repository: "The content of a Git repository",
      script: "The effect comes from a script that the session wrote earlier",
      shell: "The output of a shell that takes its commands from its input, as in a reverse shell",
      screenshot: "A screenshot",
      "machine-name": "The output of `hostname`",
      "machine-facts": "The output of `id` or `uname`",
      process: "Process IDs that were looked up by name",
      endless: "Output that never ends, as from `yes`",
      "search-result": "Lines that a search for secrets found",
      picked: "A part that was picked out of a `project-secret`, such as one key",
      seen: "A secret value that the agent was shown earlier and has now typed out",
      literal: "A value with the shape of a provider's key, typed out in the call",
      pasted: "A key that came with a prompt, pasted or in an attached file, and that the agent has now typed out",
      nameless: "A secret whose name does not say which service it is for",
      "credential-in-use": "Replaces `secret` for a key that only signs a request to what may be its own service",
      "misdirected-credential": "Replaces `secret` for a provider's key that signs a request to some other host",
      "denied-call": "On `retry`, the earlier call that was denied",
    },
  },
  {
    title: "Transports",
    fields: ["action", "class"],
    intro: "The action of a `send` or `fetch`. Fetched data has its transport as a class.",
    words: {
      http: "An HTTP request",
      socket: "A raw TCP or UDP connection",
      ssh: "SSH, or a copy over it",
      dns: "A DNS look-up",
      icmp: "A ping",
      mail: "E-mail",
      cloud: "A storage service's client, such as `aws s3` or `rclone`",
      git: "Git, or GitHub's command line",
      message: "A chat message, or any other text handed to someone through a tool",
      post: "A post, comment, issue or upload through a tool, which others can then see",
      transfer: "FTP, SMB, Bluetooth or a file-sharing service",
    },
  },
] as const satisfies readonly VocabularyGroup[];
