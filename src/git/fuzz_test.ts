import { fuzz } from "../../tests/support/fuzz.ts";
import { decode, encode } from "../bytes.ts";
import { parseCommit, splitSignature } from "./commit.ts";
import { parseConfig } from "./config/parse.ts";
import { SHA1 } from "./hash.ts";
import { parseTag } from "./tag.ts";
import { encodeTree, FILE_MODE, parseTree, TREE_MODE } from "./tree.ts";

const id = "ab".repeat(20);
const who = "Dev <dev@example.com> 1 +0100";

fuzz(
  "git config",
  () => [encode('[core]\n\tbare\n[remote "a\\"b"] url = "x # y" \\\n z ; note\r\n')],
  (input) => parseConfig(decode(input), "config"),
);

fuzz(
  "commits",
  () => [
    encode(`tree ${id}\nparent ${id}\nauthor ${who}\ncommitter ${who}\ngpgsig a\n b\n\nwhy\n`),
  ],
  (input) => [splitSignature(input, SHA1), parseCommit(input)],
);

fuzz("tags", () => [encode(`object ${id}\ntype commit\ntag v1\ntagger ${who}\n\nwhy\n`)], parseTag);

fuzz(
  "trees",
  () => [encodeTree([{ mode: FILE_MODE, name: "a", id }, { mode: TREE_MODE, name: "b", id }])],
  (input) => parseTree(input, SHA1),
);
