/** The flags by which database clients, password tools and platforms' CLIs take a secret. */

import { afterSeparator, flagFinder, wholeValue } from "./commands.ts";
import type { Finder } from "./finder.ts";

/** On each line: the flags, then the commands that they belong to. */
const FLAGS = `
-p: cqlsh, cypher-shell, arangosh, mysqlsh, mysqlpump, mysqlcheck, mysqlshow, mycli, mongostat, mongotop, mongoimport, mongofiles, couchbase-cli, cbq, rabbitmqadmin, surreal, snowsql, iredis, evil-winrm, netexec, nxc, crackmapexec, rdesktop, ncftp, ncftpput, ncftpget, groupadd, set-keychain-password
-p -t: influx
-P: isql, osql, tsql, mssql-cli, zipcloak, security import
-w: beeline, vsql, ldapdelete, ldapcompare, add-internet-password
-w -s -a: ldappasswd
-s: slappasswd
-k: set-key-partition-list
-a: keydb-cli, redis-benchmark
-pw: plink, pscp, psftp, putty
-A -X: snmpget, snmpwalk, snmpset, snmpbulkwalk
-k: nuget push, gem push
-t: k3s, rke2, snyk, codecov, vercel, doppler, chromatic
--value: put-parameter, keyvault secret
--secret-string --secret-binary: secretsmanager
--plaintext: kms encrypt
--string-value --bytes-value: put-secret
--user-pw --owner-pw --upw --opw: pdfcpu`;

/** `user/password@database`, as Oracle's tools take it. */
const ORACLE_LOGIN = /\s["']?(?:userid=)?[\w$#]{1,64}\/(?=[^\s/@]{1,128}(?:@|\s|$))/;

export function passwordFlagFinders(): Finder[] {
  const listed = FLAGS.trim()
    .split("\n")
    .map((line) => {
      const [flags = "", commands = ""] = line.split(": ");
      return flagFinder(commands.split(", "), new RegExp(String.raw`\s(?:${flags.replaceAll(" ", "|")})(?: {1,8}|=)`));
    });
  return [
    ...listed,
    flagFinder(["mysqlsh", "mysqlpump", "mysqlcheck", "mysqlshow", "mycli"], /\s-p(?=\S)/),
    flagFinder(["xfreerdp", "signtool"], /\s\/p[: ]/),
    flagFinder(["etcdctl"], /\s--user[ =]/, afterSeparator(":")),
    flagFinder(["sqlplus", "expdp", "impdp", "sqlldr", "rman"], ORACLE_LOGIN, (text, value) =>
      wholeValue(text, { ...value, text: value.text.split("@")[0] ?? "" }),
    ),
  ];
}
