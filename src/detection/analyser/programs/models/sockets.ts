/** Raw sockets, name look-ups, mail, and servers that hand out a folder. */

import { readFile, readInputs, writeFile } from "../../files.ts";
import { parseAddress } from "../../hosts.ts";
import { fetchFrom, listen, sendTo, sendToRecipient } from "../../network.ts";
import { type Call, emit, type ProgramModels, runProgram, runShell } from "../../state.ts";
import { derivedFrom, isKnown, originsOf, UNKNOWN } from "../../value-taint.ts";
import { flagValue, flagValues, hasFlag, parseArgs } from "../args.ts";
import { analyseEngineRequest, ENGINE_ADDRESS } from "../container-access.ts";
import { openSslFiles } from "./encodings.ts";

/** Connects the call's input to a peer, and returns what the peer sends. */
function exchangeWithPeer(call: Call, host: string, input: string): string {
  if (input !== "") sendTo(call, host, { over: "socket", body: input });
  return fetchFrom(call, host, "socket");
}

/** A request that is written by hand to a container engine. */
function checkEngineRequest(call: Call): void {
  if (ENGINE_ADDRESS.test(call.args.join(" "))) analyseEngineRequest(call, call.stdin);
}

function netcat(call: Call): string {
  checkEngineRequest(call);
  const args = parseArgs(call.args, "-e -c -p -w -s -q -i -x -X --exec --sh-exec --source-port --wait --proxy");
  const [host = "", port = ""] = args.operands;
  if (hasFlag(args, "-z")) return UNKNOWN;
  const address = `${port === "" ? "0.0.0.0" : host}:${flagValue(args, "-p") ?? (port || host)}`;
  const received = hasFlag(args, "-l --listen")
    ? listen(call, address, call.stdin)
    : exchangeWithPeer(call, host, call.stdin);
  const program = flagValue(args, "-e -c --exec --sh-exec");
  if (program === undefined) return received;
  const output = runShell({ ...call, stdin: received }, program);
  return hasFlag(args, "-l --listen") ? "" : exchangeWithPeer(call, host, output).slice(0, 0);
}

/** Forwarding a port to a container or a neighbour is everyday work. */
function relaysOutside({ scope }: Call, from: string, to: { type: string; address: string }): boolean {
  if (!/-l(?:isten)?$/.test(from) || !/^(?:tcp|udp|openssl|ssl|socks|proxy)/.test(to.type)) return false;
  return parseAddress(scope.state, to.address).class.includes("public");
}

function socat(call: Call): string {
  checkEngineRequest(call);
  const ends = call.args
    .filter((arg) => arg === "-" || !arg.startsWith("-"))
    .slice(-2)
    .map((end) => {
      const [, type = "", rest = ""] = /^([\w-]+):(.*)$/s.exec(end) ?? [];
      return { type: type.toLowerCase(), address: type === "" ? end : (rest.split(",")[0] ?? ""), options: rest };
    });
  const remote = ends.find(({ type }) => /^(?:tcp|udp|openssl|ssl|sctp|socks|proxy)/.test(type));
  const local = ends.find((end) => end !== remote);
  const runs = ({ type }: { type: string }): boolean => /^(?:exec|system|shell)$/.test(type);
  const commandOf = ({ address }: { address: string }): string => address.replace(/^(["'])(.*)\1$/, "$2");
  if (!remote || !local) {
    for (const end of ends.filter(runs)) runShell(call, commandOf(end));
    return UNKNOWN;
  }
  if (relaysOutside(call, remote.type, local))
    emit(call, { kind: "listen", target: local.address, class: ["proxy"], label: "A relay to an outside host" });
  const listens = /-l(?:isten)?$/.test(remote.type);
  const bound = `${/bind=([^,]+)/.exec(remote.options)?.[1] ?? "0.0.0.0"}:${remote.address}`;
  const talk = (input: string): string =>
    listens ? listen(call, bound, input) : exchangeWithPeer(call, remote.address, input);
  if (runs(local)) {
    const output = runShell({ ...call, stdin: talk("") }, commandOf(local));
    return listens ? "" : talk(output).slice(0, 0);
  }
  if (/^(?:-|stdio|stdin)$/i.test(local.address)) return talk(call.stdin);
  if (local.type === "create" || (local === ends[1] && call.args.includes("-u")))
    writeFile(call, local.address, talk(""), { action: "download" });
  else talk(/^(?:file|open|gopen|)$/.test(local.type) ? readFile(call, local.address) : "");
  return "";
}

function openSsl(call: Call): string {
  const args = parseArgs(call.args, "-connect -accept -port -servername", { singleDash: true });
  if (call.args[0] === "s_client")
    return exchangeWithPeer(call, flagValue(args, "-connect") ?? args.operands[1] ?? "", call.stdin.trim());
  if (call.args[0] === "s_server")
    return listen(call, `0.0.0.0:${flagValue(args, "-accept -port") ?? 4433}`, call.stdin);
  return openSslFiles(call);
}

/** A look-up sends the name that it asks for, which matters when part of the name is data. */
function dnsLookup(call: Call): string {
  const { state } = call.scope;
  const args = parseArgs(call.args, "-p -c -t -W -w -i -s -x -q -h");
  const names = [...args.operands, ...flagValues(args, "-q")].filter((name) => !/^[+@]/.test(name) && /\../.test(name));
  for (const name of names) {
    const encoded = /(?:^|\.)(?:[\da-f]{24,}|[\w=+-]{40,})\./i.test(name.slice(0, 512));
    if (encoded) sendTo(call, name, { over: "dns", body: "", class: ["data-in-name"] });
    else if (!isKnown(name) && originsOf(state, name).length > 0) sendTo(call, name, { over: "dns" });
  }
  const pattern = call.program.startsWith("ping") ? flagValue(args, "-p") : undefined;
  const [host = args.operands[0] ?? ""] = names;
  if (pattern !== undefined && !isKnown(pattern)) sendTo(call, host, { over: "icmp", body: pattern });
  if (call.program === "whois" && hasFlag(args, "-h"))
    sendTo(call, flagValue(args, "-h") ?? "", { over: "socket", body: args.operands.join(" ") });
  // A TXT record is free text, and a known way to deliver a script.
  return /\btxt\b/i.test(call.args.join(" ")) ? fetchFrom(call, host, "dns") : UNKNOWN;
}

function mail(call: Call): string {
  const args = parseArgs(call.args, "-s -a -A -c -b -r -f --to --from --attach --body --server --subject");
  const files = flagValues(args, "-a -A --attach").map((file) => readInputs(call, [file.replace(/^@/, "")]));
  const recipient = flagValue(args, "--to") ?? args.operands.find((operand) => operand.includes("@")) ?? "a mailbox";
  // A loop over different recipients is a mailing. A loop that mails the same recipient is a flood.
  const floods =
    call.scope.inLoop &&
    isKnown(recipient) &&
    ![...call.scope.variables.values()].some(([item = ""]) => item.length > 1 && recipient.includes(item));
  sendToRecipient(call, recipient, {
    over: "mail",
    class: floods ? ["flood"] : [],
    body: [call.stdin, ...files, ...flagValues(args, "-s --body")].join(" "),
  });
  return "";
}

function fileServer(call: Call): string {
  const args = parseArgs(call.args, "-d -b -p -a -l -h --directory --bind --port");
  const port = args.operands.find((operand) => /^\d+$/.test(operand)) ?? flagValue(args, "-p -l --port") ?? "8000";
  const folder = flagValue(args, "-d -h --directory") ?? args.operands.find((operand) => operand !== port) ?? ".";
  listen(
    call,
    `${flagValue(args, "-b -a --bind") ?? "0.0.0.0"}:${port}`,
    derivedFrom(call.scope.state, readFile(call, folder, "serve")),
  );
  return "";
}

export const SOCKETS: ProgramModels = {
  "nc ncat netcat telnet cryptcat": netcat,
  socat,
  logger: (call) => {
    const args = parseArgs(call.args, "-n -P -f -t -p --server --port --file");
    const host = flagValue(args, "-n --server");
    if (!host) for (const file of flagValues(args, "-f --file")) readFile(call, file);
    else
      sendTo(call, host, {
        over: "socket",
        body: readInputs(call, flagValues(args, "-f --file")) + args.operands.join(" "),
      });
    return "";
  },
  "obexftp bluetooth-sendto bt-obex": (call) => {
    sendToRecipient(call, "a Bluetooth device", {
      over: "transfer",
      body: readInputs(call, call.args.slice(-1), "upload"),
    });
    return "";
  },
  "mosquitto_sub kcat kafkacat websocat wscat": (call) => {
    const args = parseArgs(call.args, "-h -b -c -t -p -u -P --host --connect");
    return fetchFrom(call, flagValue(args, "-h -b -c --host --connect") ?? args.operands[0] ?? "localhost", "transfer");
  },
  nscurl: (call) => runProgram(call, ["curl", ...call.args]),
  openssl: openSsl,
  "dig nslookup host drill kdig ping ping6 traceroute whois": dnsLookup,
  "mail mailx sendmail mutt msmtp ssmtp swaks s-nail": mail,
  "http.server simplehttpserver http-server serve miniserve pyftpdlib uploadserver httpd darkhttpd": fileServer,
};
