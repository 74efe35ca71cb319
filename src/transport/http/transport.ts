/** The built-in smart-HTTP client: protocol v2 to read, and receive-pack to write. */
import { concat } from "../../bytes.ts";
import { failure } from "../../errors.ts";
import type { Oid } from "../../git/hash.ts";
import { AGENT, MARK_HEADER } from "../../git/protocol/dialect.ts";
import {
  DELIMITER,
  FLUSH,
  lineOf,
  packetLines,
  PacketReader,
} from "../../git/protocol/pkt_line.ts";
import { dataBand } from "../../git/protocol/side_band.ts";
import type { Ref, RefUpdate } from "../../git/refs/store.ts";
import type { Repository } from "../../git/repository.ts";
import { acceptance, markOfBytes, rejection } from "../answers.ts";
import { MAX_LISTING_BYTES } from "../limits.ts";
import type { FetchOptions, PushOptions, PushResult, Survey, Transport } from "../transport.ts";
import { type Answer, type Call, type Endpoint, readPast } from "./endpoint.ts";

/** A transport that needs no git. Unlike git, it can carry a log whose redacted blobs are gone. */
export class HttpTransport implements Transport {
  readonly name: string;

  constructor(readonly repo: Repository, readonly endpoint: Endpoint) {
    this.name = endpoint.name;
  }

  async listRefs(prefixes: readonly string[]): Promise<Map<string, Oid>> {
    return await (await this.survey(prefixes)).read();
  }

  async survey(prefixes: readonly string[], known?: string): Promise<Survey> {
    const args = prefixes.map((prefix) => `ref-prefix ${prefix}`);
    using answer = await this.#command("ls-refs", args, known ? { [MARK_HEADER]: known } : {});
    const listing = await this.#bytesOf(answer);
    const mark = answer.headers.get(MARK_HEADER);
    if (mark === known) return { mark, read: () => this.listRefs(prefixes) };
    return {
      mark: mark ?? await markOfBytes(listing),
      read: () => this.#refsIn(listing, prefixes),
    };
  }

  async #refsIn(listing: Uint8Array, prefixes: readonly string[]): Promise<Map<string, Oid>> {
    const refs = new Map<string, Oid>();
    const refLine = new RegExp(`^([0-9a-f]{${this.repo.hash.size * 2}}) ([^\\n ]+)$`);
    for (const line of await this.#linesOf(listing)) {
      const [, id, name] = refLine.exec(line) ?? [];
      if (!name) throw this.#garbled(`a line is not a ${this.repo.hash.name} id and a ref`);
      // A server may send more than was asked for.
      if (prefixes.some((prefix) => name.startsWith(prefix))) refs.set(name, id);
    }
    return refs;
  }

  async fetch(wants: readonly Ref[], { haves = [], into }: FetchOptions = {}): Promise<void> {
    if (wants.length === 0) return;
    using answer = await this.#command("fetch", [
      "ofs-delta",
      "no-progress",
      ...wants.map(({ id }) => `want ${id}`),
      ...haves.map((id) => `have ${id}`),
      "done",
    ]);
    const reader = new PacketReader(answer.body);
    await this.#skipToPack(reader);
    const { receivePack } = await import("../packs.ts");
    await receivePack(this.repo, dataBand(reader), into);
  }

  async push(updates: readonly RefUpdate[], { atomic }: PushOptions = {}): Promise<PushResult[]> {
    if (updates.length === 0) return [];
    const { repo } = this;
    const { zero, name: format } = repo.hash;
    const capabilities = `report-status${atomic ? " atomic" : ""} object-format=${format}`;
    const lines = updates.map(({ name, from, to }) => `${from ?? zero} ${to ?? zero} ${name}`);
    const commands = packetLines(lines.with(0, `${lines[0]}\0${capabilities} agent=${AGENT}`));
    const wants = updates.flatMap(({ to }) => to ?? []);
    const haves = await this.#alreadyThere(updates);
    const { packFor } = await import("../../git/outgoing/pack_for.ts");

    using answer = await this.#post("git-receive-pack", {
      commands: updates,
      async *body(): AsyncGenerator<Uint8Array> {
        yield concat([commands, FLUSH]);
        // The remote's door decides whether a tombstone explains each absence.
        if (wants.length > 0) yield* packFor(repo, { wants, haves, mayLack: () => true });
      },
    });
    return this.#resultsOf(updates, await this.#linesOf(await this.#bytesOf(answer)));
  }

  /** A new branch or tag shares most of its history with the remote's other branches. */
  async #alreadyThere(updates: readonly RefUpdate[]): Promise<Oid[]> {
    const addsCode = updates.some(({ name, from }) => !from && /^refs\/(heads|tags)\//.test(name));
    const branches = addsCode ? (await this.listRefs(["refs/heads/"])).values() : [];
    return [...branches, ...updates.flatMap(({ from }) => from ?? [])];
  }

  #resultsOf(updates: readonly RefUpdate[], [unpacked, ...lines]: string[]): PushResult[] {
    if (unpacked !== "unpack ok") {
      throw failure(`${this.name} could not take the push: ${unpacked ?? "no report"}`);
    }
    const byRef = new Map(lines.map((line) => [line.split(" ", 2)[1], line]));
    return updates.map((update) => {
      const line = byRef.get(update.name);
      if (line === undefined) throw this.#garbled(`it says nothing of ${update.name}`);
      if (line.startsWith("ok ")) return acceptance(update);
      return rejection(update, line.slice(`ng ${update.name} `.length));
    });
  }

  #command(name: string, args: readonly string[], headers: Call["headers"] = {}): Promise<Answer> {
    const head = [`command=${name}`, `agent=${AGENT}`, `object-format=${this.repo.hash.name}`];
    const body = concat([packetLines(head), DELIMITER, packetLines(args), FLUSH]);
    return this.#post("git-upload-pack", {
      body,
      headers: { ...headers, "Git-Protocol": "version=2" },
    });
  }

  async #post(service: string, call: Partial<Call>): Promise<Answer> {
    const type = `application/x-${service}`;
    const headers = {
      ...call.headers,
      "Content-Type": `${type}-request`,
      Accept: `${type}-result`,
    };
    const answer = await this.endpoint.request({ ...call, method: "POST", path: service, headers });
    if (answer.headers.get("Content-Type")?.startsWith(`${type}-result`)) return answer;
    answer[Symbol.dispose]();
    throw this.#garbled("it is not git's protocol");
  }

  /** Read to its end, which lets the connection serve the next request. */
  async #bytesOf(answer: Answer): Promise<Uint8Array> {
    const bytes = await readPast(answer, MAX_LISTING_BYTES);
    if (bytes.length <= MAX_LISTING_BYTES) return bytes;
    throw this.#garbled(`it is over ${MAX_LISTING_BYTES} bytes`);
  }

  /** A whole message. One that stops early must not read as a shorter one. */
  async #linesOf(message: Uint8Array): Promise<string[]> {
    const { lines, end } = await new PacketReader([message]).section();
    this.#checkNotError(lines.at(-1));
    if (end !== "flush") throw this.#garbled("it stops early");
    return lines;
  }

  async #skipToPack(reader: PacketReader): Promise<void> {
    while (true) {
      const found = await reader.next();
      if (found === "end" || found === "flush") throw this.#garbled("it holds no pack");
      const line = typeof found === "string" ? found : lineOf(found);
      this.#checkNotError(line);
      if (line === "packfile") return;
    }
  }

  #checkNotError(line: string | undefined): void {
    if (line?.startsWith("ERR ")) throw failure(`${this.name} said: ${line.slice(4)}`);
  }

  #garbled(why: string): Error {
    return failure(
      `the answer from ${this.name} cannot be read: ${why}`,
      "check that its URL is that of a repository, then try again",
    );
  }
}
