import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { serve } from "../../www/package/server.ts";

test("the server gives the site and nothing else, and names a port that is taken", async (t) => {
  const { server, url } = await serve("dist", 0);
  t.after(() => server.close());
  const script = await fetch(`${url}embed.js`);
  assert.equal(script.headers.get("Content-Type"), "text/javascript");
  assert.equal(script.headers.get("Access-Control-Allow-Origin"), "*");
  for (const path of ["..%2fpackage.json", "%", "assets"]) assert.equal((await fetch(url + path)).status, 404, path);

  const env = { ...process.env, PORT: new URL(url).port };
  const second = spawnSync(process.execPath, ["pkg/lib/serve.js"], { env, encoding: "utf8" });
  assert.equal(second.status, 1);
  assert.match(second.stderr, /is in use\. Set PORT/);
});
