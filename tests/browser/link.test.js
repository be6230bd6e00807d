// Two people, each in a browser of their own.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { audit, NIMLAB, press, scenario, sees } from "./harness.js";
import { begin, byLink, confirm, counter, hasPiles, hears, move } from "./players.js";

scenario("two people play by link, and get the deciding blunder, the timeline and the record", async (run) => {
  const ann = await run.visit();
  await audit(ann, "home");
  await begin(ann, { piles: "3 4 5", against: "Someone by link", hints: false });
  await audit(ann, "invitation");
  const bob = await run.visit(await ann.getByLabel("Send this link").inputValue());
  await sees(bob, "Ann invites you to play Nim");
  await audit(bob, "join");
  await bob.getByLabel("Your name").fill("Bob");
  await press(bob, "Join the game");

  await move(ann, 1, 2, "take 2 from pile 1");
  await hasPiles(bob, "1 4 5");
  await hears(bob, "Ann: take 2 from pile 1. Piles: 1, 4, 5. Your move");
  assert.equal(await bob.getByRole("button", { name: "Hint" }).count(), 0);
  await counter(ann, 2, 1).click();
  assert.equal(await ann.locator(".counter.taken:not(.trace)").count(), 0);
  await audit(ann, "waiting");
  await move(bob, 3, 1, "take 5 from pile 3");
  // From 1 4 0 only taking 3 wins.
  await move(ann, 2, 1, "take 4 from pile 2");
  await move(bob, 1, 1, "take 1 from pile 1");

  for (const page of [ann, bob]) await page.getByRole("heading", { name: "Bob wins" }).waitFor();
  assert.match(await ann.locator(".moves .blunder").innerText(), /take 4 from pile 2\s+The deciding blunder/);
  await ann.getByRole("img", { name: "timeline" }).evaluate((image) => image.decode());
  await audit(ann, "end");
  const [download] = await Promise.all([ann.waitForEvent("download"), ann.getByText("Record for nimlab").click()]);
  const record = join(run.server.data, "downloaded.json");
  await download.saveAs(record);
  assert.match(execFileSync(NIMLAB, ["replay", record], { encoding: "utf8" }), /Bob wins/);
});

scenario("a reload, a closed tab and a restarted server lose nothing", async ({ server, visit }) => {
  const [ann, bob] = await byLink(visit, { piles: "3 4 5" });
  await move(ann, 1, 3, "take 1 from pile 1");
  await bob.reload();
  await move(bob, 2, 4, "take 1 from pile 2");

  await hasPiles(ann, "2 3 5");
  await counter(ann, 3, 2).click();
  await sees(ann, "take 4 from pile 3");
  await server.kill();
  await sees(ann, "No connection");
  await press(ann, "Make this move");
  await sees(ann, "The server did not answer");
  await audit(ann, "offline");
  await server.start();
  await ann.getByText("No connection").waitFor({ state: "hidden" });
  await confirm(ann, "take 4 from pile 3");
  await hasPiles(bob, "2 3 1");

  await bob.goto("about:blank");
  await sees(ann, "away");
  await bob.goto(server.url);
  await bob.getByRole("link", { name: "Nim: Ann and Bob" }).click();
  await sees(bob, "Your move");
});

scenario("a connection that falls silent is noticed, and the missed move arrives", async ({ visit }) => {
  const [ann, bob] = await byLink(visit, { piles: "3 4 5" });
  let silent = false;
  await bob.routeWebSocket(/live/, (socket) => {
    socket.connectToServer().onMessage((message) => silent || socket.send(message));
  });
  await bob.clock.install();
  await bob.reload();
  await hasPiles(bob, "3 4 5");
  silent = true;
  await move(ann, 1, 1, "take 3 from pile 1");
  await bob.clock.fastForward(36_000);
  await sees(bob, "No connection");
  await hasPiles(bob, "3 4 5");
  silent = false;
  await bob.clock.runFor(20_000);
  await hasPiles(bob, "0 4 5");
  await hears(bob, "Connected again");
});

scenario("an undo needs both players", async ({ visit }) => {
  const [ann, bob] = await byLink(visit, { piles: "3 4 5" });
  await move(ann, 1, 1, "take 3 from pile 1");
  await press(ann, "Undo");
  await hears(bob, "Ann asks to take a move back");
  await audit(bob, "undo");
  await press(bob, "Refuse");
  await hears(ann, "The move stands");
  await hasPiles(ann, "0 4 5");
  await press(ann, "Undo");
  await press(bob, "Allow it");
  for (const page of [ann, bob]) await hasPiles(page, "3 4 5");
  await sees(ann, "Your move");
});

scenario("names stay text, and a third person can only watch", async ({ visit, server }) => {
  const names = ["<img src=x onerror=f()>", "</bdi><h1>&amp;"];
  const [ann, bob, link] = await byLink(visit, { piles: "1", name: names[0] }, names[1]);
  const third = await visit(link);
  await sees(third, "Both seats are taken");
  await audit(third, "watching");
  assert.equal(await third.getByRole("button").count(), 0);
  await move(ann, 1, 1, "take 1 from pile 1");
  for (const page of [ann, bob, third]) {
    await page.getByRole("heading", { name: `${names[0]} wins` }).waitFor();
    assert.deepEqual(await page.locator(".player bdi").allInnerTexts(), names);
  }
  await ann.getByRole("img", { name: "timeline" }).evaluate((image) => image.decode());
  await ann.goto(server.url);
  await sees(ann, names.join(" and "));
});

scenario("a wrong link says so, and costs no seat", async ({ visit, server }) => {
  const page = await visit();
  await begin(page, { piles: "3 4" });
  const game = page.url();
  await page.goto(`${server.url}#/owner/${"0".repeat(32)}`);
  await sees(page, "This is not the owner’s link");
  await page.goto(`${server.url}#/constructor`);
  await sees(page, "There is no such page");
  await audit(page, "wrong-link");
  await page.goto(game);
  await move(page, 1, 1, "take 3 from pile 1");
});
