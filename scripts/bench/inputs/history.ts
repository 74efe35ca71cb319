import { encode } from "../../../src/bytes.ts";
import type { Sandbox } from "../../../tests/support/sandbox.ts";
import { seeded } from "../suite.ts";

/** A commit changes about three files and the folders above them. */
const OBJECTS_A_COMMIT = 9;
const FAN_OUT = 12;

const WORDS = ("const return await if for of export function import from type readonly throw new " +
  "retry parser cache token branch review index timeout config upload schema queue handler " +
  "limit session request response error value result options length name path").split(" ");

/** Lines that look and compress like code. */
export function codeLines(random: () => number, count: number): string[] {
  const word = (): string => WORDS[Math.floor(random() ** 2 * WORDS.length)];
  const name = (): string => `${word()}_${Math.floor(random() * 4096).toString(36)}`;
  return Array.from(
    { length: count },
    () => `  ${word()} ${name()} = ${word()}(${name()}, ${word()});`,
  );
}

/** Makes a bare repository whose `main` has about this many objects, packed by git. */
export async function generateHistory(
  box: Sandbox,
  name: string,
  objects: number,
  seed: number,
): Promise<string> {
  const path = box.init(name, "--bare");
  const importer = box.command(["git", "fast-import", "--quiet"], { cwd: path, stdin: "piped" })
    .spawn();
  await ReadableStream.from(commits(objects / OBJECTS_A_COMMIT, seeded(seed))).pipeTo(
    importer.stdin,
  );
  if (!(await importer.output()).success) throw new Error("git fast-import failed");
  box.git(path, "repack", "-a", "-d", "-f", "--quiet", "--no-write-bitmap-index");
  return path;
}

function* commits(count: number, random: () => number): Generator<Uint8Array> {
  const below = (bound: number): number => Math.floor(random() * bound);
  const data = (text: string): string => `data ${text.length}\n${text}\n`;
  const files: { path: string; lines: string[] }[] = [];

  for (let number = 0; number < count; number++) {
    const when = 1_600_000_000 + 600 * number;
    let commit = `commit refs/heads/main\ncommitter Dev <dev@example.com> ${when} +0000\n`;
    commit += data(`Change ${number}\n\n${codeLines(random, 3).join("\n")}`);
    for (let changes = 1 + below(5); changes > 0; changes--) {
      const isNew = files.length < 20 || random() < 0.1;
      if (isNew) {
        const path = `part${below(FAN_OUT)}/module${below(FAN_OUT)}/file${files.length}.ts`;
        files.push({ path, lines: codeLines(random, 20 + Math.floor(random() ** 3 * 800)) });
      }
      const { path, lines } = isNew
        ? files.at(-1)!
        : files[Math.floor(random() ** 2 * files.length)];
      lines.splice(below(lines.length), below(8), ...codeLines(random, 1 + below(10)));
      commit += `M 100644 inline ${path}\n${data(lines.join("\n"))}`;
    }
    yield encode(commit);
  }
}
