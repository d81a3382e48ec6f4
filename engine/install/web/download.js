// Fetches files whole, whatever type the host gives them.

async function request(name) {
    // Asking whether it has changed keeps a new game from meeting an old engine in the cache.
    const response = await fetch(name, {cache: "no-cache"}).catch(error => {
        throw new Error(`${name}: ${error.message}`);
    });
    if (!response.ok) throw new Error(`${name}: the server answered ${response.status}`);
    return response;
}

async function read(response, onBytes) {
    const counter = new TransformStream({
        transform(chunk, output) {
            onBytes(chunk.length);
            output.enqueue(chunk);
        },
    });
    return new Uint8Array(await new Response(response.body.pipeThrough(counter)).arrayBuffer());
}

// `sizes` has each file's name, and its size if that is known: a host tells only the size that it
// sends, which may be compressed.
export async function downloadAll(sizes, onProgress) {
    const responses = await Promise.all(Object.keys(sizes).map(request));
    const total = Object.values(sizes).reduce(
        (sum, size, index) =>
            sum + (size || Number(responses[index].headers.get("Content-Length"))),
        0);
    let received = 0;
    const count = bytes => onProgress(Math.min((received += bytes) / total, 0.99));
    return Promise.all(responses.map(response => read(response, count)));
}
