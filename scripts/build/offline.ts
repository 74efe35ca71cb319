import { concat, encode } from "../../src/bytes.ts";
import { filesBelow, remove, writeAtomically } from "../../src/files.ts";
import { RUNTIME_FLAGS } from "../../src/program.ts";
import { execute } from "./checkout.ts";
import { V8_FOR_SERVE, V8_FOR_THE_REST } from "./flags.ts";

/** These keep Deno from looking at the caller's project, and from reading chunks it does not run. */
const STANDALONE_FLAGS = [
  "--quiet",
  "--no-config",
  "--no-lock",
  "--no-npm",
  "--no-remote",
  "--unstable-lazy-dynamic-imports",
];
const OFFSET_DIGITS = 6;

/** Writes one self-extracting file from a bundle and the Deno that is running. Uses up the bundle. */
export async function packOffline(bundle: string, output: string): Promise<void> {
  if (Deno.build.os === "windows") throw new Error("the offline build needs a POSIX shell");
  const build = await fingerprint(bundle);
  const staging = Deno.makeTempDirSync();
  try {
    Deno.renameSync(bundle, `${staging}/${build}`);
    Deno.copyFileSync(Deno.execPath(), `${staging}/${build}/deno`);
    const tar = await execute("tar", ["-cf", "-", "-C", staging, build]);
    const { gzipSync } = await import("node:zlib");
    writeAtomically(output, concat([launcher(build), gzipSync(tar, { level: 4 })]), {
      mode: 0o755,
    });
  } finally {
    remove(staging);
  }
}

function launcher(build: string): Uint8Array {
  const script = Deno.readTextFileSync(new URL("launcher.sh", import.meta.url))
    .replaceAll("@BUILD@", build)
    .replace("@FLAGS@", [...STANDALONE_FLAGS, ...RUNTIME_FLAGS].join(" "))
    .replace("@V8_FOR_SERVE@", V8_FOR_SERVE)
    .replace("@V8_FOR_THE_REST@", V8_FOR_THE_REST);
  const size = encode(script).length - "@OFFSET@".length + OFFSET_DIGITS;
  return encode(script.replace("@OFFSET@", String(size + 1).padEnd(OFFSET_DIGITS)));
}

/** Names the cache folder, so that two builds never share one. */
async function fingerprint(bundle: string): Promise<string> {
  const files = filesBelow(bundle).map((path) => Deno.readFileSync(`${bundle}/${path}`));
  const content = concat([encode(Deno.version.deno + Deno.build.target), ...files]);
  return new Uint8Array(await crypto.subtle.digest("SHA-256", content)).toHex().slice(0, 16);
}
