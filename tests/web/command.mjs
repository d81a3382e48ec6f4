// Runs the web runtime in a tab as if it were a command. It sees copies of the stock folders, of
// what its arguments name and of `inputs`, at their real paths.
import {existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync} from "node:fs";
import path from "node:path";
import {fileURLToPath} from "node:url";

import {serve} from "./server.mjs";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const RUNTIME = path.join(ROOT, "build/runtimes/web");

const STOCK = ["scripts", "maps", "models"].map(name => path.join(ROOT, name));
const DATA_FOLDER = "/engine-data";

function listFiles(place) {
    if (!statSync(place).isDirectory()) return [place];
    return readdirSync(place).flatMap(name => listFiles(path.join(place, name)));
}

// This function runs in the tab.
async function runInTab({paths, folders, ...setup}) {
    const {Session} = await import("/runtime/session.js");
    const get = async url => new Uint8Array(await (await fetch(url)).arrayBuffer());
    const files = folders.map(path => ({path}));
    for (const [index, path] of paths.entries())
        files.push({path, bytes: await get(`/file/${index}`)});
    const written = new Map();
    const session = new Session({
        onOutput: (stream, text) => tell(JSON.stringify({stream, text})),
        onFiles: changes => changes.forEach(({path, bytes}) => written.set(path, bytes)),
    });
    let reply = await session.open({...setup, files, wasm: await get("/runtime/engine.wasm")});
    while (reply.status === undefined) reply = await session.step({events: []});
    for (const [path, bytes] of written) {
        if (!bytes || path.startsWith(setup.dataFolder)) continue;
        const base64 = btoa(Array.from(bytes, byte => String.fromCharCode(byte)).join(""));
        tell(JSON.stringify({path, base64}));
    }
    if (reply.failure) tell(JSON.stringify({stream: 2, text: reply.failure + "\n"}));
    return reply.status;
}

// Gives the exit status. `onOutput` takes 1 or 2 and a text. The files that it writes, but for
// saves, are written to the disk.
export async function runCommand(browser, options, {isolated, inputs = [], onOutput}) {
    const named = options.map(option => path.resolve(option));
    const paths = [...new Set([...STOCK, ...inputs, ...named.filter(existsSync)].flatMap(
        place => listFiles(path.resolve(place))))];
    const server = await serve(
        {
            "/runtime/": RUNTIME,
            "/file/": index => readFileSync(paths[index]),
            "/index.html": () => "<!doctype html>",
        },
        {isolated});
    const tab = await browser.newTab();
    tab.on("Runtime.bindingCalled", ({payload}) => {
        const {stream, text, path: file, base64} = JSON.parse(payload);
        if (stream) return onOutput(stream, text);
        mkdirSync(path.dirname(file), {recursive: true});
        writeFileSync(file, Buffer.from(base64, "base64"));
    });
    const setup = {
        paths,
        folders: [path.join(ROOT, "build"), ...named.map(path.dirname).filter(existsSync)],
        options,
        program: path.join(ROOT, "build/engine"),
        directory: process.cwd(),
        dataFolder: DATA_FOLDER,
        keptFolder: "/",
    };
    try {
        await tab.go(server.url);
        await tab.send("Runtime.addBinding", {name: "tell"});
        return await tab.evaluate(`(${runInTab})(${JSON.stringify(setup)})`);
    } finally {
        await tab.close();
        server.close();
    }
}
