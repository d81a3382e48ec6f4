// The page loads the game, and then trades a step's input for its frame and sound until it ends.
import {downloadAll} from "./download.js";
import {Input} from "./input.js";
import {liftCurtain, showEnd, showProgress, showWarning} from "./messages.js";
import {Pacer} from "./pacer.js";
import {Screen} from "./screen.js";
import {Session} from "./session.js";
import {Speaker} from "./speaker.js";
import {Store} from "./store.js";

const PROGRAM = "/game/game.zip";
const DATA_FOLDER = "/data";  // stored paths start with it, so it cannot change
const MOST_CHARACTERS = 4000; // of output at a time

let errors = "";

function print(stream, text) {
    (stream === 1 ? console.log : console.error)(text.slice(-MOST_CHARACTERS).replace(/\n$/, ""));
    if (stream === 2) errors = (errors + text).slice(-MOST_CHARACTERS);
}

function tellOfStoring(error) {
    const cause = error?.name === "QuotaExceededError" ? "its storage is full" : error?.message;
    showWarning(error === undefined ? "" : `This browser is not keeping your saves: ${cause}`);
}

// The player cannot reach the save folder, so the engine's screenshots and clips are handed over.
function offerCaptures(changes) {
    for (const {path, bytes} of changes) {
        const name = path.match(/\/((screenshot|clip)-\d{8}-\d{6}(-\d+)?\.(png|gif))$/)?.[1];
        if (!name || !bytes?.length || !navigator.userActivation?.isActive) continue;
        const href = URL.createObjectURL(new Blob([bytes]));
        Object.assign(document.createElement("a"), {href, download: name}).click();
        setTimeout(() => URL.revokeObjectURL(href), 60_000);
    }
}

async function runSteps(session, firstReply, speaker) {
    const screen = new Screen(), input = new Input(screen), pacer = new Pacer();
    let reply = firstReply;
    while (reply.status === undefined) {
        const {settings, size, sound, frame, period} = reply;
        if (settings) {
            document.title = settings.title;
            input.apply(settings);
        }
        if (size) screen.ask(size);
        if (sound) speaker.play(sound);
        if (frame) {
            screen.show(frame);
            liftCurtain();
        }
        await pacer.wait(period);
        reply = await session.step({
            ...input.take(),
            hidden: document.hidden,
            refreshRate: pacer.refreshRate,
            desktop: {width: window.screen.width, height: window.screen.height},
            soundSeconds: speaker.wantedSeconds(),
            spareBytes: frame?.bytes,
        });
    }
    input.close();
    return reply;
}

export async function play() {
    const {options, identity, bytes} = document.body.dataset;
    const speaker = new Speaker(), store = new Store(identity, tellOfStoring);
    // With the pointer held, Ctrl and W are more likely a game's keys than a wish to close the tab.
    addEventListener("beforeunload", event => {
        if (store.isBehind || document.pointerLockElement) event.preventDefault();
    });
    // engine.js is fetched here so that the worker finds no older one in the cache.
    const sizes = {"engine.wasm": Number(bytes), "game.zip": 0, "engine.js": 0};
    const [[wasm, game], saves] =
        await Promise.all([downloadAll(sizes, showProgress), store.load()]);
    showProgress(1);
    const session = new Session({
        onOutput: print,
        onFiles(changes) {
            store.save(changes);
            offerCaptures(changes);
        },
    });
    const opened = await session.open({
        wasm,
        identity: store.isReadable ? identity : undefined,
        files: [{path: PROGRAM, bytes: game}, ...saves],
        program: PROGRAM,
        directory: "/home",
        dataFolder: DATA_FOLDER,
        keptFolder: `${DATA_FOLDER}/`,
        options: ["--no-reload", ...options.match(/\S+/g) ?? []],
    });
    const leave = () => session.leave(store.handOver());
    addEventListener("pagehide", leave);
    const {status, failure} = await runSteps(session, opened, speaker);
    removeEventListener("pagehide", leave);
    if (status === 0)
        showEnd("Thanks for playing.", "");
    else
        showEnd("The game has stopped.", (errors + (failure ?? "")).trim());
}
