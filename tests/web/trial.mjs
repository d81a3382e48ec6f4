// What one test makes: games, servers and tabs, which all go when it ends.
import {execFileSync} from "node:child_process";
import {mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync} from "node:fs";
import {tmpdir} from "node:os";
import path from "node:path";
import {setTimeout as sleep} from "node:timers/promises";

import {ROOT, runCommand} from "./command.mjs";
import {serve} from "./server.mjs";

const PATIENCE_MS = 60_000, POLL_MS = 20;

// `describe` says what there was instead.
export async function waitUntil(find, describe) {
    for (const start = Date.now(); Date.now() - start < PATIENCE_MS; await sleep(POLL_MS)) {
        const found = await find();
        if (found) return found;
    }
    throw new Error(`it waited in vain for ${await describe()}`);
}

// A tab, as a player sees and uses it.
class Player {
    output = ""; // what the game has printed

    constructor(tab) {
        this.tab = tab;
        tab.on("Runtime.consoleAPICalled", ({args}) => this.output += args[0].value + "\n");
    }

    // Gives the match, and forgets the output up to its end.
    async waitFor(pattern) {
        const match = await waitUntil(
            () => this.output.match(pattern), () => `${pattern} in:\n${this.output}`);
        this.output = this.output.slice(match.index + match[0].length);
        return match;
    }

    async waitToSee(pattern) {
        const read = () => this.tab.evaluate("document.body.innerText");
        await waitUntil(
            async () => pattern.test(await read()), async () => `${pattern} in:\n${await read()}`);
    }

    waitForTruth(expression) {
        return waitUntil(() => this.tab.evaluate(`!!(${expression})`), () => expression);
    }

    key(type, code, key, more = {}) {
        return this.tab.send("Input.dispatchKeyEvent", {type, code, key, ...more});
    }

    async tap(code, key, more) {
        await this.key("keyDown", code, key, more);
        await this.key("keyUp", code, key, more);
    }

    mouse(type, x, y, more = {}) {
        return this.tab.send("Input.dispatchMouseEvent", {type, x, y, ...more});
    }

    async click(x, y, button = "left") {
        await this.mouse("mousePressed", x, y, {button, clickCount: 1});
        await this.mouse("mouseReleased", x, y, {button, clickCount: 1});
    }

    resize(width, height, deviceScaleFactor = 1) {
        return this.tab.send(
            "Emulation.setDeviceMetricsOverride",
            {width, height, deviceScaleFactor, mobile: false});
    }
}

export class Trial {
    folder = mkdtempSync(path.join(tmpdir(), "engine-web-"));
    #browser;
    #opened = [];

    constructor(browser) { this.#browser = browser; }

    write(name, text) {
        const file = path.join(this.folder, name);
        mkdirSync(path.dirname(file), {recursive: true});
        writeFileSync(file, text);
        return file;
    }

    // Runs the engine headless, and gives its status and all its output.
    async run(options, settings = {}) {
        let output = "";
        const onOutput = (_, text) => output += text;
        const status =
            await runCommand(this.#browser, ["--headless", ...options], {...settings, onOutput});
        return {status, output};
    }

    // Exports a game of one script, and gives the folder of its site.
    export(source, {name = "game", options = ""} = {}) {
        const game = path.dirname(this.write(`games/${name}/main.lua`, source));
        const site = path.join(this.folder, "sites", name), page = path.join(site, "index.html");
        execFileSync(
            path.join(ROOT, "build/engine"), ["--export", "web", game, "--out", site],
            {env: {...process.env, XDG_DATA_HOME: this.folder}});
        writeFileSync(
            page,
            readFileSync(page, "utf8").replace(`data-options=""`, `data-options="${options}"`));
        return site;
    }

    // Gives the URL of the folder that holds the sites.
    async host(settings) {
        const server = await serve({"/some where/": path.join(this.folder, "sites")}, settings);
        this.#opened.push(server);
        return `${server.url}/some%20where/`;
    }

    // `prelude` is JavaScript that runs before the page's own.
    async visit(url, {prelude} = {}) {
        const player = new Player(await this.#browser.newTab());
        this.#opened.unshift(player.tab);
        await player.resize(800, 600);
        if (prelude)
            await player.tab.send("Page.addScriptToEvaluateOnNewDocument", {source: prelude});
        await player.tab.go(url);
        return player;
    }

    async play(source, settings = {}) {
        this.export(source, settings);
        return this.visit(`${await this.host(settings)}game/`, settings);
    }

    leave({tab}) {
        this.#opened.splice(this.#opened.indexOf(tab), 1);
        return tab.close();
    }

    async close() {
        for (const thing of this.#opened) await thing.close();
        rmSync(this.folder, {recursive: true});
    }
}
