// Saves in the browser's storage.
import assert from "node:assert/strict";
import {renameSync} from "node:fs";

const COUNTER = `
    local runs = tonumber(engine.filesystem.read("deep/runs") or 0) + 1
    assert(engine.filesystem.write("deep/runs", tostring(runs)))
    print("run " .. runs)`;

// A transaction that reads waits for those that were begun before it.
const STORED =
    `indexedDB.databases().then(all => Promise.all(all.map(({name}) => new Promise(done => {
    indexedDB.open(name).onsuccess = ({target}) =>
        target.result.transaction("files").objectStore("files").getAllKeys().onsuccess =
            ({target}) => done(target.result);
})))).then(lists => lists.flat().join(" "))`;

const waitForStored = (player, test) => player.tab.evaluate(`(async () => {
    while (!(${test})(await ${STORED}));
})()`);

async function expectRun(player, number) {
    assert.equal((await player.waitFor(/run (\d+)/))[1], String(number));
    await waitForStored(player, paths => paths.includes("deep/runs"));
}

export default {
    async "they outlive a reload, and follow a game that moves"(trial) {
        const site = trial.export(COUNTER), url = await trial.host();
        const player = await trial.visit(`${url}game/`);
        await expectRun(player, 1);
        await player.tab.go(`${url}game/`);
        await expectRun(player, 2);
        renameSync(site, `${site}-2`);
        await player.tab.go(`${url}game-2/`);
        await player.waitFor(/run [23]/);
    },

    async "a game that saves as it quits does so when its tab reloads or closes"(trial) {
        trial.export(`
            local runs = tonumber(engine.filesystem.read("runs") or 0) + 1
            function engine.quit() engine.filesystem.write("runs", tostring(runs)) end
            print("run " .. runs)`);
        const url = `${await trial.host()}game/`, player = await trial.visit(url);
        const readRun = async player => (await player.waitFor(/run (\d+)/))[1];
        assert.equal(await readRun(player), "1");
        await player.tab.send("Page.reload");
        assert.equal(await readRun(player), "2");
        await trial.leave(player);
        assert.equal(await readRun(await trial.visit(url)), "3");
    },

    async "each game on an origin has its own"(trial) {
        trial.export(COUNTER, {name: "one"});
        trial.export(COUNTER, {name: "two"});
        const url = await trial.host();
        await expectRun(await trial.visit(`${url}one/`), 1);
        await expectRun(await trial.visit(`${url}two/`), 1);
        await expectRun(await trial.visit(`${url}one/`), 2);
    },

    async "what was written before a runaway is kept, and what was removed is gone"(trial) {
        const player = await trial.play(
            `
            local files = engine.filesystem
            print("found", files.read("kept"), files.getInfo("gone"), files.getInfo("empty") ~= nil)
            files.write("gone", "x")
            files.createDirectory("empty")
            files.remove("gone")
            files.write("kept", "a\\0b")
            while true do end`,
            {options: "--time-limit 0.5"});
        await player.waitFor(/found\tnil\tnil\tfalse/);
        await player.waitToSee(/time limit/);
        await player.tab.send("Page.reload");
        await player.waitFor(/found\ta\0b\tnil\ttrue/);
    },

    async "a failure to store is told, and made good by the next save"(trial) {
        trial.export(`
            function engine.keypressed(key)
                local noise = {}
                for index = 1, 1e5 do noise[index] = string.pack("j", math.random(0)) end
                engine.filesystem.write("by-" .. key, table.concat(noise))
            end
            print("ready")`);
        const url = await trial.host(), {origin} = new URL(url);
        const player = await trial.visit("about:blank");
        await player.tab.send("Storage.overrideQuotaForOrigin", {origin, quotaSize: 1e5});
        await player.tab.go(`${url}game/`);
        await player.waitFor(/ready/);
        await player.tap("KeyA", "a");
        await player.waitToSee(/not keeping your saves: its storage is full/);
        await player.tab.send("Storage.overrideQuotaForOrigin", {origin});
        await player.tap("KeyB", "b");
        await player.waitForTruth(`!document.body.innerText.includes("saves")`);
        assert.match(await player.tab.evaluate(STORED), /by-a .*by-b/);
    },

    async "a browser that bars storage still plays, and says so"(trial) {
        const prelude = `indexedDB.open = () => { throw new Error("barred"); }`;
        const player = await trial.play(COUNTER, {prelude});
        await player.waitFor(/run 1/);
        await player.waitToSee(/not keeping your saves: barred/);
    },
};
