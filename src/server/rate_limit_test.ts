import assert from "node:assert/strict";
import { RateLimit } from "./rate_limit.ts";

function allowed(limit: RateLimit, address: string, nowMs: number): number {
  return Array.from({ length: 100 }, () => limit.take(address, nowMs)).filter(Boolean).length;
}

Deno.test("an address gets a burst, then its rate, and costs no other address anything", () => {
  const limit = new RateLimit(2);
  assert.equal(allowed(limit, "192.0.2.1", 0), 40);
  assert.equal(allowed(limit, "192.0.2.1", 1500), 3);
  assert.equal(allowed(limit, "192.0.2.2", 1500), 40);
  limit.refund("192.0.2.1");
  assert.equal(allowed(limit, "192.0.2.1", 1500), 1);
});

Deno.test("the addresses of one IPv6 network share an allowance", () => {
  const limit = new RateLimit(2);
  assert.equal(allowed(limit, "2001:db8::1", 0), 40);
  assert.equal(allowed(limit, "2001:db8:0:0:ffff::2", 0), 0);
  assert.equal(allowed(limit, "2001:db8:0:1::1", 0), 40);
});
