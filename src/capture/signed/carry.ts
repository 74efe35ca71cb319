import { git } from "../../git/stock.ts";
import { logRef } from "../../hub/names.ts";
import { carrySessions } from "../../sync/sessions.ts";
import { defaultRemote } from "../../transport/remote.ts";
import type { Capture } from "../conversation.ts";
import { sessionsNamedBy } from "../hooks/named.ts";
import { openSessions } from "./workspace.ts";

/** A push that is about to be made. */
export interface Push {
  readonly tips: readonly string[];
  /** A name or URL; by default, the branch's. */
  readonly remote?: string;
  /** The refs that it names. To send one of those ahead would make it stale. */
  readonly refs?: readonly string[];
}

/** Sends ahead the sessions that the unpushed commits behind `tips` name, if the remote takes them. */
export async function carry(
  capture: Capture,
  { tips, remote: to, refs = [] }: Push,
): Promise<void> {
  const { repo } = capture;
  const remote = to ?? defaultRemote(repo, "push");
  if (remote === undefined || capture.config.hub !== null) return;
  const log = ["log", "--no-show-signature", "--format=%B", "--grep=^Session:", "--ignore-missing"];
  const messages = git(repo, [...log, ...tips, "--not", `--remotes=${remote}`, "--"]);
  const sessions = [...new Set(sessionsNamedBy(messages))].filter((id) =>
    !refs.includes(logRef("session", id))
  );
  using workspace = openSessions(capture, { publishes: true });
  await carrySessions(workspace, { remote, sessions });
}
