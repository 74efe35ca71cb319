import { deepEqual, equal, throws } from "node:assert/strict";
import { Sandbox } from "../../tests/support/sandbox.ts";
import { chooseRemote, pushUrlsOf } from "./remote.ts";
import { canonicalUrl, pathOf, withoutCredentials } from "./url.ts";

Deno.test("the default remote is the one that git would push to or fetch from", () => {
  using box = new Sandbox();
  box.init("work");
  const chosen = () =>
    ["fetch", "push"].map((direction) => chooseRemote(box.open("work"), { direction }).name);
  throws(chosen, /has no remote/);
  box.git("work", "remote", "add", "fork", "../fork");
  deepEqual(chosen(), ["fork", "fork"]);
  box.git("work", "remote", "add", "backup", "../backup");
  throws(chosen, /tracks no remote/);
  box.git("work", "remote", "add", "origin", "../origin");
  box.git("work", "config", "branch.main.remote", ".");
  deepEqual(chosen(), ["origin", "origin"]);
  box.git("work", "config", "branch.main.remote", "fork");
  deepEqual(chosen(), ["fork", "fork"]);
  box.git("work", "config", "remote.pushDefault", "backup");
  deepEqual(chosen(), ["fork", "backup"]);
  box.git("work", "config", "branch.main.pushRemote", "origin");
  deepEqual(chosen(), ["fork", "origin"]);
  throws(
    () => chooseRemote(box.open("work"), { name: "orign", direction: "push" }),
    /no remote named/,
  );
});

Deno.test("a URL is rewritten as git rewrites it, by settings that includeIf brings", () => {
  using box = new Sandbox();
  box.init("work");
  const included = box.write(
    "work.gitconfig",
    '[url "https://example.com/"]\ninsteadOf = hub:\n[url "https://example.com/x/"]\ninsteadOf = hub:team/\n',
  );
  box.git(".", "config", "--global", `includeIf.gitdir:${box.path("work")}/.path`, included);
  box.git("work", "remote", "add", "origin", "hub:team/project");
  const { url } = chooseRemote(box.open("work"), { direction: "fetch" });
  equal(url, "https://example.com/x/project");
  equal(url, box.git("work", "remote", "get-url", "origin"));
});

Deno.test("a push goes where git would send it", () => {
  using box = new Sandbox();
  box.init("work");
  const settings = [
    ["remote.origin.url", "hub:project"],
    ["url.https://example.com/.insteadOf", "hub:"],
    ["remote.origin.url", "https://backup.example.com/project"],
    ["url.git@example.com:.pushInsteadOf", "hub:"],
    ["remote.origin.pushurl", "hub:fork"],
  ];
  for (const setting of settings) {
    box.git("work", "config", "--add", ...setting);
    const gits = box.git("work", "remote", "get-url", "--push", "--all", "origin").split("\n");
    deepEqual(pushUrlsOf(box.open("work").config, "origin"), gits);
    const { url, pushUrl = url } = chooseRemote(box.open("work"), { direction: "push" });
    equal(pushUrl, gits[0]);
  }
});

Deno.test("one place has one canonical URL, with no credential in it", () => {
  const spellings = {
    "https://example.com/project": ["HTTPS://token@Example.com:443/project.git/"],
    "/srv/my project": ["../my project.git", "file:///srv/my%20project", "/srv/my project/.git"],
    "git@example.com:team/project": ["git@example.com:team/project.git"],
  };
  for (const [canonical, urls] of Object.entries(spellings)) {
    for (const url of urls) equal(canonicalUrl(url, "/srv/work"), canonical);
  }
  equal(withoutCredentials("no 'https://a:b@c@example.com/x@y'"), "no 'https://example.com/x@y'");
});

Deno.test("a % in a file URL is an escape only where git takes it for one", () => {
  equal(pathOf("file:///srv/100%/c%C3%B4t%C3%A9%20b#1", "/"), "/srv/100%/côté b#1");
});
