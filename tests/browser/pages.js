// Tests in Chromium the pages that tests/views/export.rs wrote to the directory in the first argument.

import assert from "node:assert/strict";
import { execFileSync, execSync } from "node:child_process";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const [directory, markup] = process.argv.slice(2);
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim(),
  args: ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"],
});
after(() => browser.close());

const DESKTOP = { viewport: { width: 1280, height: 800 } };
const PHONE = { viewport: { width: 375, height: 700 }, isMobile: true, hasTouch: true };

/** Also asserts that the page causes no error, console message, dialog or further request. */
function testPage(name, file, runTest, options = DESKTOP) {
  test(name, async () => {
    const [page, url, errors] = [await browser.newPage(options), pathToFileURL(`${directory}/${file}`).href, []];
    page.on("pageerror", (error) => errors.push(error));
    page.on("console", (message) => errors.push(message.text()));
    page.on("dialog", (dialog) => errors.push(dialog.message()) && dialog.dismiss());
    page.on("request", (request) => request.url() === url || errors.push(request.url()));
    await page.goto(url);
    await runTest(page, async (selector) => (await page.locator(selector).allTextContents()).map((text) => text.trim()));
    assert.deepEqual(errors, []);
    await page.close();
  });
}

testPage("highlights corresponding items in every pane on hover", "sum.html", async (page, getTexts) => {
  await page.locator(".source").getByText("*").hover();
  assert.deepEqual(await getTexts(".tokens .highlighted"), ["*"]);
  assert.deepEqual(await getTexts(".ast .highlighted"), ["* Int"]);
  assert.deepEqual(await getTexts(".ast .descendant"), ["2 Int", "3 Int"]);
  assert.deepEqual(await getTexts(".cfg .highlighted"), ["Call(*, [x2, x3], x4)"]);
  assert.match((await getTexts(".code .highlighted")).join(), /^Call\(\*.*imulq/);
  await page.locator(".code").getByText("addq").hover();
  assert.deepEqual(await getTexts(".source .highlighted"), ["+"]);
  await page.locator(".brand").hover();
  assert.deepEqual(await getTexts(".highlighted, .descendant"), []);
});

testPage("moves the highlight with the arrow keys", "sum.html", async (page, getTexts) => {
  await page.locator(".theme").focus();
  for (const key of ["Tab", "ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
  assert.deepEqual(await getTexts(".ast .highlighted"), ["2 Int"]);
  for (const key of ["ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
  assert.deepEqual(await getTexts(".ast :focus"), ["2 Int"]);
});

testPage("selects a pass with the slider", "loop.html", async (page, getTexts) => {
  const names = await getTexts(".passes button");
  assert.deepEqual(await getTexts(".slide:visible b"), ["ssa"]);
  await page.locator(".passes input").press("ArrowRight");
  assert.deepEqual(await getTexts(".slide:visible b"), [names[1]]);
  await page.locator(".passes input").press("End");
  assert.deepEqual(await getTexts(".slide:visible b"), ["registers"]);
  await page.locator(".passes button").first().click();
  assert.match((await getTexts(".slide:visible ins")).join(), /Phi/);
});

testPage("shows the registers of each replay step", "sum.html", async (page, getTexts) => {
  while (!(await getTexts(".current"))[0].startsWith("imulq")) await page.locator(".forward").click();
  assert.deepEqual(await getTexts("[data-name=rax] dd"), ["2"]);
  assert.deepEqual(await getTexts(".source .highlighted"), ["*"]);
  await page.locator(".forward").click();
  assert.deepEqual(await getTexts("[data-name=rax].changed dd"), ["6"]);
  await page.locator(".back").click();
  assert.deepEqual(await getTexts("[data-name=rax] dd, .stdout"), ["2", ""]);
  await page.locator(".play").click();
  await page.locator(".stdout", { hasText: "7" }).waitFor();
});

testPage("escapes markup in a string", "markup.html", async (page, getTexts) => {
  await page.locator(".run input").press("End");
  for (const pane of [".source", ".tokens", ".ast", ".passes", ".stdout"]) {
    assert.ok((await getTexts(pane))[0].includes(markup), pane);
  }
  assert.equal(await page.locator("img, main script").count(), 0);
});

testPage("renders a lesson's prose, and highlights each input separately", "lesson.html", async (page, getTexts) => {
  assert.deepEqual(await getTexts("main h1, main em"), ["Sums", "first"]);
  assert.ok((await getTexts("main"))[0].includes(markup.replace("&amp;", "&")));
  assert.equal(await page.locator("img, main script").count(), 0);
  assert.deepEqual(await getTexts("main a"), ["safe"]);
  await page.locator(".input").getByText("*").hover();
  assert.deepEqual(await getTexts(".ast .highlighted"), ["* Int"]);
});

testPage("switches themes, and prints every pass", "loop.html", async (page, getTexts) => {
  const getTextColor = () => page.evaluate(() => getComputedStyle(document.body).color);
  const lightColor = await getTextColor();
  await page.locator(".theme").click();
  assert.notEqual(await getTextColor(), lightColor);
  await page.emulateMedia({ media: "print" });
  assert.equal(await getTextColor(), lightColor);
  assert.deepEqual(await getTexts(".slide:visible b"), await getTexts(".passes button"));
});

for (const file of ["loop.html", "lesson.html", "handout.html", "late-error.html"]) {
  const assertFitsWidth = async (page) => assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
  testPage(`fits ${file} to a phone's width`, file, assertFitsWidth, PHONE);
}

testPage("writes well-formed SVG", "markup.svg", async (page, getTexts) => {
  assert.equal(await page.locator("parsererror").count(), 0);
  assert.ok((await getTexts("svg"))[0].includes(markup));
});

const getBounds = (page, selector) => page.locator(selector).first().evaluate((element) => element.getBoundingClientRect().toJSON());
const getGraphBounds = (page) => getBounds(page, ".cfg svg");
const getCenter = ({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 });
const assertNear = (actual, expected) => assert.ok(Math.abs(actual - expected) < 2, `${actual} is not near ${expected}`);

async function assertFitted(page, pane) {
  const [graph, viewport] = [await getBounds(page, `${pane} svg`), await getBounds(page, `${pane} .graph`)];
  assert.ok(graph.left >= viewport.left && graph.right <= viewport.right, `${pane} is too wide`);
  assert.ok(graph.top >= viewport.top && graph.bottom <= viewport.bottom, `${pane} is too tall`);
  assert.ok(graph.width > viewport.width / 3 || graph.height > viewport.height / 2, `${pane} is too small`);
}

for (const [device, options] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  testPage(`fits a large CFG to its pane on a ${device}`, "branches.html", (page) => assertFitted(page, ".cfg"), options);
  testPage(`fits a lesson's AST to its pane on a ${device}`, "lesson.html", (page) => assertFitted(page, ".ast"), options);
}

testPage("zooms, pans and enlarges a graph by pointer", "compare.mini.html", async (page) => {
  const fitted = await getGraphBounds(page);
  for (let count = 0; count < 3; count++) await page.locator(".cfg .zoom-in").click();
  const zoomed = await getGraphBounds(page);
  assertNear(zoomed.height, fitted.height * 1.5 ** 3);

  const { x, y } = getCenter(await getBounds(page, ".cfg .graph"));
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x - 20, y - 50, { steps: 5 });
  await page.mouse.up();
  const panned = await getGraphBounds(page);
  assertNear(panned.x, zoomed.x - 20);
  assertNear(panned.y, zoomed.y - 50);

  await page.keyboard.down("Control");
  await page.mouse.wheel(0, 40);
  await page.keyboard.up("Control");
  await page.waitForFunction((height) => document.querySelector(".cfg svg").clientHeight < height - 9, panned.height);
  const shrunk = await getGraphBounds(page);
  assertNear(shrunk.y + ((y - 50 - panned.y) / panned.height) * shrunk.height, y - 50);

  await page.locator(".cfg .fit").click();
  await assertFitted(page, ".cfg");
  await page.locator(".cfg .enlarge").click();
  assert.ok((await getGraphBounds(page)).height > 2 * fitted.height);
  await assertFitted(page, ".cfg");
  await page.locator(".cfg .enlarge").click();
  assertNear((await getGraphBounds(page)).height, fitted.height);
});

testPage("zooms, pans and enlarges a graph by keyboard", "branches.html", async (page) => {
  const fitted = await getGraphBounds(page);
  for (let count = 0; count < 7; count++) await page.keyboard.press("Tab");
  await page.keyboard.press("Shift+Tab");
  for (const key of ["+", "+", "+", "-"]) await page.keyboard.press(key);
  const zoomed = await getGraphBounds(page);
  assert.ok(zoomed.height > 2 * fitted.height);
  await page.keyboard.press("Shift+ArrowDown");
  assertNear((await getGraphBounds(page)).y, zoomed.y - 80);
  await page.keyboard.press("0");
  await assertFitted(page, ".cfg");
  await page.keyboard.press("Enter");
  assert.ok((await getBounds(page, ".cfg")).width > 1200);
  await page.keyboard.press("Escape");
  assert.ok((await getBounds(page, ".cfg")).width < 500);
});

testPage("opens a tall AST at a legible size, and fits it on request", "branches.html", async (page) => {
  assert.ok((await getBounds(page, ".ast .node")).height > 12);
  await page.locator(".ast .fit").click();
  await assertFitted(page, ".ast");
});

testPage("zooms and pans a graph by touch", "branches.html", async (page) => {
  await page.locator(".cfg .enlarge").tap();
  const fitted = await getGraphBounds(page);
  const { x, y } = getCenter(fitted);
  const session = await page.context().newCDPSession(page);
  const performGesture = async (getPoints) => {
    for (let step = 0; step <= 10; step++) {
      await session.send("Input.dispatchTouchEvent", { type: step ? "touchMove" : "touchStart", touchPoints: getPoints(step) });
    }
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  };
  await performGesture((step) => [-1, 1].map((side, id) => ({ id, x, y: y + side * (40 + 12 * step) })));
  const zoomed = await getGraphBounds(page);
  assert.ok(zoomed.height > 3 * fitted.height);
  assert.equal(await page.evaluate(() => visualViewport.scale), 1);
  await performGesture((step) => [{ x, y: y - 15 * step }]);
  await page.waitForFunction((top) => document.querySelector(".cfg svg").getBoundingClientRect().y < top - 50, zoomed.y);
}, PHONE);

testPage("makes each pane one tab stop, in both directions", "branches.html", async (page) => {
  const pressAndGetPane = async (key) => {
    await page.keyboard.press(key);
    return page.evaluate(() => document.activeElement.closest(".pane")?.classList[1]);
  };
  // The second stop of the code pane is its checkbox.
  const panes = ["source", "tokens", "outcome", "ast", "cfg", "code", "code"];
  await page.locator(".theme").focus();
  for (const pane of [...panes, "run"]) assert.equal(await pressAndGetPane("Tab"), pane);
  for (const pane of panes.toReversed()) assert.equal(await pressAndGetPane("Shift+Tab"), pane);
});

testPage("shows an error after the replay's last step on the first screen", "late-error.html", async (page, getTexts) => {
  assert.match((await getTexts(".outcome"))[0], /run-time error.*4321.*`vector-ref`.*late-error\.scm:3/s);
  const [error, pane] = [await getBounds(page, ".outcome .failure"), await getBounds(page, ".outcome .scroll")];
  assert.ok(error.top >= pane.top && error.right <= pane.right && pane.bottom <= 800);
});

testPage("keeps every stack slot of the replay at a fixed position", "branches.html", async (page, getTexts) => {
  const getRowOffset = () => page.locator(".stack [data-name='rbp-8']").evaluate((row) => [row.offsetLeft, row.offsetTop]);
  await page.locator(".run input").fill("5");
  const slotCount = await page.locator(".stack > div").count();
  const offset = await getRowOffset();
  assert.ok(slotCount > 100);
  assert.deepEqual(await getTexts(".slot-count"), [`1–18 of ${slotCount} slots ›`]);
  for (let step = 6; step < 25; step++) {
    await page.locator(".forward").click();
    assert.deepEqual([await getRowOffset(), await getTexts(".slot-count")], [offset, [`1–18 of ${slotCount} slots ›`]]);
  }
  await page.locator(".stack").evaluate((list) => list.scrollTo(list.scrollWidth, 0));
  await page.locator(".slot-count", { hasText: `–${slotCount} of` }).waitFor();
});

for (const file of ["compare.mini.html", "compare.scm.html"]) {
  testPage(`links a comparison to its code at -O2 in ${file}`, file, async (page, getTexts) => {
    await page.locator(".source").getByText("<", { exact: true }).hover();
    assert.match((await getTexts(".code .highlighted")).join(), /CondJump.*cmpq/);
    await page.locator(".source").getByText("limit", { exact: true }).last().hover();
    assert.match((await getTexts(".code .enclosing")).join(), /cmpq/);
  });
}

testPage("embeds images, and moves footnotes to the end", "handout.html", async (page, getTexts) => {
  assert.equal(await page.locator("img").evaluate((image) => image.naturalWidth), 900);
  assert.deepEqual(await getTexts(".footnote-definition p"), ["Eight bytes.", "Three bits."]);
  await page.locator(".footnote-reference a").first().click();
  assert.match((await getTexts("main > :target:nth-last-child(2)"))[0], /^1\s*Eight bytes/);
});

testPage("shows a value's bits and the pass descriptions unclipped on a phone", "handout.html", async (page, getTexts) => {
  assert.match((await getTexts(".output")).join(), /01010 000.*constants/s);
  const isClipped = (output) => output.scrollWidth > output.clientWidth;
  for (const output of await page.locator(".output").all()) assert.equal(await output.evaluate(isClipped), false);
}, PHONE);

/** Returns the text of each printed page. */
async function printPages(page) {
  const input = await page.pdf({ format: "A4" });
  return execFileSync("pdftotext", ["-raw", "-", "-"], { input }).toString().split("\f").slice(0, -1);
}

testPage("prints fenced code without clipping", "handout.html", async (page) => {
  assert.match((await printPages(page)).join(), /LINE_END;\s}/);
});

testPage("prints the outcome, and neither the run pane nor a blank page", "branches.html", async (page) => {
  const printedPages = await printPages(page);
  assert.match(printedPages.join(), /ended normally/);
  assert.doesNotMatch(printedPages.join(), /as the CPU ran them|enlarge/);
  for (const [index, text] of printedPages.slice(0, -1).entries()) {
    assert.ok(text.split(/\s+/).length > 30, `page ${index + 1} has only: ${text}`);
  }
});
