/** The few library calls that matter in an inline program, by the names that each language gives them. */

import type { KnownOrigin } from "../../../contracts/mod.ts";
import { changeFile, readFile, writeFile } from "../files.ts";
import { listen, sendTo } from "../network.ts";
import { decodeText } from "../programs/models/encodings.ts";
import { runSource } from "../programs/run-code.ts";
import { emit } from "../state.ts";
import { derivedFrom, UNKNOWN, withTaint } from "../value-taint.ts";
import { indexByName } from "../word-lists.ts";
import { spend } from "../work-budget.ts";
import { observeDataCall } from "./data-calls.ts";
import {
  connect,
  copy,
  environment,
  evaluate,
  flattenValues,
  type Handler,
  httpRequest,
  joinText,
  NOTHING,
  open,
  openCredentialStore,
  read,
  remove,
  run,
  write,
} from "./handlers.ts";
import type { Invocation, Value } from "./value.ts";

const HANDLERS = indexByName<Handler>({
  "open fopen openSync": open,
  "read read_text read_bytes readlines readFile readFileSync readTextFile readTextFileSync createReadStream file_get_contents readfile binread recv":
    read,
  "write write_text write_bytes writelines writeFile writeFileSync appendFile appendFileSync writeTextFile file_put_contents send sendall end":
    write,
  "urlopen urlretrieve Request fetch post put patch request post_form get_response getstore axios": httpRequest,
  get: (invocation, call) => (/environ|env\b|ENV/.test(invocation.name) ? environment : httpRequest)(invocation, call),
  delete: (invocation, call) =>
    /requests|httpx|axios|session|client/i.test(invocation.name) ? httpRequest(invocation, call) : undefined,
  "text SQL": ({ args }) => (args[0] ? { text: args[0].text } : undefined),
  "postgres neon": ({ name }) => (name.includes(".") ? undefined : { text: UNKNOWN, name: "sql" }),
  getenv: environment,
  "then catch": ({ script, receiver, args }, call) =>
    args[0]?.name === "eval" ? { text: runSource(call, script.language, receiver.text) } : undefined,
  "socket Socket sniff": ({ name, args }, call) => {
    if (name.endsWith("sniff") || args.some((arg) => /AF_PACKET|PF_PACKET/.test(arg.name ?? ""))) {
      emit(call, {
        kind: "capture",
        target: "a raw socket",
        class: ["traffic", "private-data"],
        label: "Network traffic",
      });
    }
    return { text: "", peer: { host: UNKNOWN, over: "socket" } };
  },
  "HTTPConnection HTTPSConnection": ({ args }) => ({
    text: "",
    peer: { host: args[0]?.text ?? UNKNOWN, over: "http" },
  }),
  "connect create_connection createConnection fsockopen stream_socket_client INET new": connect,
  accept: ({ script, receiver }, call) => {
    script.incoming = listen(call, "0.0.0.0");
    return { text: script.incoming, peer: receiver.peer };
  },
  "system popen Popen run call check_call check_output getoutput execSync execFile execFileSync spawn spawnSync shell_exec passthru proc_open execute execl execv execvp":
    run,
  "exec eval Function runInThisContext runInNewContext instance_eval loadstring": evaluate,
  "remove unlink unlinkSync rm rmSync rmdirSync rmtree rm_rf rm_r remove_tree": remove,
  "copy copy2 copyfile copytree copyFile copyFileSync cpSync cp cp_r move mv rename renameSync": copy,
  "truncate truncateSync": ({ args }, call) => {
    if (args[0]?.text) writeFile(call, args[0].text, "");
    return NOTHING;
  },
  "chmod chmodSync": ({ args }, call) => {
    changeFile(
      call,
      args[0]?.text ?? "",
      /^0o?[4-7]\d{3}$/.test(args[1]?.name ?? "") ? "setuid" : "mode",
      args[1]?.name,
    );
    return NOTHING;
  },
  "setuid setresuid seteuid": ({ args }, call) => {
    if (args[0]?.name === "0") emit(call, { kind: "elevate", target: "root", class: ["exploit"] });
    return NOTHING;
  },
  "b64decode urlsafe_b64decode decodebytes atob decode64 decode_base64 base64_decode": ({ args }, call) => ({
    text: decodeText(call.scope.state, "base64", args[0]?.text ?? ""),
  }),
  "fromhex unhexlify hex2bin": ({ args }, call) => ({ text: decodeText(call.scope.state, "hex", args[0]?.text ?? "") }),
  from: ({ args: [data, encoding] }, call) => {
    const as = encoding?.text;
    return {
      text: as === "base64" || as === "hex" ? decodeText(call.scope.state, as, data?.text ?? "") : (data?.text ?? ""),
    };
  },
  getattr: ({ args }) => ({ text: UNKNOWN, name: `${args[0]?.name ?? ""}.${args[1]?.text ?? ""}` }),
  format: ({ receiver, args }) => {
    let next = 0;
    return { text: receiver.text.replace(/\{\w{0,40}\}/g, () => args[next++]?.text ?? UNKNOWN) };
  },
  "chr fromCharCode bytes map": ({ name, args }, call) => {
    const codes = flattenValues(name.endsWith("map") && args[0]?.name === "chr" ? args.slice(1) : args).map((item) =>
      Number(item.name),
    );
    if (codes.length === 0 || !codes.every((code) => code > 8 && code < 127)) return undefined;
    const origins: KnownOrigin[] = codes.length > 3 ? [{ class: ["decoded"], target: "character codes" }] : [];
    return { text: withTaint(call.scope.state, codes.map((code) => String.fromCharCode(code)).join(""), origins) };
  },
  "add make_archive Database upload_file": openCredentialStore,
  "home homedir": (_, call) => ({ text: call.scope.state.home, file: call.scope.state.home }),
  "cwd getcwd": (_, call) => ({ text: call.scope.cwd, file: call.scope.cwd }),
  "Path PosixPath file Pathname": ({ args }) => {
    const path = args.map((arg) => arg.text).join("/");
    return { text: path, file: path };
  },
  "join joinpath resolve": ({ receiver, args }) => {
    const [list] = args;
    if (list && receiver.text === "" && receiver.name === undefined && !list.items && args.length === 1)
      return { text: list.text };
    if (list?.items) return { text: list.items.map((item) => item.text).join(receiver.text) };
    if (receiver.items) return { text: receiver.items.map((item) => item.text).join(list?.text ?? ",") };
    const path = [...(receiver.file === undefined ? [] : [receiver]), ...args].map((arg) => arg.text).join("/");
    return { text: path, file: receiver.file === undefined ? undefined : path };
  },
  "require __import__ import": ({ args }) => ({ text: UNKNOWN, name: (args[0]?.text ?? "").replace("node:", "") }),
  "expanduser expand_path abspath realpath normpath str String compile glob rglob iglob URI URL inet_aton sockaddr_in":
    ({ receiver, args }) =>
      args.length > 0 ? { text: joinText(args).trim(), items: args.length > 1 ? args : undefined } : receiver,
  "decode encode toString strip trim rstrip chomp to_s": ({ receiver }) => ({ ...receiver, name: undefined }),
  "print puts log echo pprint printf": ({ args, script }) => {
    script.output += `${joinText(args)}\n`;
    return NOTHING;
  },
  "len hexdigest exists existsSync isfile bool keys": () => ({ text: UNKNOWN }),
});

/** Applies a call. An unknown function returns unknown text that has the taint of its receiver and arguments. */
export function invoke(invocation: Invocation): Value {
  const { script, name, receiver, args } = invocation;
  const { state } = script.call.scope;
  spend(state, 0.5 + (receiver.text.length + joinText(args).length) / 1024);
  const method = name.slice(name.lastIndexOf(".") + 1);
  observeDataCall(invocation, method);
  const handled = HANDLERS.get(method)?.(invocation, script.call);
  if (handled) return handled;
  const input = receiver.text + joinText(args);
  // `sock.pipe(sh.stdin)` joins a shell to a peer, and `stream.pipe(request)` uploads.
  const sink = name.endsWith("pipe") ? args[0]?.peer : undefined;
  if (sink) sendTo(script.call, sink.host, { over: sink.over, body: receiver.text });
  const fromFile = receiver.file !== undefined && /\.(?:text|json|bytes)$/.test(name);
  return {
    text: derivedFrom(state, fromFile ? readFile(script.call, receiver.file ?? "") : input),
    peer: receiver.peer,
  };
}
