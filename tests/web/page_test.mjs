// Loading, showing frames, and how a game ends.
import assert from "node:assert/strict";
import {readdirSync, readFileSync, rmSync, writeFileSync} from "node:fs";
import {pathToFileURL} from "node:url";

import {waitUntil} from "./trial.mjs";

const ORANGE = `
    engine.window.setTitle("Orange")
    engine.window.setMode(101, 51, { resizable = false })
    function engine.draw()
        engine.graphics.setColor(1, 0.5, 0)
        engine.graphics.rectangle("fill", 100, 50, 1, 1)
    end`;
const CANVAS = `document.querySelector("canvas")`;
const LIFTED = `document.querySelector("#curtain.lifted")`;

const measure = player => player.tab.evaluate(
    `(({x, y, width, height}) => [x, y, width, height])(${CANVAS}.getBoundingClientRect())`);

const tests = {
    async "a frame is shown in its colours, centred, at a whole scale"(trial) {
        const player = await trial.play(ORANGE);
        await player.resize(709, 501);
        await player.waitForTruth(`${LIFTED} && ${CANVAS}.clientWidth === 707`);
        const corner = `[...${CANVAS}.getContext("2d").getImageData(99, 50, 2, 1).data]`;
        assert.deepEqual(await player.tab.evaluate(corner), [0, 0, 0, 255, 255, 128, 0, 255]);
        assert.deepEqual(await measure(player), [1, 72, 707, 357]);
        assert.equal(await player.tab.evaluate("document.title"), "Orange");
    },

    async "a resizable window takes the page's shape"(trial) {
        const player = await trial.play(`function engine.resize(...) print(...) end`);
        await player.resize(1280, 720);
        await player.waitFor(/1280\t720/);
        await player.resize(1280, 720, 2);
        await player.waitForTruth(`${CANVAS}.clientWidth === 1280 && devicePixelRatio === 2`);
        await player.resize(1800, 900);
        await player.waitFor(/^\n1200\t600/);
    },

    async "a hidden tab draws nothing"(trial) {
        const player = await trial.play(`
            local undrawn = 0
            function engine.update()
                undrawn = undrawn + 1
                if undrawn == 3 then print("undrawn") end
            end
            function engine.draw()
                if undrawn >= 3 then print("drawn again") end
                undrawn = 0
            end`);
        await player.waitForTruth(LIFTED);
        await trial.visit("about:blank");
        await player.waitFor(/undrawn/);
        await player.tab.send("Page.bringToFront");
        await player.waitFor(/drawn again/);
    },

    async "a script's error brings the error screen"(trial) {
        const player = await trial.play(`function engine.update() error("a slip") end`);
        await player.waitFor(/main.lua:1: a slip/);
        await player.waitForTruth(
            `${LIFTED} && ${CANVAS}.getContext("2d").getImageData(0, 0, 1, 1).data[0]`);
    },

    async "a game that quits can be played again"(trial) {
        const player =
            await trial.play(`print("begun") function engine.update() engine.event.quit() end`);
        await player.waitFor(/begun/);
        await player.waitToSee(/Thanks for playing/);
        await player.waitForTruth(`document.activeElement.id === "again"`);
        await player.tap("Enter", "Enter", {text: "\r"});
        await player.waitFor(/begun/);
    },

    async "a screenshot is downloaded"(trial) {
        const player = await trial.play(ORANGE);
        await player.tab.send(
            "Page.setDownloadBehavior", {behavior: "allow", downloadPath: trial.folder});
        await player.waitForTruth(LIFTED);
        await player.tap("F12", "F12");
        const find = () => readdirSync(trial.folder).find(name => name.endsWith(".png"));
        const picture =
            readFileSync(`${trial.folder}/${await waitUntil(find, () => "a PNG file")}`);
        assert.equal(picture.readUInt32BE(16), 101); // its width
    },

    async "a wrong option is named on the page"(trial) {
        const player = await trial.play("", {options: "--sise 10x10"});
        await player.waitToSee(/unknown option '--sise'/);
    },

    async "a missing or damaged file is named on the page"(trial) {
        const site = trial.export(""), url = `${await trial.host()}game/`;
        writeFileSync(`${site}/game.zip`, "<!doctype html>");
        await (await trial.visit(url)).waitToSee(/game.zip/);
        writeFileSync(`${site}/engine.wasm`, "<!doctype html>");
        await (await trial.visit(url)).waitToSee(/engine.wasm is damaged/);
        rmSync(`${site}/engine.wasm`);
        await (await trial.visit(url)).waitToSee(/engine.wasm: the server answered 404/);
    },

    async "opened as a file, it says what to do"(trial) {
        const player = await trial.visit(pathToFileURL(`${trial.export("")}/index.html`).href);
        await player.waitToSee(/only from a web server/);
    },

    async "slow calls that are each within the limit go on"(trial) {
        const player = await trial.play(
            `
            local frames = 0
            function engine.update()
                local start = engine.timer.getTime()
                while engine.timer.getTime() < start + 0.4 do end
                frames = frames + 1
                if frames == 7 then print("alive") end
            end`,
            {options: "--time-limit 1"});
        await player.waitFor(/alive/);
    },
};

const RUNAWAYS = {
    "a loop": `while true do end`,
    "a finalizer": `setmetatable({}, { __gc = function() while true do end end }) collectgarbage()`,
    "a C call": `("a"):rep(5000):find(("a*"):rep(20) .. "b")`,
    "a flood of output": `while true do print("more") end`,
    "a flood of saves": `while true do engine.filesystem.write("a", "b") end`,
};
for (const [name, code] of Object.entries(RUNAWAYS)) {
    tests[`${name} that never ends is stopped`] = async trial => {
        const player = await trial.play(
            `function engine.update() ${code} end`,
            {options: "--time-limit 0.5", isolated: name === "a loop"});
        await player.waitToSee(/ran past the time limit of 0.5 s/);
    };
}

export default tests;
