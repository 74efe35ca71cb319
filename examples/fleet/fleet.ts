/** Sets up a hub, its mirror and their members in one folder, as an operator would. */
import { formatJson } from "../../src/json.ts";
import { shellQuote } from "../../src/program.ts";
import { type HubProcess, startHub } from "./hub_process.ts";
import { GRANTS, wakeRules } from "./members.ts";
import { flags, run } from "./run.ts";
import { TASKS } from "./work.ts";

export class Fleet implements AsyncDisposable {
  /** The served repository, and the second hub's copy of it. */
  readonly repository: string;
  readonly replica: string;
  hub?: HubProcess;
  #mirror?: HubProcess;
  #repoId = "";

  /** `program` is the command line that starts Waymark. */
  constructor(readonly folder: string, private readonly program: readonly string[]) {
    this.repository = `${folder}/hub/project`;
    this.replica = `${folder}/mirror/project`;
  }

  /** Runs Waymark with the operator's key, in the served repository unless told otherwise. */
  operator(
    words: string,
    given: Parameters<typeof flags>[0] = {},
    cwd: string = this.repository,
  ): Promise<string> {
    const argv = [...this.program, ...words.split(" "), ...flags(given)];
    return run(argv, { cwd, env: this.#envOf("operator") });
  }

  /** Leaves both hubs running, with the wake rules in force and no task yet. */
  async start(): Promise<void> {
    for (const part of ["bin", "hub", "mirror", "keys"]) {
      Deno.mkdirSync(`${this.folder}/${part}`, { recursive: true });
    }
    const launcher = `#!/bin/sh\nexec ${this.program.map(shellQuote).join(" ")} "$@"\n`;
    Deno.writeTextFileSync(`${this.folder}/bin/waymark`, launcher, { mode: 0o755 });
    await Promise.all(["operator", ...Object.keys(GRANTS)].map((name) => this.#makeMember(name)));
    await this.#makeRepository();

    await this.startHub();
    await this.#startMirror();
    const rules = wakeRules((name) => this.#envOf(name));
    Deno.writeTextFileSync(`${this.repository}/wake.json`, formatJson(rules));
    this.hub!.signal("SIGHUP");
  }

  /** Starts the hub: after the first time, on the port that it had. */
  async startHub(): Promise<void> {
    const port = this.hub ? new URL(this.hub.url).port : "0";
    this.hub = await this.#serve("hub", "--port", port, "--wake");
  }

  /** Opens a release with tasks under it, and gives its id. That is all that sets the fleet off. */
  async openRelease(tasks: number = TASKS.length): Promise<string> {
    const parent = await this.operator("task open", { title: "Release 1.0" });
    for (const task of TASKS.slice(0, tasks)) await this.operator("task open", { ...task, parent });
    return parent;
  }

  /** How many of a release's tasks are not closed yet. */
  async remaining(parent: string): Promise<number> {
    const open = await this.operator("task list", { state: "open", parent, json: true });
    return JSON.parse(open).length;
  }

  /** Whether nothing is left to wake, and the mirror has everything. */
  async atRest(): Promise<boolean> {
    const due = JSON.parse(await this.operator("wake", { dryRun: true, json: true }));
    const [mirror] = JSON.parse(await this.operator("remote list", { json: true }));
    return due.length === 0 && mirror.lag === 0;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.hub?.stop();
    await this.#mirror?.stop();
  }

  async #makeMember(name: string): Promise<void> {
    const { HOME, WAYMARK_KEY } = this.#envOf(name);
    const email = `${name}@example.com`;
    await run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", email, "-f", WAYMARK_KEY]);
    Deno.mkdirSync(HOME, { recursive: true });
    const config = `[user]\nname = ${name}\nemail = ${email}\n` +
      `signingkey = ${JSON.stringify(WAYMARK_KEY)}\n` +
      "[gpg]\nformat = ssh\n[commit]\ngpgsign = true\n[maintenance]\nauto = false\n" +
      "[credential]\nhelper = !waymark credential-helper\nuseHttpPath = true\n";
    Deno.writeTextFileSync(`${HOME}/.gitconfig`, config);
  }

  async #makeRepository(): Promise<void> {
    await this.operator("init project", {}, `${this.folder}/hub`);
    const env = this.#envOf("operator");
    const git = (...args: string[]): Promise<string> =>
      run(["git", ...args], { cwd: env.HOME, env });
    await git("init", "--quiet", "--initial-branch=main", "seed");
    Deno.writeTextFileSync(`${env.HOME}/seed/README.md`, "# Units\n\nConverts lengths.\n");
    await git("-C", "seed", "add", ".");
    await git("-C", "seed", "commit", "--quiet", "--message", "Start");
    await git("-C", "seed", "push", "--quiet", this.repository, "main");

    await this.operator("hub init");
    this.#repoId = JSON.parse(await this.operator("hub whoami", { json: true })).repo;
    for (const [name, capability] of Object.entries(GRANTS)) {
      const subject = `${this.folder}/keys/${name}.pub`;
      await this.operator("hub grant", { subject, capability, expiresIn: "90d" });
    }
    const rules = { protect: "main", approvals: 1, check: "test", budget: 1_000_000 };
    await this.operator("hub policy set", { ...rules, requireProvenance: true });
  }

  /** The mirror starts as a copy, made once the trust log names the key that will forward to it. */
  async #startMirror(): Promise<void> {
    this.#mirror = await this.#serve("mirror", "--port", "0");
    const subject = `${this.folder}/keys/mirror.pub`;
    const remote = `remote add mirror ${this.#mirror.url}/project`;
    Deno.writeTextFileSync(subject, await this.operator(remote, { sessions: true, points: true }));
    await this.operator("hub grant", { subject, capability: "repo.admin" });
    await run(["git", "clone", "--quiet", "--mirror", "--no-local", this.repository, this.replica]);
  }

  #serve(name: string, ...args: string[]): Promise<HubProcess> {
    const root = `${this.folder}/${name}`;
    return startHub(`${this.folder}/bin/waymark`, ["--root", root, ...args], `${root}.log`);
  }

  /**
   * Each member has a home and a key of its own. They share the caches that Waymark starts
   * from.
   */
  #envOf(name: string): Record<string, string> {
    const { PATH, HOME, XDG_CACHE_HOME = `${HOME}/.cache`, ...own } = Deno.env.toObject();
    return {
      HOME: `${this.folder}/homes/${name}`,
      XDG_CONFIG_HOME: `${this.folder}/homes/${name}/.config`,
      WAYMARK_KEY: `${this.folder}/keys/${name}`,
      PATH: `${this.folder}/bin:${PATH}`,
      DENO_DIR: own.DENO_DIR ?? `${XDG_CACHE_HOME}/deno`,
      WAYMARK_CACHE: own.WAYMARK_CACHE ?? `${XDG_CACHE_HOME}/waymark`,
      HUB_URL: `${this.hub?.url}/project`,
      HUB_ID: this.#repoId,
    };
  }
}
