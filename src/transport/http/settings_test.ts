import { equal, throws } from "node:assert/strict";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { configOf } from "../../git/config.ts";
import { httpSettings } from "./settings.ts";

Deno.test("of the settings for several URLs, the one that git would choose counts", () => {
  using box = new Sandbox();
  box.init("work");
  const scopes = [
    "https://*.example.com/team/project",
    "https://hub.example.com/team",
    "https://operator@hub.example.com",
    "https://hub.example.com:443",
  ];
  box.git("work", "config", "http.userAgent", "any");
  for (const scope of scopes) box.git("work", "config", `http.${scope}.userAgent`, scope);
  for (
    const place of [
      "hub.example.com",
      "operator@hub.example.com",
      "ci@hub.example.com",
      "x.example.com",
    ]
  ) {
    for (const url of ["team/project", "teams"].map((path) => `https://${place}/${path}`)) {
      const { headers } = httpSettings(box.open("work"), { name: url, url }, new URL(url));
      const gits = box.git("work", "config", "--get-urlmatch", "http.userAgent", url);
      equal(new Headers([...headers]).get("User-Agent"), gits, url);
    }
  }
});

Deno.test("a file that a server may not read is explained", { permissions: "none" }, () => {
  const config = configOf([{ key: "http.sslcainfo", value: "/elsewhere/authority.pem" }], {});
  const url = "https://hub.example.com/project";
  throws(() => httpSettings({ config, env: {} }, { name: url, url }, new URL(url)), /out of reach/);
});
