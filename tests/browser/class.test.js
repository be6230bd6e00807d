// A class's exercise, from the owner's link to what is handed in.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { audit, NIMLAB, PHONE, press, scenario, sees } from "./harness.js";
import { hears, move } from "./players.js";

async function openRoom(owner, piles) {
  const teacher = await owner("#/class");
  await teacher.getByLabel("Piles").fill(piles);
  await audit(teacher, "class-open");
  await press(teacher, "Open the room");
  return [teacher, await teacher.getByLabel("Or send this link").inputValue()];
}

async function giveName(page, name) {
  await page.getByLabel("Your name").fill(name);
  await page.keyboard.press("Enter");
}

async function startGroup(page, name) {
  await page.getByLabel("A new group’s name").fill(name);
  await page.keyboard.press("Enter");
  await sees(page, `Your group: ${name}`);
}

/** Presses the pair's button, whether or not the other has begun the game. */
async function meet(page, pair) {
  await page.getByRole("button", { name: `: ${pair.join(" and ")}` }).click();
  await page.getByRole("group", { name: "Piles" }).waitFor();
}

async function leave(page) {
  await page.getByRole("link", { name: "Back to the class" }).last().click();
  await sees(page, "Your group");
}

/** From 1 2, the first player either wins in three moves or blunders and loses in two. */
async function playOut(first, second, blunders) {
  await move(first, 2, blunders ? 1 : 2, "from pile 2");
  await move(second, 1, 1, "from pile 1");
  if (!blunders) await move(first, 2, 1, "from pile 2");
}

async function download(page, button) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  return file.path();
}

scenario("a group of four does the whole exercise from one link", async ({ server, visit, owner }) => {
  const [teacher, link] = await openRoom(owner, "1 2");
  const [names, pages] = [["Ann", "<b>Bob", "=Cai", "Zoë"], []];
  for (const name of names) {
    const page = await visit(link, PHONE);
    if (pages.length === 0) await sees(page, "Your name").then(() => audit(page, "class-join"));
    await giveName(page, name);
    await sees(page, `${name}, choose your group`);
    if (pages.length === 3) await audit(page, "class-groups");
    await (pages.length === 0 ? startGroup(page, "Owls") : press(page, "Join Owls"));
    pages.push(page);
  }

  await sees(teacher, "4 students so far");
  await audit(teacher, "class-invite");
  await teacher.getByRole("link", { name: "Live" }).click();

  // Whoever begins the first game of a pair blunders, and whoever begins the second does not. So the later to join wins both.
  const pairs = [0, 1, 2, 3].flatMap((late) => [0, 1, 2].filter((early) => early < late).map((early) => [early, late]));
  for (const [round, pair] of pairs.entries()) {
    const both = pair.map((student) => pages[student]);
    for (const blunders of [true, false]) {
      await Promise.all(
        both.map((page) =>
          meet(
            page,
            pair.map((student) => names[student]),
          ),
        ),
      );
      assert.equal(both[0].url(), both[1].url());
      if (round === 1 && !blunders) {
        await sees(teacher, "=Cai to move");
        await audit(teacher, "class-live");
        await hears(pages[1], "=Cai against Ann: under way");
        await sees(pages[1], "=Cai is in another game");
        await audit(pages[1], "class-student");
        await server.kill();
        await server.start();
      }
      await playOut(...(blunders ? both : both.toReversed()), blunders);
      await Promise.all(both.map(leave));
    }
  }

  const [ann] = pages;
  await sees(ann, "Your group has played all its games");
  await ann.getByText("See the results table").click();
  await sees(ann, "Accuracy by player");
  await audit(ann, "class-done");
  const table = readFileSync(await download(ann, "Results (CSV)"), "utf8")
    .trim()
    .split("\n");
  assert.equal(table.length, 13);
  assert.match(table[3], /^Ann,'=Cai,nim,normal,1 2,2,win,'=Cai,Ann,1,1,0,/);
  const archive = readFileSync(await download(ann, "Download everything (ZIP)"), "latin1");
  assert.equal(new Set(archive.match(/timelines\/\d+-[^/.<=]+\.svg/g)).size, 12);
  await ann.getByRole("link", { name: "Timeline of Ann against Zoë" }).click();
  await sees(ann, "Decided at move 1");

  await sees(teacher, "12 of 12 games played");
  for (const [tab, text] of [
    ["Students", "Still to play"],
    ["Results", "Standings: 12 games"],
    ["Who learnt", "Accuracy by group"],
  ]) {
    await teacher.getByRole("link", { name: tab }).click();
    await sees(teacher, text);
    await audit(teacher, `class-${tab.toLowerCase().replace(" ", "-")}`);
  }
  // Each pair has a missed chance and a found one in its first game, and two found in its second.
  assert.match(readFileSync(await download(teacher, "Who learnt (CSV)"), "utf8"), /\ngroup,Owls,all,24,18,0.75,/);
  const folder = join(server.data, link.split("/").at(-1));
  const report = JSON.parse(execFileSync(NIMLAB, ["report", folder, "--format", "json"]));
  assert.deepEqual(
    report.standings.map(({ player, wins }) => `${player} ${wins}`),
    ["Zoë 6", "=Cai 4", "<b>Bob 2", "Ann 0"],
  );
});

scenario("a shared screen, a namesake, a lost device and slips are all put right", async ({ visit, owner }) => {
  const [teacher, link] = await openRoom(owner, "1 2");
  const laptop = await visit("#/class");
  await laptop.getByLabel("Room code").fill((await teacher.locator(".room-code").textContent()).toUpperCase());
  await audit(laptop, "class-code");
  await press(laptop, "Go to the room");
  await giveName(laptop, "Ann");
  await startGroup(laptop, "Owls");
  await laptop.getByText("Add someone who shares it").click();
  await laptop.getByLabel("Their name").fill("Bbo");
  await press(laptop, "Add");
  await press(laptop, "Join Owls");
  await meet(laptop, ["Ann", "Bbo"]);
  await playOut(laptop, laptop, true);
  await leave(laptop);
  await meet(laptop, ["Ann", "Bbo"]);
  await leave(laptop);

  await press(laptop, "Change Bbo");
  await laptop.getByLabel("Name", { exact: true }).fill("Bob");
  await audit(laptop, "class-change");
  await press(laptop, "Save");
  await sees(laptop, "Ann begins: Bob won");

  const phone = await visit(link, PHONE);
  await giveName(phone, "bob");
  await sees(phone, "is here already");
  await audit(phone, "class-namesake");
  await press(phone, "It is the same person");
  const [number] = (await phone.locator("main").getByText("Waiting to go on as Bob").textContent()).match(/\d{4}/);
  await sees(laptop, `the number ${number}`);
  await audit(laptop, "class-claim");
  await press(teacher, `Let ${number} in`);
  await meet(laptop, ["Ann", "Bob"]);
  await meet(phone, ["Ann", "Bob"]);
  await playOut(phone, laptop, false);
  await leave(phone);
  const table = readFileSync(await download(phone, "Results (CSV)"), "utf8");
  assert.match(table, /\nAnn,Bob,.*\nBob,Ann,/);

  await teacher.getByRole("link", { name: "Students" }).click();
  await press(teacher, "Lock the room");
  await sees(teacher, "The room is locked");
  const late = await visit(link, PHONE);
  await giveName(late, "Bob K");
  await sees(late, "takes no new names");
  await press(teacher, "Unlock the room");
  await sees(teacher, "Anyone with the link");
  await press(late, "Join");
  await startGroup(late, "Olws");
  await press(teacher, "Change Bob K");
  await teacher.getByLabel("Group", { exact: true }).fill("owls");
  await press(teacher, "Save");
  await sees(late, "2 of 6 games played");
});
