import { v7 as uuidv7 } from "uuid";
import * as z from "zod/mini";
import { misuse, notFound } from "../../errors.ts";
import { lockFile, readText, remove, writeAtomically } from "../../files.ts";
import { formatJson, parseJson } from "../../json.ts";
import { isSecure } from "../../transport/url.ts";
import { MAX_WEBHOOKS, MIN_SECRET_LENGTH } from "./limits.ts";

/** A served repository's folder. */
export interface Place {
  readonly commonDir: string;
}

const subscriber = z.looseObject({
  id: z.string().check(z.regex(/^[\w-]+$/)),
  url: z.string().check(z.refine((url) => URL.canParse(url), "not a URL")),
  secret: z.string(),
  createdAt: z.string(),
});

/** A webhook as `webhooks.json` holds it. */
export type Subscriber = z.infer<typeof subscriber>;

/** A webhook as it is shown: never with its secret. */
export const webhookSchema = z.object({ id: z.string(), url: z.string(), created_at: z.string() });
export type Webhook = z.infer<typeof webhookSchema>;

/** The webhooks with their secrets, for delivering to them. */
export function readSubscribers(repo: Place): Subscriber[] {
  const path = `${repo.commonDir}/webhooks.json`;
  const text = readText(path);
  if (text === undefined) return [];
  return parseJson(
    z.array(subscriber),
    text,
    path,
    "mend the file, or delete it and add them again",
  );
}

/** Where a webhook's undelivered pushes wait. */
export function outboxFolder(repo: Place, webhook: string): string {
  return `${repo.commonDir}/waymark/webhooks/outbox/${webhook}`;
}

/** The repository's webhooks, oldest first. */
export function listWebhooks(repo: Place): Webhook[] {
  return readSubscribers(repo).map(shown);
}

/** Subscribes a URL to every push from now on. */
export function addWebhook(
  repo: Place,
  { url, secret }: { url: string; secret: string },
  now: Date,
): Webhook {
  checkUrl(url);
  if (secret.length < MIN_SECRET_LENGTH) {
    throw misuse(
      `a webhook's secret has at least ${MIN_SECRET_LENGTH} characters`,
      "make one with `openssl rand -hex 32`",
    );
  }
  const added = { id: uuidv7(), url, secret, createdAt: now.toISOString() };
  edit(repo, (subscribers) => {
    if (subscribers.length < MAX_WEBHOOKS) return [...subscribers, added];
    throw misuse(`a repository has at most ${MAX_WEBHOOKS} webhooks`, "remove one first");
  });
  return shown(added);
}

/** Removes the webhook that an id or its unique prefix names, with what it had yet to be sent. */
export function removeWebhook(repo: Place, prefix: string): Webhook {
  const matches = readSubscribers(repo).filter(({ id }) => prefix !== "" && id.startsWith(prefix));
  const hint = "`waymark webhook list` shows their ids";
  if (matches.length === 0) throw notFound(`there is no webhook ${prefix}`, hint);
  if (matches.length > 1) throw misuse(`${prefix} starts the ids of several webhooks`, hint);
  const [removed] = matches;
  edit(repo, (subscribers) => subscribers.filter(({ id }) => id !== removed.id));
  remove(outboxFolder(repo, removed.id));
  return shown(removed);
}

/** A URL's host and port, as a right of the delivery worker. There `*` would be a wildcard. */
export function permissionFor({ hostname, port, protocol }: URL): string {
  if (!/^([\w.-]+|\[[\da-f:]+\])$/.test(hostname)) {
    throw misuse(`${JSON.stringify(hostname)} is not a host's name`);
  }
  return `${hostname}:${port || (protocol === "https:" ? 443 : 80)}`;
}

function checkUrl(text: string): void {
  const url = URL.parse(text);
  if (!url || !isSecure(url)) {
    throw misuse("a webhook's URL must be https", "plain http is allowed for localhost only");
  }
  permissionFor(url);
  if (url.username || url.password) {
    throw misuse("a webhook's URL cannot hold a password", "check the signature header instead");
  }
}

function edit(repo: Place, change: (subscribers: Subscriber[]) => Subscriber[]): void {
  using _lock = lockFile(`${repo.commonDir}/waymark/webhooks/lock`);
  const text = formatJson(change(readSubscribers(repo)));
  writeAtomically(`${repo.commonDir}/webhooks.json`, text, { mode: 0o600 });
}

function shown({ id, url, createdAt }: Subscriber): Webhook {
  return { id, url, created_at: createdAt };
}
