// Each way to move, and each kind of game.

import assert from "node:assert/strict";
import { audit, PHONE, press, scenario, sees } from "./harness.js";
import { begin, confirm, counter, hasPiles, hears, move } from "./players.js";

const focused = (page) => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);

async function tabTo(page, locator) {
  await locator.waitFor();
  for (let presses = 0; presses < 30; presses++) {
    if (await locator.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press("Tab");
  }
  assert.fail(`Tab never reaches ${locator}`);
}

async function keys(page, ...names) {
  for (const name of names) await page.keyboard.press(name);
}

scenario("the computer can be beaten by keyboard alone", async ({ visit }) => {
  const page = await visit();
  await tabTo(page, page.getByRole("link", { name: "Play the computer" }));
  await keys(page, "Enter");
  await tabTo(page, page.getByLabel("Piles"));
  await audit(page, "setup");
  await keys(page, "Control+a");
  await page.keyboard.type("1 1 5");
  await keys(page, "Enter");

  await tabTo(page, page.getByRole("slider", { name: "Pile 1" }));
  await keys(page, "ArrowDown", "ArrowDown", "ArrowLeft", "ArrowLeft");
  await sees(page, "take 2 from pile 3");
  assert.equal(await page.getByRole("slider").nth(2).getAttribute("aria-valuetext"), "2 chosen, 5 counters");
  await keys(page, "Escape", "5", "Enter");
  await hears(page, "take 5 from pile 3");
  await hears(page, /Computer \(optimal\): take 1 from pile \d.*Your move/);
  assert.equal(await focused(page), "Pile 3");
  await keys(page, "ArrowUp");
  if (await page.evaluate(() => document.activeElement.max === "0")) await keys(page, "ArrowUp");
  await keys(page, "Home", "Enter");
  await page.getByRole("heading", { name: "wins" }).waitFor();
  assert.match(await focused(page), /wins/);
  assert.equal(await page.locator(".star.seat-0").count(), 1);
});

scenario("on a phone, counters are taken and split by touch", async ({ visit }) => {
  const page = await visit("", PHONE);
  await begin(page, { game: "Lasker's Nim", piles: "3 5 7" });
  await counter(page, 2, 4).tap();
  await sees(page, "take 2 from pile 2");
  await counter(page, 2, 4).tap();
  await sees(page, "Choose a counter");

  const touch = await page.context().newCDPSession(page);
  for (const [type, number] of [
    ["touchStart", 7],
    ["touchMove", 6],
    ["touchMove", 5],
  ]) {
    const { x, y, width, height } = await counter(page, 3, number).boundingBox();
    await touch.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x: x + width / 2, y: y + height / 2 }] });
  }
  // A finger that is lifted in motion starts a fling, and Chromium uses up the next tap to stop it.
  await page.waitForTimeout(200);
  await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await confirm(page, "take 3 from pile 3");

  await page.getByLabel("Split").tap();
  await counter(page, 2, 3).tap();
  await sees(page, "split pile 2 into 2 and 3");
  await audit(page, "split");
  await confirm(page, "split pile 2 into 2 and 3");
  await hasPiles(page, "3 2 4 3");
});

scenario("a double click makes one move, even where one screen holds both seats", async ({ visit }) => {
  const page = await visit();
  await begin(page, { piles: "9" });
  await counter(page, 1, 9).click();
  await page.getByRole("button", { name: "Make this move" }).dblclick();
  await sees(page, "Bob to move");
  await page.reload();
  await hasPiles(page, "8");
  await press(page, "Give up");
  await audit(page, "give-up");
  await page.getByRole("dialog").getByRole("button", { name: "Give up" }).click();
  await page.getByRole("heading", { name: "Ann wins" }).waitFor();
});

scenario("a pile's pass is used once, and the second try is told why not", async ({ visit }) => {
  const page = await visit();
  await begin(page, { game: "Zero-move Nim", piles: "2 3" });
  await page.getByLabel("Pass").check();
  await move(page, 2, 1, "pass on pile 2");
  await sees(page, "pass spent");
  await page.getByLabel("Take", { exact: true }).focus();
  await keys(page, "ArrowRight", "Tab", "ArrowDown", "ArrowLeft");
  await page.locator(".refused").getByText("pass").waitFor();
  await audit(page, "pass");
});

scenario("coupled games, and a move that takes and splits", async ({ visit }) => {
  const page = await visit();
  await begin(page, { game: "Wythoff's game", piles: "5 7" });
  await page.getByLabel("Take from both").check();
  await move(page, 1, 3, "take 3 from both piles");
  await hasPiles(page, "2 4");
  await audit(page, "wythoff");

  await begin(page, { game: "Moore's Nim with K = 2", piles: "3 4 5" });
  await counter(page, 1, 3).click();
  await move(page, 3, 2, "take 1 from pile 1 and 4 from pile 3");
  await hasPiles(page, "2 4 1");

  await begin(page, { game: "Staircase Nim", piles: "0 1 5" });
  await move(page, 3, 4, "move 2 from pile 3 to pile 2");
  await hasPiles(page, "0 3 3");

  await begin(page, { game: "Kayles (0.77)", piles: "12", misere: true });
  await sees(page, "Kayles (0.77), misère");
  await page.getByLabel("Take from the middle").check();
  await counter(page, 1, 4).click();
  await counter(page, 1, 5).click();
  await audit(page, "kayles");
  await confirm(page, "take 2 from pile 1 and split it into 3 and 7");
  await hasPiles(page, "3 7");
});

scenario("huge piles are numbers, and a hint puts the winning move on the board", async ({ visit }) => {
  const page = await visit();
  await begin(page, { piles: "1e7 3000000 25" });
  await page.getByLabel("How many counters").fill("1,000,001");
  await sees(page, "leaving 8,999,999 · 3,000,000 · 25");
  await press(page, "Show the working");
  await sees(page, "XOR");
  await audit(page, "huge");
  const winning = 3_000_000 ^ 25;
  await confirm(page, `take ${10_000_000 - winning} from pile 1`);
  await hasPiles(page, `${winning} 3000000 25`);
  await press(page, "Hint");
  await sees(page, "no winning move");
  await press(page, "Undo");
  await hasPiles(page, "10000000 3000000 25");
});

scenario(
  "piles that cannot be played are refused with the reason, and the form keeps its values",
  async ({ visit }) => {
    const page = await visit("#/play");
    await page.getByLabel("Piles").fill("3 four");
    await press(page, "Start the game");
    await page.getByRole("alert").getByText("four").waitFor();
    assert.equal(await page.getByLabel("Piles").inputValue(), "3 four");
  },
);
