// Input, given to the browser as a device would give it.
import assert from "node:assert/strict";

const SHIFT = 8;
const ECHO = `
    local names = [[keypressed keyreleased textinput mousemoved mousepressed mousereleased wheelmoved
        focus gamepadpressed gamepadreleased gamepadaxis joystickremoved]]
    for name in names:gmatch("%a+") do
        engine[name] = function(...) print(name, ...) end
    end
    engine.window.setMode(400, 200, { resizable = false })
    print("ready")`;

async function start(trial, more = "", settings = {}) {
    const player = await trial.play(`${ECHO}\n${more}`, settings);
    await player.waitFor(/ready/);
    await player.waitForTruth(`document.querySelector("#curtain.lifted")`);
    return player;
}

export default {
    async "keys have the desktop's names"(trial) {
        const player = await start(trial);
        const keys = [
            ["ArrowLeft", "ArrowLeft", "left\tleft"], ["Enter", "Enter", "return\treturn"],
            ["Space", " ", "space\tspace"], ["ShiftLeft", "Shift", "lshift\tlshift"],
            ["NumpadAdd", "+", "kp\\+\tkp\\+"], ["Numpad4", "ArrowLeft", "kp4\tkp4"],
            ["F2", "F2", "f2\tf2"], ["Slash", "?", "/\t/", SHIFT], ["KeyB", "B", "b\tb", SHIFT],
            ["KeyW", "z", "z\tw"], // French
            ["KeyS", "ы", "s\ts"], // Russian
        ];
        for (const [code, key, names, modifiers] of keys) {
            await player.tap(code, key, {modifiers});
            await player.waitFor(
                new RegExp(`keypressed\t${names}\tfalse\n[^]*keyreleased\t${names}\n`));
        }
    },

    async "every scancode that the page gives is one that scripts know"(trial) {
        const player = await start(trial, `
            function engine.keypressed(_, scancode)
                print(scancode, pcall(engine.keyboard.isScancodeDown, scancode))
            end`);
        const codes = await player.tab.evaluate(
            `import("./key_names.js").then(names => [...Object.keys(names.PLACES), ...names.SAME_NAMES])`);
        for (const code of codes.filter(code => code !== "Backquote")) { // which opens the console
            await player.tap(code, code);
            assert.equal((await player.waitFor(/^\S+\t(true|false)/m))[1], "true", code);
        }
    },

    async "text comes from keys and from an input method"(trial) {
        const player = await start(trial);
        await player.tap("KeyB", "B", {modifiers: SHIFT, text: "B"});
        await player.waitFor(/textinput\tB\n/);
        await player.tab.send(
            "Input.imeSetComposition", {text: "に", selectionStart: 1, selectionEnd: 1});
        await player.tab.send("Input.insertText", {text: "日本"});
        await player.tap("Enter", "Enter");
        const [, between] = await player.waitFor(/([^]*)keypressed\treturn/);
        assert.deepEqual(between.match(/textinput.*/g), ["textinput\t日本"]);
    },

    async "the mouse is in the frame's pixels"(trial) {
        const player = await start(trial);
        await player.mouse("mouseMoved", 20, 120);
        await player.mouse("mouseMoved", 60, 140);
        await player.waitFor(/mousemoved\t30\t20\t20\t10\tfalse/);
        await player.click(60, 140, "right");
        await player.waitFor(/mousepressed\t30\t20\t2\tfalse\t1\nmousereleased\t30\t20\t2/);
        await player.mouse("mouseWheel", 60, 140, {deltaX: 0, deltaY: -120});
        await player.waitFor(/wheelmoved\t0\t1\n/);
    },

    async "no key stays held without the focus"(trial) {
        const player = await start(trial);
        await player.key("keyDown", "KeyA", "a");
        await trial.visit("about:blank");
        await player.waitFor(/keyreleased\ta\ta\nfocus\tfalse/);
        await player.tab.send("Page.bringToFront");
        await player.waitFor(/focus\ttrue/);
    },

    async "a click locks the pointer, and losing it is losing the focus"(trial) {
        const player = await start(trial, `engine.mouse.setRelativeMode(true)`);
        await player.waitToSee(/Click to use the mouse/);
        await player.click(400, 300);
        await player.waitForTruth("document.pointerLockElement");
        await player.tab.evaluate("document.exitPointerLock()");
        await player.waitFor(/focus\tfalse/);
        await player.click(400, 300);
        await player.waitFor(/focus\ttrue\n(mousemoved.*\n)?mousepressed/);
        await player.waitForTruth("document.pointerLockElement");
    },

    async "the full screen waits for a gesture, and the game knows when it ends"(trial) {
        const player = await start(trial, `
            engine.window.setFullscreen(true)
            function engine.update()
                if not engine.window.getFullscreen() then print("windowed") end
            end`);
        await player.click(400, 300);
        await player.waitForTruth("document.fullscreenElement");
        assert.doesNotMatch(player.output, /windowed/);
        await player.tab.evaluate("document.exitFullscreen()");
        await player.waitFor(/windowed/);
    },

    // The protocol has no gamepads, so the browser's list of them is replaced.
    async "a gamepad's buttons, sticks and triggers"(trial) {
        const prelude = `pads = [null]; navigator.getGamepads = () => pads`;
        const player = await start(
            trial, `function engine.joystickadded(pad) print(pad:getName()) end`, {prelude});
        await player.tab.evaluate(
            `pads[0] = {index: 0, id: "A pad", axes: [0, -0.5, 0, 0], buttons: []}`);
        await player.waitFor(/A pad\ngamepadaxis\t.*\tlefty\t-0.5\n/);
        await player.tab.evaluate(
            `pads[0].buttons[7] = {value: 0.25}; pads[0].buttons[9] = {pressed: true}`);
        await player.waitFor(/triggerright\t0.25\ngamepadpressed\t.*\tstart\n/);
        await player.tab.evaluate(`pads[0] = null`);
        await player.waitFor(/joystickremoved/);
    },

    async "a dropped file can be read"(trial) {
        const player = await start(
            trial, `function engine.filedropped(path) print(engine.filesystem.read(path)) end`);
        const data = {
            items: [],
            files: [trial.write("note.txt", "dropped words")],
            dragOperationsMask: 1
        };
        for (const type of ["dragEnter", "dragOver", "drop"])
            await player.tab.send("Input.dispatchDragEvent", {type, x: 400, y: 300, data});
        await player.waitFor(/dropped words/);
    },
};
