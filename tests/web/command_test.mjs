// The engine itself in WebAssembly, headless.
import assert from "node:assert/strict";
import {readdirSync, readFileSync} from "node:fs";

const RECORDINGS = "tests/demos/recordings";

const replay =
    (demo,
     recording) => [`scripts/${demo}.lua`, "--mod", "tests/data/dot_text", "--replay", recording];

async function runScript(trial, source, ...options) {
    return trial.run([trial.write("game/main.lua", source), ...options]);
}

const tests = {
    async "a frame that differs from its recording fails"(trial) {
        const text = readFileSync(`${RECORDINGS}/rotator.txt`, "utf8");
        const changed = trial.write("changed.txt", text.replace(/\S+\n$/, "0123456789abcdef\n"));
        const {status, output} = await trial.run(replay("rotator", changed));
        assert.match(output, /frame 40 differs/);
        assert.equal(status, 1);
    },

    async "threads start only with the headers"(trial) {
        const options = [trial.write("game/main.lua", ""), "--threads", "2"];
        assert.match((await trial.run(options)).output, /cannot start 2 threads/);
        assert.deepEqual(await trial.run(options, {isolated: true}), {status: 0, output: ""});
    },

    async "output and the status come through"(trial) {
        assert.deepEqual(
            await runScript(trial, `print("héllo") engine.event.quit(7)`),
            {status: 7, output: "héllo\n"});
    },

    async "deep recursion is an error of the script's"(trial) {
        const {status, output} = await runScript(trial, `
            local function viaGsub() return (("a"):gsub(".", viaGsub)) end
            local function viaSort() table.sort({ 1, 2 }, viaSort) end
            local function viaCoroutine() coroutine.wrap(viaCoroutine)() end
            local function viaPcall() assert(pcall(viaPcall)) end
            local function viaLua() return 1 + viaLua() end
            local endless = setmetatable({}, { __index = function(t, k) return t[k] .. "" end })
            for _, deepen in ipairs({
                viaGsub, viaSort, viaCoroutine, viaPcall, viaLua,
                function() return endless.x end,
                function() assert(load("return " .. ("("):rep(1e5))) end,
                function() return ("a"):rep(3e5):match(("a?"):rep(3e5)) end,
                function() engine.json.decode(("["):rep(1e5) .. ("]"):rep(1e5)) end,
            }) do
                print((pcall(deepen)))
            end`);
        assert.deepEqual({status, output}, {status: 0, output: "false\n".repeat(9)});
    },

    async "numbers past 32 bits do not wrap round"(trial) {
        const {output} = await runScript(
            trial, `
            local tiles = engine.sprite.newSheet(engine.graphics.newImage(8, 8), 4, 4)
            print(select(2, pcall(tiles.drawTile, tiles, (1 << 32) + 1, 0, 0)))
            print(#("x"):rep(8 << 20))`,
            "--memory-limit", "4097");
        assert.match(output, /tile 4294967297 is out of range.*\n8388608\n$/);
    },

    async "running out of the browser's memory is an error of the script's"(trial) {
        const {status, output} = await runScript(
            trial, `
            local kept = {}
            for index = 1, 100 do kept[index] = engine.graphics.newImage(8192, 8192) end`,
            "--time-limit", "60");
        assert.match(output, /main.lua:3: .*memory/);
        assert.equal(status, 1);
    },
};

for (const file of readdirSync(RECORDINGS)) {
    const demo = file.replace(".txt", "");
    for (const isolated of [false, true]) {
        tests[`${demo} has the desktop's pixels ${isolated ? "with" : "without"} threads`] =
            async trial => assert.deepEqual(
                await trial.run(replay(demo, `${RECORDINGS}/${file}`), {isolated}),
                {status: 0, output: ""});
    }
}

export default tests;
