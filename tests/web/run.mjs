// node tests/web/run.mjs [pattern]
//
// Runs the tests of the web runtime whose names match, in one Chromium. Each suite exports its
// tests as functions of a Trial.
import {Browser} from "./browser.mjs";
import {Trial} from "./trial.mjs";

const SUITES = ["command", "page", "input", "saves", "sound"];
const LONGEST_TEST_MS = 180_000;

const pattern = new RegExp(process.argv[2] ?? "");
const browser = new Browser();
let passed = 0, failed = 0;
for (const suite of SUITES) {
    const {default: tests} = await import(`./${suite}_test.mjs`);
    for (const [title, test] of Object.entries(tests)) {
        const name = `${suite}: ${title}`;
        if (!pattern.test(name)) continue;
        const trial = new Trial(browser);
        const overdue = new Promise(
            (_, reject) => setTimeout(reject, LONGEST_TEST_MS, new Error("it hung")).unref());
        try {
            await Promise.race([test(trial), overdue]);
            console.log(`ok      ${name}`);
            passed++;
        } catch (error) {
            console.log(`FAILED  ${name}\n${error.stack}`);
            failed++;
        }
        await trial.close();
    }
}
await browser.close();
console.log(`${passed} passed, ${failed} failed`);
process.exit(failed || !passed ? 1 : 0);
