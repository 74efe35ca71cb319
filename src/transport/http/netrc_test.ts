import { equal } from "node:assert/strict";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { netrcLogin } from "./netrc.ts";

Deno.test(".netrc is read as people write it", () => {
  using box = new Sandbox();
  const files = [
    ["machine hub.example.com login git password one", "git:one"],
    ["\uFEFFMachine HUB.example.com\r\n  login git\r\n\r\n  password one\r\n", "git:one"],
    ['machine hub.example.com password "a \\" b" login machine', 'machine:a " b'],
    [
      "# machine hub.example.com login old\nmachine hub.example.com login git password #1",
      "git:#1",
    ],
    ["macdef init\nmachine hub.example.com login no\n\ndefault login any password two", "any:two"],
    ["machine example.com login git password other", undefined],
    ["machine", undefined],
  ];
  for (const [text, login] of files) {
    box.write("home/.netrc", text);
    equal(netrcLogin(box.env, new URL("https://hub.example.com:8443/project")), login, text);
  }
  box.write("home/.netrc", "machine h login a password 1\nmachine h login b password 2");
  equal(netrcLogin(box.env, new URL("https://b@h/project")), "b:2");
});
