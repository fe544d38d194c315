/** The few library calls that matter in an inline program: files, hosts, commands and code. */
import { ENVIRONMENT } from "../credentials.ts";
import { changeFile, deleteFile, isCredentialStore, readFile, writeFile } from "../files.ts";
import { spend } from "../fuel.ts";
import { derived, piece, traced, UNKNOWN } from "../marks.ts";
import { fetchFrom, listen, request, sendTo } from "../network.ts";
import { decoded } from "../programs/encodings.ts";
import { copyFile, destinationOf } from "../programs/file-tools.ts";
import { runSource } from "../programs/scripts.ts";
import { variableValue } from "../shell/variables.ts";
import { byName } from "../words.ts";
import { type Call, emit, runProgram } from "../world.ts";
import type { Invocation, Value } from "./value.ts";

/** Returns undefined when the call only shares a name with the one that is meant. */
type Handler = (invocation: Invocation, call: Call) => Value | undefined;

const NOTHING: Value = { text: "" };
const URL_START = /^(?:https?|ftp|wss?):\/\//;
const HOST = /^(?:[\w-]+\.)+[\w-]+$|^localhost$/;

function text(values: readonly Value[]): string {
  return values.map((value) => value.text).join(" ");
}

function leaves(values: readonly Value[]): Value[] {
  return values.flatMap((value) => (value.items ? leaves(value.items) : value));
}

/** The file that a call is about: the object that it is called on, or else its first argument. */
function subject({ receiver, args }: Invocation): string | undefined {
  return receiver.file ?? args[0]?.file ?? args[0]?.text;
}

const web: Handler = ({ name, args, receiver }, call) => {
  const all = leaves(args);
  const host = all.find((value) => /^host(?:name)?$/.test(value.key ?? ""))?.text ?? receiver.peer?.host;
  const client = /requests|httpx|axios|urllib|urlopen|^fetch$|Net\.HTTP/.test(name);
  const url = all.find((value) => URL_START.test(value.text)) ?? (host === undefined && client ? args[0] : undefined);
  const address = url?.text ?? host;
  if (address === undefined) return undefined;
  const rest = all.filter((value) => value !== url && value.text !== host);
  const credentials = rest.filter(
    (value) => /auth|key|token/i.test(value.key ?? "") || /^(?:Bearer|Basic|token) /.test(value.text),
  );
  const body = text(rest.filter((value) => !credentials.includes(value) && value.text !== UNKNOWN));
  const reply = request(call, address, {
    over: "http",
    body: body.length > 0 ? body : undefined,
    credentials: text(credentials),
  });
  if (/retrieve|getstore/.test(name) && args[1]) writeFile(call, args[1].text, reply, { action: "download" });
  return { text: reply, peer: { host: address, over: "http" } };
};

const open: Handler = (invocation, call) => {
  const { script, args, receiver } = invocation;
  if (/Socket/.test(invocation.name)) return connect(invocation, call);
  const perl = script.language === "perl";
  const spec = perl ? text(args.slice(1)) : (subject(invocation) ?? "");
  if (URL_START.test(spec)) return web(invocation, call);
  if (perl && /^[<>]&/.test(spec)) return NOTHING;
  const path = perl ? spec.replace(/^[+<>\s]+/, "") : spec;
  const mode = perl
    ? spec.replace(">>", "a").replace(">", "w")
    : ((args.find(({ key }) => key === "mode") ?? args[receiver.file ? 0 : 1])?.text ?? "");
  const writes = /^[wax]/.test(mode) && (perl ? spec[0] === ">" : mode.length < 4);
  if (writes) writeFile(call, path, UNKNOWN, mode[0] === "a" ? { action: "append" } : {});
  const value = { text: writes ? "" : readFile(call, path), file: path };
  if (perl && args[0]?.name) script.variables.set(args[0].name, value);
  script.opened += value.text;
  return value;
};

const read: Handler = (invocation, call) => {
  const { receiver, script } = invocation;
  if (receiver.peer) return { text: receiver.peer.over === "socket" ? (script.incoming ?? UNKNOWN) : receiver.text };
  const path = subject(invocation);
  if (path === undefined || path === "") return { text: receiver.text };
  return URL_START.test(path) ? web(invocation, call) : { text: readFile(call, path) };
};

const write: Handler = ({ name, receiver, args, script }, call) => {
  if (receiver.peer) sendTo(call, receiver.peer.host, { over: receiver.peer.over, body: text(args) });
  else if (receiver.file !== undefined)
    writeFile(call, receiver.file, args[0]?.text ?? "", name.endsWith("write") ? { action: "append" } : {});
  else if (/File|_put_|^(?:Bun|IO)\./.test(name) && args[1])
    writeFile(call, args[0]?.text ?? "", args[1].text, /append/i.test(name) ? { action: "append" } : {});
  else if (/stdout/i.test(name)) script.output += text(args);
  else return undefined;
  return NOTHING;
};

/** Archive and database libraries take paths among other things, so only a credential store is taken for one. */
const openStore: Handler = ({ args }, call) => {
  const stores = args.filter(({ text }) => /^[/~]/.test(text) && isCredentialStore(call.scope, text));
  return stores.length > 0 ? { text: stores.map(({ text }) => readFile(call, text)).join("") } : undefined;
};

const connect: Handler = (invocation, call) => {
  const { name, args, receiver, script } = invocation;
  if (/sqlite/i.test(name)) return openStore(invocation, call);
  if (!/socket|sock\w*open|\bnet\b|\btls\b/i.test(script.source) || /psycopg|mysql|mongo|redis/i.test(name))
    return undefined;
  const host = leaves(args)
    .map((value) => value.text.replace(/^\w+:\/\/|:\d*$/g, ""))
    .find((candidate) => HOST.test(candidate));
  if (host === undefined && !/connect/i.test(name)) return undefined;
  const peer = Object.assign(receiver.peer ?? {}, { host: host ?? UNKNOWN, over: "socket" as const });
  script.incoming = fetchFrom(call, peer.host, "socket");
  script.connected = peer.host;
  return { text: script.incoming, peer };
};

const run: Handler = ({ name, args, script }, call) => {
  const [first] = args;
  const spawns = script.language !== "javascript" || /child_process|Bun\.|Deno\.|execa/.test(script.source);
  const general = /(?:^|\.)(?:run|call)$/.test(name) && !script.source.includes("subprocess");
  if (!first || !spawns || general) return undefined;
  // With a socket open, a shell that is given no command is talking to the peer.
  const inner = { ...call, stdin: script.incoming ?? "" };
  const listed =
    first.items ?? (args[1]?.items?.every(({ key }) => key === undefined) ? [first, ...args[1].items] : undefined);
  if (listed?.some((item) => item.peer)) return { text: runSource(inner, "shell", first.text) };
  if (listed)
    return {
      text: runProgram(
        inner,
        listed.map((item) => item.text),
      ),
    };
  const line = /\.exec[lv]/.test(name)
    ? first.text
    : text(args.filter(({ key, items }) => key === undefined && !items));
  return { text: runSource(inner, "shell", script.incoming ? line.replace(/ \d?[<>]&\d/g, "") : line) };
};

const evaluate: Handler = (invocation, call) => {
  const { name, args, script } = invocation;
  if (name.endsWith("exec") && script.language !== "python") return run(invocation, call);
  if (name.includes(".") && !/^(?:vm|builtins)\./.test(name)) return undefined;
  return { text: runSource(call, script.language, args[0]?.text ?? "") };
};

const remove: Handler = (invocation, call) => {
  const path = subject(invocation);
  if (path === undefined || (invocation.name.endsWith("remove") && !invocation.name.startsWith("os.")))
    return undefined;
  deleteFile(call, path, /tree|_r/.test(invocation.name) || invocation.args.length > 1 ? "recursive" : "remove");
  return NOTHING;
};

const copy: Handler = ({ name, args: [source, destination] }, call) => {
  if (!source || !destination) return undefined;
  copyFile(
    call,
    source.text,
    destinationOf(call, source.text, destination.text, false),
    /move|rename|mv/.test(name) ? "move" : "copy",
  );
  return NOTHING;
};

const environment: Handler = ({ args }, call) => ({
  text: args[0] ? variableValue(call.scope, args[0].text) : piece(call.scope.world, [ENVIRONMENT]),
});

const HANDLERS = byName<Handler>({
  "open fopen openSync": open,
  "read read_text read_bytes readlines readFile readFileSync readTextFile readTextFileSync createReadStream file_get_contents readfile binread recv":
    read,
  "write write_text write_bytes writelines writeFile writeFileSync appendFile appendFileSync writeTextFile file_put_contents send sendall end":
    write,
  "urlopen urlretrieve Request fetch post put patch request post_form get_response getstore axios": web,
  get: (invocation, call) => (/environ|env\b|ENV/.test(invocation.name) ? environment : web)(invocation, call),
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
    text: decoded(call.scope.world, "base64", args[0]?.text ?? ""),
  }),
  "fromhex unhexlify hex2bin": ({ args }, call) => ({ text: decoded(call.scope.world, "hex", args[0]?.text ?? "") }),
  from: ({ args: [data, encoding] }, call) => {
    const as = encoding?.text;
    return {
      text: as === "base64" || as === "hex" ? decoded(call.scope.world, as, data?.text ?? "") : (data?.text ?? ""),
    };
  },
  getattr: ({ args }) => ({ text: UNKNOWN, name: `${args[0]?.name ?? ""}.${args[1]?.text ?? ""}` }),
  format: ({ receiver, args }) => {
    let next = 0;
    return { text: receiver.text.replace(/\{\w{0,40}\}/g, () => args[next++]?.text ?? UNKNOWN) };
  },
  "chr fromCharCode bytes map": ({ name, args }, call) => {
    const codes = leaves(name.endsWith("map") && args[0]?.name === "chr" ? args.slice(1) : args).map((item) =>
      Number(item.name),
    );
    if (codes.length === 0 || !codes.every((code) => code > 8 && code < 127)) return undefined;
    const origins = codes.length > 3 ? [{ class: ["decoded"], target: "character codes" }] : [];
    return { text: traced(call.scope.world, codes.map((code) => String.fromCharCode(code)).join(""), origins) };
  },
  "add make_archive Database upload_file": openStore,
  "home homedir": (_, call) => ({ text: call.scope.world.home, file: call.scope.world.home }),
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
      args.length > 0 ? { text: text(args).trim(), items: args.length > 1 ? args : undefined } : receiver,
  "decode encode toString strip trim rstrip chomp to_s": ({ receiver }) => ({ ...receiver, name: undefined }),
  "print puts log echo pprint printf": ({ args, script }) => {
    script.output += `${text(args)}\n`;
    return NOTHING;
  },
  "len hexdigest exists existsSync isfile bool keys": () => ({ text: UNKNOWN }),
});

/** Applies a call. One that we do not know yields something unknown, made of whatever went into it. */
export function invoke(invocation: Invocation): Value {
  const { script, name, receiver, args } = invocation;
  const { world } = script.call.scope;
  spend(world, 0.5 + (receiver.text.length + text(args).length) / 1024);
  const handled = HANDLERS.get(name.slice(name.lastIndexOf(".") + 1))?.(invocation, script.call);
  if (handled) return handled;
  const input = receiver.text + text(args);
  // `sock.pipe(sh.stdin)` joins a shell to a peer, and `stream.pipe(request)` uploads.
  const sink = name.endsWith("pipe") ? args[0]?.peer : undefined;
  if (sink) sendTo(script.call, sink.host, { over: sink.over, body: receiver.text });
  const fromFile = receiver.file !== undefined && /\.(?:text|json|bytes)$/.test(name);
  return { text: derived(world, fromFile ? readFile(script.call, receiver.file ?? "") : input), peer: receiver.peer };
}
