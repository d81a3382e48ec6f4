// Runs the engine, one step for each request of the page (session.js). Nothing here can hang the
// tab.
"use strict";

// Without cross-origin isolation a browser hides this name, but still makes shared memory.
self.SharedArrayBuffer ??=
    new WebAssembly.Memory({initial: 0, maximum: 0, shared: true}).buffer.constructor;

importScripts("engine.js", "worker_files.js", "worker_output.js");

const SAMPLE_RATE = 44100, MIX_FRAMES = 512, MOST_SOUND_SECONDS = 0.5;
const DEADLINE_SLACK_MS = 100; // a deadline that moves by less is not worth a message

let engine, output;
let store;                     // for the last changes, which the page is no longer there to store
const stepChanges = new Map(); // by their paths: those that the page may not have heard of
let callStart = 0, toldDeadline = 0;

// What web_page.js calls.
const page = {
    request: {events: []},
    reply: {},

    setDeadline(isNewCall, seconds, getComplaint) {
        const now = performance.now();
        if (isNewCall) callStart = now;
        const deadline = callStart + 1000 * seconds;
        if (Math.abs(deadline - toldDeadline) < DEADLINE_SLACK_MS) return;
        toldDeadline = deadline;
        postMessage({kind: "deadline", left: deadline - now, complaint: getComplaint()});
    },

    // A resize that is still waiting answers an older request.
    requestSize(size) {
        this.reply.size = size;
        this.request.events = this.request.events.filter(([name]) => name !== "resize");
    },

    beginFrame(width, height) {
        const size = 4 * width * height, spare = this.request.spareBytes;
        const bytes = spare?.length === size ? spare : new Uint8Array(size);
        this.reply.frame = {width, height, bytes};
    },

    end(status, lastWords) { throw Object.assign(new Error(lastWords), {status}); },
};

// A thread's worker loads only while this one is idle, so all are loaded before the first step.
function loadThreads(count) {
    const {PThread} = engine;
    for (let i = 0; i < count; i++) PThread.allocateUnusedWorker();
    return Promise.all(PThread.unusedWorkers.map(
        worker => new Promise(loaded => PThread.loadWasmModuleToWorker(worker, loaded))));
}

function openHost(words) {
    const list = engine._malloc(4 * (words.length + 1));
    [...words.map(word => engine.allocateUTF8(word)), 0].forEach(
        (pointer, index) => engine.setValue(list + 4 * index, pointer, "i32"));
    engine._host_open(words.length, list);
}

async function connectStore(identity) {
    const {Store} = await import("./store.js");
    store = new Store(identity, () => {});
    await store.connect().catch(console.error);
}

async function open(
    {wasm, files, program, dataFolder, keptFolder, identity, directory, options, threadCount}) {
    Object.assign(page, {program, dataFolder, threadCount});
    if (!WebAssembly.validate(wasm))
        page.end(1, "engine.wasm is damaged, or this browser is too old to run it");
    engine = await createEngine({page, wasmBinary: wasm, mainScriptUrlOrBlob: "engine.js"});
    await loadThreads(threadCount - 1);
    output =
        captureOutput(engine.FS, (stream, text) => postMessage({kind: "output", stream, text}));
    placeFiles(engine.FS, [{path: directory}, ...files]);
    engine.FS.chdir(directory);
    watchFiles(engine.FS, keptFolder, changes => {
        for (const change of changes) stepChanges.set(change.path, change);
        postMessage({kind: "files", changes});
    });
    if (identity) await connectStore(identity);
    openHost(["engine", ...options]);
}

// Gives the left and right channels of at least `seconds` of sound, or nothing.
function mix(seconds) {
    const blocks = Math.ceil(Math.min(seconds, MOST_SOUND_SECONDS) * SAMPLE_RATE / MIX_FRAMES);
    if (!(blocks > 0)) return undefined;
    const [left, right] = [0, 1].map(() => new Float32Array(blocks * MIX_FRAMES));
    for (let first = 0; first < left.length; first += MIX_FRAMES) {
        const address = engine._web_mix();
        if (!address) return undefined;
        const pairs = new Float32Array(engine.wasmMemory.buffer, address, 2 * MIX_FRAMES);
        for (let i = 0; i < MIX_FRAMES; i++) {
            left[first + i] = pairs[2 * i];
            right[first + i] = pairs[2 * i + 1];
        }
    }
    return [left, right];
}

function step(request) {
    const started = performance.now();
    page.request = request;
    if (!request.closing) stepChanges.clear();
    placeFiles(engine.FS, request.files ?? []);
    if (engine._host_step()) {
        page.reply.period = engine._host_step_period();
        page.reply.sound = mix(request.soundSeconds + (performance.now() - started) / 1000);
    } else {
        postMessage({kind: "deadline", left: Infinity});
        page.reply.status = engine._host_close();
    }
}

async function leave({changes}) {
    try {
        step({...page.request, events: [], files: [], closing: true});
    } finally {
        await store?.save([...changes, ...stepChanges.values()]);
    }
}

function sendReply() {
    const {reply} = page, arrays = [reply.frame?.bytes, ...reply.sound ?? []].filter(Boolean);
    page.reply = {};
    output?.flush();
    postMessage({kind: "reply", reply}, arrays.map(array => array.buffer));
}

onmessage = async ({data}) => {
    try {
        await{open, step, leave}[data.kind](data);
    } catch (error) {
        const failure = error.status === undefined ? `the engine stopped: ${error}` : error.message;
        console.error(error);
        page.reply = {status: error.status ?? 1, failure};
    }
    sendReply();
};
