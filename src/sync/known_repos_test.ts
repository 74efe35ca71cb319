import { deepEqual, equal, throws } from "node:assert/strict";
import { Sandbox } from "../../tests/support/sandbox.ts";
import { addPin, listPins, pinnedIdentity, removePin } from "./known_repos.ts";

const FILE = "home/.config/chr33s-git/known_repos";
const URL = "https://example.com/project";
const [ID, OTHER] = ["a", "b"].map((letter) => `SHA256:${letter.repeat(43)}`);

Deno.test("a pin is found however people save or type its line", () => {
  using box = new Sandbox();
  for (
    const text of [
      `${URL} ${ID} tofu\n`,
      `\uFEFF${URL} ${ID}`,
      `# pins\r\n\r\n  ${URL}.git/\t${ID}  # checked\r\n`,
      `# pins\r${URL}\u00a0${ID.replace("SHA", "sha")}=\r`,
      `"HTTPS://EXAMPLE.COM/project" "${ID}"\n${URL} ${ID}\n`,
    ]
  ) {
    box.write(FILE, text);
    equal(pinnedIdentity(box.context("."), URL), ID, JSON.stringify(text));
  }
  box.write(FILE, `# ${URL} ${ID}\n/srv/my project ${OTHER}\n`);
  deepEqual(listPins(box.context(".")), [{ url: "/srv/my project", repoId: OTHER }]);
});

Deno.test("a damaged or ambiguous pin is an error, never an absent one", () => {
  using box = new Sandbox();
  const pinned = () => pinnedIdentity(box.context("."), URL);
  box.write(FILE, `\n${URL} SHA256:cut\n`);
  throws(pinned, /line 2 .* no RepoID/);
  box.write(FILE, `${URL} ${ID}\n${URL} ${OTHER}\n`);
  throws(pinned, /line 2 .* second, different/);
  box.write(FILE, [...`${URL} ${ID}\n`].join("\0"));
  throws(pinned, /not UTF-8/);
});

Deno.test("edits keep every line that they do not understand", () => {
  using box = new Sandbox();
  const context = box.context(".");
  const before = `# mine\r\nsomething else\r\nhttps://example.com/other ${OTHER} vouched by ci`;
  box.write(FILE, before);
  addPin(context, { url: URL, repoId: ID });
  addPin(context, { url: URL, repoId: OTHER });
  equal(box.read(FILE), `${before}\r\n${URL} ${ID} tofu\r\n`);
  deepEqual([removePin(context, URL), removePin(context, URL)], [true, false]);
  equal(box.read(FILE), `${before}\r\n`);
});
