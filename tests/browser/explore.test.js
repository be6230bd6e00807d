// Tables, positions, tournaments and own rules.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { audit, press, scenario, sees } from "./harness.js";
import { begin, confirm, counter, hasPiles, move } from "./players.js";

const firstValues = async (page, count) => {
  await page.locator(".cell").first().waitFor();
  return (await page.locator(".cell b").allInnerTexts()).slice(0, count).join(" ");
};
const drawn = (page) =>
  page
    .locator(".chart img")
    .first()
    .evaluate((image) => image.decode());

scenario("a table, its pattern and a pile's mex are all in the address", async ({ visit }) => {
  const page = await visit("#/explore");
  await page.getByLabel("Game", { exact: true }).selectOption({ label: "Lasker's Nim" });
  await press(page, "Show the table");
  await page.getByRole("radio", { name: "Pile of 3: value 4" }).check();
  await sees(page, "Why 3 has the value 4");

  const other = await visit(page.url());
  await sees(other, "Why 3 has the value 4");
  assert.equal(await firstValues(other, 9), "0 1 2 4 3 5 6 8 7");
  await drawn(other);
  await audit(other, "values");
  await page.goBack();
  await page.getByRole("radio", { name: "Pile of 3: value 3" }).waitFor();
});

scenario("a coupled game's table shows Wythoff's pairs", async ({ visit }) => {
  const page = await visit("#/explore/table?game=wythoff&max=10&cell=1+2");
  await sees(page, "Why 1 2 has the value 0");
  const lost = await page.locator(".lost small").allInnerTexts();
  assert.deepEqual(lost, ["0 0", "1 2", "2 1", "3 5", "4 7", "5 3", "6 10", "7 4", "10 6"]);
  await audit(page, "pairs");
});

scenario("a position's winning moves are exact past 2^53, and lead to lost positions", async ({ visit }) => {
  const page = await visit("#/explore/position");
  await page.getByLabel("Piles").fill("999999999999999999 5");
  await press(page, "Find the winning moves");
  await sees(page, "take 999999999999999994 from pile 1");
  await sees(page, "999,999,999,999,999,999");
  await audit(page, "position");
  await page.getByRole("link", { name: "leaves 5 5" }).click();
  await sees(page, "The player to move loses");
});

scenario("a tournament's link gives the same games", async ({ visit }) => {
  const page = await visit("#/explore/tournament");
  await page.getByLabel("Games for each pair").fill("20");
  await press(page, "Run the tournament");
  await drawn(page);
  await audit(page, "tournament");
  const other = await visit(page.url());
  assert.equal(await other.locator(".page").innerText(), await page.locator(".page").innerText());
});

scenario("the owner's rule gets a table and a proof, and visitors can play it", async ({ owner, visit }) => {
  const page = await owner("#/explore/rule");
  await page.getByLabel("Take k counters").fill("k <= m");
  await press(page, "Study this rule");
  await page.getByRole("alert").getByText("“m”").waitFor();
  await page.getByLabel("Take k counters").fill("k <= 3");
  await press(page, "Study this rule");
  assert.equal(await firstValues(page, 6), "0 1 2 3 0 1");
  await sees(page, "G(n) = n mod 4");
  await page.getByLabel("A name for this game").fill("Three");
  await press(page, "Add it to the games");
  await sees(page, "Everyone now finds");
  await audit(page, "rule");

  await sees(await owner(page.url()), "Press “Study this rule”");
  const visitor = await visit(page.url());
  await sees(visitor, "Only the server’s owner can write rules");
  await begin(visitor, { game: "Three", piles: "9" });
  await counter(visitor, 1, 1).click();
  await visitor.locator(".refused").waitFor();
  await move(visitor, 1, 7, "take 3 from pile 1");
  await hasPiles(visitor, "6");

  await page.reload();
  await page.getByText("Rules that you added").click();
  await press(page, "Remove Three");
  await press(page, "Remove");
  await sees(page, "Three is removed");
  await move(visitor, 1, 5, "take 2 from pile 1");
});

scenario("a script over whole positions is played from the list of moves, or in words", async ({ owner }) => {
  const page = await owner("#/play?against=here");
  await page.getByLabel("Game", { exact: true }).selectOption({ label: "A rule of your own…" });
  await page.getByText("Or write a script").click();
  await page.getByLabel("Script").fill(readFileSync(join(import.meta.dirname, "../../examples/euclid.lua"), "utf8"));
  await page.getByLabel("Piles").fill("7 25");
  await press(page, "Start the game");
  await page.getByText("Other ways to move").click();
  await page.getByLabel("Choose a legal move").selectOption("take 21 from pile 2");
  await audit(page, "other-ways");
  await confirm(page, "take 21 from pile 2");
  await page.getByText("Other ways to move").click();
  await page.getByLabel("Or type it").fill("to 3 4");
  await confirm(page, "take 4 from pile 1");
  await hasPiles(page, "3 4");
});
