import { seeded } from "../../scripts/bench/suite.ts";
import { concat } from "../../src/bytes.ts";
import { WaymarkError } from "../../src/errors.ts";

/** How long each target runs beyond its fixed rounds, and from which seed. */
const SECONDS = Number(Deno.env.get("WAYMARK_FUZZ_SECONDS") ?? 0);
const SEED = Number(Deno.env.get("WAYMARK_FUZZ_SEED") ?? 1);

const EDGES = [0x00, 0x01, 0x0a, 0x20, 0x22, 0x5c, 0x7f, 0x80, 0xff];

/**
 * Declares a test, named `fuzz: NAME`, that gives `target` damaged copies of the samples. The target
 * may return, or throw a `WaymarkError`. Anything else, such as a failed assertion, fails the test.
 */
export function fuzz(
  name: string,
  samples: () => readonly Uint8Array[] | Promise<readonly Uint8Array[]>,
  target: (input: Uint8Array) => unknown,
  { rounds = 1000 } = {},
): void {
  Deno.test(`fuzz: ${name}`, async () => {
    const corpus = await samples();
    const random = seeded(SEED);
    const below = (bound: number): number => Math.floor(random() * bound);
    const deadline = performance.now() + SECONDS * 1000;
    let round = 0;
    for (; round < rounds || performance.now() < deadline; round++) {
      let input = corpus[below(corpus.length)];
      for (let left = 1 + below(3); left > 0; left--) input = damage(input, corpus, below);
      try {
        await target(input);
      } catch (cause) {
        if (cause instanceof WaymarkError) continue;
        const shown = input.subarray(0, 4096).toBase64();
        throw new Error(`seed ${SEED}, round ${round}, input in base64: ${shown}`, { cause });
      }
    }
    if (SECONDS > 0) console.log(`${round} inputs tried`);
  });
}

function damage(
  input: Uint8Array,
  corpus: readonly Uint8Array[],
  below: (bound: number) => number,
): Uint8Array {
  const at = below(input.length);
  const splice = (length: number, insert: ArrayLike<number>): Uint8Array =>
    concat([input.subarray(0, at), Uint8Array.from(insert), input.subarray(at + length)]);
  const other = corpus[below(corpus.length)];
  const from = below(other.length);
  const changes = [
    () => splice(1, [input[at] ^ 1 << below(8)]),
    () => splice(1, [below(256)]),
    () => splice(below(2), [EDGES[below(EDGES.length)]]),
    () => splice(4, [0xff, 0xff, 0xff, 0xff]),
    () => splice(1 + below(16), []),
    () => splice(below(16), other.subarray(from, from + below(64))),
    () => input.slice(0, at),
  ];
  return changes[below(changes.length)]();
}
