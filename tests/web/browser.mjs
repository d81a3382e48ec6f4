// Headless Chromium, driven by the DevTools protocol over a pipe. CHROMIUM names another program.
import {spawn} from "node:child_process";
import {EventEmitter, once} from "node:events";
import {mkdtempSync, rmSync} from "node:fs";
import {tmpdir} from "node:os";
import path from "node:path";

const FLAGS = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
    "--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage",
    "--remote-debugging-pipe", ...process.getuid() === 0 ? ["--no-sandbox"] : []
];

// It emits the protocol's events by their names.
class Tab extends EventEmitter {
    constructor(browser, targetId, sessionId) {
        super();
        Object.assign(this, {browser, targetId, sessionId});
    }

    send(method, params) { return this.browser.send(method, params, this.sessionId); }

    async evaluate(expression) {
        const {result, exceptionDetails} = await this.send(
            "Runtime.evaluate", {expression, awaitPromise: true, returnByValue: true});
        if (exceptionDetails) throw new Error(result.description ?? exceptionDetails.text);
        return result.value;
    }

    async go(url) {
        const loaded = once(this, "Page.loadEventFired");
        await this.send("Page.navigate", {url});
        await loaded;
    }

    close() { return this.browser.send("Target.closeTarget", {targetId: this.targetId}); }
}

export class Browser {
    #profile = mkdtempSync(path.join(tmpdir(), "engine-browser-"));
    #process;
    #waiting = new Map();
    #tabs = new Map();
    #lastId = 0;

    constructor(flags = []) {
        const program = process.env.CHROMIUM ?? "chromium";
        this.#process = spawn(
            program, [...FLAGS, ...flags, `--user-data-dir=${this.#profile}`],
            {stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"]});
        this.#process.on("exit", () => {
            for (const {reject} of this.#waiting.values()) reject(new Error(`${program} ended`));
        });
        let unread = "";
        this.#process.stdio[4].setEncoding("utf8").on("data", text => {
            const messages = text.split("\0");
            messages[0] = unread + messages[0];
            unread = messages.pop();
            for (const message of messages) this.#receive(JSON.parse(message));
        });
    }

    #receive({id, result, error, method, params, sessionId}) {
        const waiter = this.#waiting.get(id);
        this.#waiting.delete(id);
        if (!waiter)
            this.#tabs.get(sessionId)?.emit(method, params);
        else if (error)
            waiter.reject(new Error(`${waiter.method}: ${error.message}`));
        else
            waiter.resolve(result);
    }

    send(method, params = {}, sessionId = undefined) {
        const id = ++this.#lastId;
        this.#process.stdio[3].write(JSON.stringify({id, method, params, sessionId}) + "\0");
        return new Promise((resolve, reject) => this.#waiting.set(id, {method, resolve, reject}));
    }

    async newTab() {
        const {targetId} = await this.send("Target.createTarget", {url: "about:blank"});
        const {sessionId} = await this.send("Target.attachToTarget", {targetId, flatten: true});
        const tab = new Tab(this, targetId, sessionId);
        this.#tabs.set(sessionId, tab);
        await Promise.all([tab.send("Page.enable"), tab.send("Runtime.enable")]);
        return tab;
    }

    async close() {
        const ended = once(this.#process, "exit");
        this.send("Browser.close").catch(() => {}); // it may end before it answers
        await ended;
        rmSync(this.#profile, {recursive: true, force: true, maxRetries: 10});
    }
}
