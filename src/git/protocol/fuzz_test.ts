import { fuzz } from "../../../tests/support/fuzz.ts";
import { concat } from "../../bytes.ts";
import { SHA1 } from "../hash.ts";
import { parseFilter } from "../reach/filter.ts";
import { type FetchRequest, parseFetchV2, readCommand, readFetchV0 } from "./fetch_request.ts";
import { DELIMITER, FLUSH, packetLines, PacketReader } from "./pkt_line.ts";
import { encodeReport, readPush } from "./push.ts";
import { dataBand, onBand } from "./side_band.ts";

const ID = "12".repeat(20);
const LIMITS = [
  `shallow ${ID}`,
  "deepen 3",
  "deepen-since 17",
  "filter combine:blob:limit=1k+tree:2",
];
const HAVES = packetLines([`have ${ID}`, "done"]);

const readerOf = (bytes: Uint8Array) => new PacketReader([bytes.subarray(0, 7), bytes.subarray(7)]);
const filterOf = ({ filter }: FetchRequest) => filter && parseFilter(filter);

fuzz(
  "v0 fetch requests",
  () => [
    concat([packetLines([`want ${ID} ofs-delta object-format=sha1`, ...LIMITS]), FLUSH, HAVES]),
  ],
  async (input) => filterOf(await readFetchV0(readerOf(input), SHA1)),
);

fuzz(
  "v2 requests",
  () => [concat([packetLines(["command=fetch"]), DELIMITER, packetLines(LIMITS), HAVES, FLUSH])],
  async (input) => {
    const command = await readCommand(readerOf(input), SHA1);
    if (command) filterOf(parseFetchV2(command, SHA1));
  },
);

fuzz(
  "push commands",
  () => [
    concat([packetLines([`${ID} ${ID} refs/heads/a\0report-status`, `${ID} ${ID} refs/b`]), FLUSH]),
  ],
  async (input) => {
    const push = await readPush(readerOf(input), SHA1);
    encodeReport(push, { refs: push.updates, notes: [] });
  },
);

fuzz(
  "side bands",
  () => [concat([onBand("progress", "half"), onBand("data", "PACK"), FLUSH])],
  (input) => Array.fromAsync(dataBand(readerOf(input))),
);
