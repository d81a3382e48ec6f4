// One run of the engine in a worker, which is ended if a call of the script passes its deadline.

const MOST_THREADS = 16;
const TICK_MS = 100;
const LONGEST_TICK_MS = 1000; // so that a computer that slept does not find a script overdue
const LEAVING_MS = 300;       // less than a browser lets a closing page take

export class Session {
    #worker = new Worker(new URL("worker.js", import.meta.url));
    #answer; // of the request that is under way
    #ending; // the last reply, once there is one
    #deadline = {left: Infinity};
    #timer;
    #lastTick = performance.now();

    // `onOutput` takes 1 or 2 and a text, and `onFiles` a list of changes (see worker_files.js).
    constructor({onOutput, onFiles}) {
        const handlers = {
            output: ({stream, text}) => onOutput(stream, text),
            files: ({changes}) => onFiles(changes),
            deadline: deadline => this.#deadline = deadline,
            reply: ({reply}) => this.#settle(reply),
        };
        this.#worker.onmessage = ({data}) => handlers[data.kind](data);
        this.#worker.onerror = ({message}) =>
            this.#fail(`the engine stopped: ${message ?? "worker.js could not be loaded"}`);
        this.#timer = setInterval(() => this.#tick(), TICK_MS);
    }

    // Both give the worker's reply. The last one has a `status`, and a `failure` if the engine did
    // not end by itself.
    open(setup) {
        const threadCount =
            self.crossOriginIsolated ? Math.min(navigator.hardwareConcurrency, MOST_THREADS) : 1;
        const buffers = [setup.wasm, ...setup.files.map(file => file.bytes)].filter(Boolean);
        return this.#ask({kind: "open", threadCount, ...setup}, buffers);
    }

    step(request) {
        return this.#ask(
            {kind: "step", ...request}, request.spareBytes ? [request.spareBytes] : []);
    }

    // Has the game quit, and the worker store `changes` and whatever the game then saves. A page
    // that closes gets no more messages and its worker dies with it, so it can only stand still.
    leave(changes) {
        if (this.#ending) return;
        this.#worker.postMessage({kind: "leave", changes});
        for (const end = performance.now() + LEAVING_MS; performance.now() < end;) continue;
    }

    #ask(message, arrays) {
        if (this.#ending) return Promise.resolve(this.#ending);
        this.#worker.postMessage(message, arrays.map(array => array.buffer));
        return new Promise(answer => this.#answer = answer);
    }

    #tick() {
        const now = performance.now(), passed = now - this.#lastTick;
        this.#lastTick = now;
        if (!this.#answer) return;
        this.#deadline.left -= Math.min(passed, LONGEST_TICK_MS);
        if (this.#deadline.left < 0) this.#fail(this.#deadline.complaint);
    }

    #fail(failure) { this.#settle({status: 1, failure}); }

    #settle(reply) {
        if (reply.status !== undefined) {
            this.#ending = reply;
            this.#worker.terminate();
            clearInterval(this.#timer);
        }
        this.#answer?.(reply);
        this.#answer = undefined;
    }
}
