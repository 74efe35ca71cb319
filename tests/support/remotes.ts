/** Real servers for a transport to talk to, each on loopback and gone when it is disposed of. */
import { concat, decode } from "../../src/bytes.ts";
import { sshKeygen } from "./keys.ts";
import type { Sandbox } from "./sandbox.ts";
import { tools } from "./tools.ts";

/** Something that listens. */
export interface Listener extends AsyncDisposable {
  readonly url: string;
}

/** An HTTP server in this process. */
export function listen(handler: (request: Request) => Response | Promise<Response>): Listener {
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, handler);
  return {
    url: `http://127.0.0.1:${server.addr.port}`,
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}

/** A port that was free a moment ago, for a program that cannot choose its own. */
export function freePort(): number {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return listener.addr.port;
}

/** Answers a request with stock `git http-backend`, serving the whole sandbox. */
export async function gitHttpBackend(box: Sandbox, request: Request): Promise<Response> {
  const url = new URL(request.url);
  const body = await request.bytes();
  const child = box.command(["git", "http-backend"], {
    stdin: "piped",
    env: {
      GIT_PROJECT_ROOT: box.root,
      GIT_HTTP_EXPORT_ALL: "1",
      REMOTE_USER: "dev",
      REQUEST_METHOD: request.method,
      PATH_INFO: url.pathname,
      QUERY_STRING: url.search.slice(1),
      CONTENT_TYPE: request.headers.get("Content-Type") ?? "",
      HTTP_CONTENT_ENCODING: request.headers.get("Content-Encoding") ?? "",
      GIT_PROTOCOL: request.headers.get("Git-Protocol") ?? "",
    },
  }).spawn();
  const fed = ReadableStream.from([body]).pipeTo(child.stdin).catch(() => {});
  const [{ stdout }] = await Promise.all([child.output(), fed]);
  const head = decode(stdout.subarray(0, 1024)).split("\r\n\r\n", 1)[0];
  const headers = new Headers(
    head.split("\r\n").map((line) => line.split(": ", 2) as [string, string]),
  );
  const status = parseInt(headers.get("Status") ?? "200");
  return new Response(concat([stdout.subarray(head.length + 4)]), { status, headers });
}

/**
 * Lets the sandbox's git reach this machine's folders as `alias:/path`, through a real `ssh` and a
 * real `sshd`. The daemon speaks over a pipe, one for each connection, so nothing listens.
 */
export async function sshAlias(box: Sandbox, alias: string): Promise<void> {
  // Run as root, sshd needs the empty folder that its service would have made at boot.
  if (Deno.uid() === 0) Deno.mkdirSync("/run/sshd", { recursive: true, mode: 0o755 });
  const [host, user] = [
    await sshKeygen(box.root, "host-key"),
    await sshKeygen(box.root, "ssh-key"),
  ];
  const daemon = box.write(
    "sshd_config",
    `HostKey ${host.path}\nAuthorizedKeysFile ${user.publicPath}\nStrictModes no\nUsePAM no\n`,
  );
  const client = box.write(
    "ssh_config",
    `Host ${alias}\n HostName 127.0.0.1\n IdentityFile ${user.path}\n IdentitiesOnly yes\n` +
      ` BatchMode yes\n UserKnownHostsFile ${box.write("known_hosts", `* ${host.line}\n`)}\n` +
      ` ProxyCommand ${tools.sshd} -i -f ${daemon}\n`,
  );
  box.git(".", "config", "--global", "core.sshCommand", `ssh -F ${client}`);
}

/** A forge with one empty repository, which takes the password that is in `url`. */
export async function startGitea(box: Sandbox): Promise<Listener> {
  const port = freePort();
  const home = box.path("gitea");
  const config = box.write(
    "gitea/app.ini",
    `I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true\nWORK_PATH = ${home}\n` +
      `[server]\nHTTP_ADDR = 127.0.0.1\nHTTP_PORT = ${port}\nDISABLE_SSH = true\nOFFLINE_MODE = true\n` +
      `[database]\nDB_TYPE = sqlite3\nPATH = ${home}/gitea.db\n[security]\nINSTALL_LOCK = true\n` +
      "[cron]\nENABLED = false\n[cron.update_checker]\nENABLED = false\n[log]\nLEVEL = Error\n",
  );
  const gitea = [tools.gitea!, "--config", config];
  const account = ["--username", "dev", "--password", "example-password"];
  const email = ["--email", "dev@example.com", "--must-change-password=false"];
  for (const args of [["migrate"], ["admin", "user", "create", ...account, ...email]]) {
    const { code, stdout, stderr } = await box.run([...gitea, ...args]);
    if (code !== 0) throw new Error(`gitea ${args[0]} failed: ${stdout}${stderr}`);
  }
  const child = box.command([...gitea, "web"], { stdout: "null", stderr: "null" }).spawn();
  const stop = async (): Promise<void> => {
    child.kill("SIGKILL");
    await child.status;
  };
  for (let tries = 0; tries < 600; tries++) {
    const created = await fetch(`http://127.0.0.1:${port}/api/v1/user/repos`, {
      method: "POST",
      headers: {
        Authorization: `Basic ${btoa("dev:example-password")}`,
        "Content-Type": "application/json",
      },
      body: JSON.stringify({ name: "project", private: true }),
    }).catch(() => undefined);
    await created?.body?.cancel();
    const url = `http://dev:example-password@127.0.0.1:${port}/dev/project.git`;
    if (created?.ok) return { url, [Symbol.asyncDispose]: stop };
    await new Promise((resolve) => setTimeout(resolve, 200));
  }
  await stop();
  throw new Error("Gitea did not start");
}
