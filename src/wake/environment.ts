import type { Env } from "../context.ts";
import type { WrittenRule } from "./rules_file.ts";

/** What programs need in order to run at all, on Unix and on Windows. None of it is a key. */
const ORDINARY = new Set(
  `PATH HOME USER LOGNAME SHELL TERM TZ LANG LANGUAGE TMPDIR NO_COLOR
   XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME SSL_CERT_DIR SSL_CERT_FILE
   APPDATA COMSPEC LOCALAPPDATA PATHEXT SYSTEMDRIVE SYSTEMROOT TEMP TMP USERNAME USERPROFILE`
    .split(/\s+/),
);

/**
 * A woken program's environment. The server's own may hold `WAYMARK_KEY`, an agent's socket or any
 * other secret under any name, so nothing passes that is not ordinary or named by the rule.
 */
export function environmentFor(rule: WrittenRule, own: Env): Record<string, string> {
  const passed: Record<string, string> = {};
  for (const [name, value] of Object.entries(own)) {
    const ordinary = ORDINARY.has(name.toUpperCase()) || name.startsWith("LC_");
    if (value !== undefined && (ordinary || rule.passEnv?.includes(name))) passed[name] = value;
  }
  return { ...passed, ...rule.env };
}
