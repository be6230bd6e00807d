// What a player does on the screens of Play.

import assert from "node:assert/strict";
import { press, sees } from "./harness.js";

/** Fills in the form for a new game, and starts it. */
export async function begin(page, { game, piles, against = "Someone here", name = "Ann", hints = true, misere }) {
  await page.getByRole("link", { name: "Play", exact: true }).click();
  if (game) await page.getByLabel("Game", { exact: true }).selectOption({ label: game });
  if (misere) await page.getByLabel("Loses").check();
  await page.getByLabel("Piles").fill(piles);
  await page.getByLabel(against, { exact: true }).check();
  await page.getByLabel("Your name").fill(name);
  if (against === "Someone here") await page.getByLabel("The other player’s name").fill("Bob");
  await page.getByLabel("Allow hints").setChecked(hints);
  await press(page, "Start the game");
  await page.getByRole("group", { name: "Piles" }).waitFor();
}

/** Two browsers in one game. The first of them moves first. */
export async function byLink(visit, setup, guestName = "Bob") {
  const host = await visit();
  await begin(host, { ...setup, against: "Someone by link" });
  const link = await host.getByLabel("Send this link").inputValue();
  const guest = await visit(link);
  await guest.getByLabel("Your name").fill(guestName);
  await press(guest, "Join the game");
  await sees(host, "Your move");
  await guest.getByRole("group", { name: "Piles" }).waitFor();
  return [host, guest, link];
}

/** Piles and counters are numbered from 1. */
export function counter(page, pile, number) {
  return page
    .locator(".pile")
    .nth(pile - 1)
    .locator(".counter")
    .nth(number - 1);
}

/** Clicks a counter on the player's turn, reads the preview, and makes the move. */
export async function move(page, pile, number, preview) {
  await page.locator("[data-movable]").waitFor();
  await counter(page, pile, number).click();
  await confirm(page, preview);
}

export async function confirm(page, preview) {
  await page.locator(".preview").getByText(preview).waitFor();
  const made = await page.locator(".moves li").count();
  await press(page, "Make this move");
  await page.locator(".moves li").nth(made).waitFor();
}

/** Waits until the sliders, which are what a screen reader gets, have these sizes. */
export async function hasPiles(page, expected) {
  const sizes = () => [...document.querySelectorAll(".pile input")].map(({ max }) => max).join(" ");
  for (let tries = 0; tries < 300 && (await page.evaluate(sizes)) !== expected; tries++) await page.waitForTimeout(100);
  assert.equal(await page.evaluate(sizes), expected);
}

export async function hears(page, text) {
  await page.getByRole("log").getByText(text).first().waitFor({ state: "attached" });
}
