/** The built-in client, put together. It is loaded only for a remote that may be a hub. */
import { foreseen } from "../errors.ts";
import { parseChallenge } from "../hub/auth/challenge.ts";
import { beginningOf, Endpoint } from "../transport/http/endpoint.ts";
import { HttpTransport } from "../transport/http/transport.ts";
import type { Remote } from "../transport/remote.ts";
import { ClientAuthenticator } from "./authenticator.ts";
import type { Client, Connection } from "./connect.ts";

/** Connects over HTTP. A hub that shows another RepoID than `expected` is not spoken to. */
export function overHttp(client: Client, remote: Remote, expected?: string): Required<Connection> {
  const authenticator = new ClientAuthenticator(client, remote, expected);
  const endpoint = new Endpoint(client.repo, remote, authenticator);
  return { transport: new HttpTransport(client.repo, endpoint), endpoint };
}

/** Asks an HTTP remote whether it is a hub. One that does not answer may still be in git's reach. */
export async function answersAsHub({ repo }: Client, remote: Remote): Promise<boolean> {
  try {
    using answer = await new Endpoint(repo, remote).send({
      method: "GET",
      path: "info/refs?service=git-upload-pack",
      headers: { "Git-Protocol": "version=2" },
    });
    return parseChallenge(answer.headers.get("WWW-Authenticate")) !== undefined ||
      (answer.status === 200 && (await beginningOf(answer)).includes("agent=waymark/"));
  } catch (error) {
    foreseen(error);
    return false;
  }
}
