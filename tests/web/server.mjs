// A static host on localhost, as plain or as awkward as a test asks.
import {readFile} from "node:fs/promises";
import {createServer} from "node:http";
import path from "node:path";

const TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript",
    ".css": "text/css",
    ".png": "image/png",
};
const ISOLATION = {
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Embedder-Policy": "require-corp",
};

// `mounts` maps the start of a URL's path to a folder, or to a function from the rest to the bytes.
// A .wasm file gets no type of its own, as on many hosts.
export async function serve(mounts, {isolated = false} = {}) {
    async function find(url) {
        const start = Object.keys(mounts).find(start => url.startsWith(start));
        const mount = mounts[start], rest = url.slice(start.length);
        return typeof mount === "string" ? readFile(path.join(mount, path.resolve("/", rest))) :
                                           mount(rest);
    }
    const server = createServer(async (request, response) => {
        try {
            const url = decodeURIComponent(request.url.split("?")[0]).replace(/\/$/, "/index.html");
            const body = await find(url), type = TYPES[path.extname(url)] ?? "text/plain";
            response.writeHead(200, {"Content-Type": type, ...isolated && ISOLATION}).end(body);
        } catch {
            response.writeHead(404).end("not found");
        }
    });
    await new Promise(listening => server.listen(0, "127.0.0.1", listening));
    return {
        url: `http://localhost:${server.address().port}`,
        close() {
            server.close();
            server.closeAllConnections();
        },
    };
}
