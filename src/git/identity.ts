import type { Env } from "../context.ts";
import type { Config } from "./config.ts";

/** The author or committer of a commit. */
export interface Identity {
  readonly name: string;
  readonly email: string;
  /** Seconds since 1970. */
  readonly time: number;
  /** As git writes it: `+0100`. */
  readonly zone: string;
}

/** Reads `Name <email> time zone`. Old histories hold malformed ones, which git also accepts. */
export function parseIdentity(line: string): Identity {
  const open = line.indexOf("<");
  const close = line.lastIndexOf(">");
  const [time = "", zone = "+0000"] = line.slice(close + 1).trim().split(" ");
  return {
    name: line.slice(0, Math.max(open, 0)).trimEnd(),
    email: line.slice(open + 1, Math.max(close, 0)),
    time: Number(time) || 0,
    zone,
  };
}

export function formatIdentity({ name, email, time, zone }: Identity): string {
  const clean = (text: string): string => text.replace(/[<>\n\0]/g, "").trim();
  return `${clean(name)} <${clean(email)}> ${time} ${zone}`;
}

/** An identity at a moment, in UTC. */
export function identityAt(name: string, email: string, at: Date): Identity {
  return { name, email, time: Math.max(0, Math.floor(at.getTime() / 1000)), zone: "+0000" };
}

/** Who git would name as committer. A sandbox often has nobody set up, so Waymark stands in. */
export function userIdentity(repo: { config: Config; env: Env }, at: Date): Identity {
  const { config, env } = repo;
  return identityAt(
    env.GIT_COMMITTER_NAME || config.get("committer.name") || config.get("user.name") || "Waymark",
    env.GIT_COMMITTER_EMAIL || config.get("committer.email") || config.get("user.email") ||
      env.EMAIL || "waymark@localhost",
    at,
  );
}
