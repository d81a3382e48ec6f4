// Gathers what the player does into the events of the next step: each is its name and arguments.
import {Gamepads} from "./gamepads.js";
import {Grab} from "./grab.js";
import {Keyboard} from "./keyboard.js";
import {showWarning} from "./messages.js";
import {Mouse} from "./mouse.js";

export class Input {
    #events = [];
    #files = []; // that were dropped
    #drops = 0;
    #focused = true;
    #send = (...event) => this.#events.push(event);
    #listening = new AbortController();
    #gamepads = new Gamepads();
    #screen;
    #grab;
    #keyboard;

    constructor(screen) {
        const {signal} = this.#listening;
        this.#screen = screen;
        this.#grab = new Grab(this.#send, signal);
        const on = (name, listener) => addEventListener(name, listener, {signal});
        // First, so that the focus comes back before the press that brings it.
        for (const name of ["focus", "blur", "keydown", "pointerdown"])
            on(name, () => this.#followFocus());
        this.#keyboard = new Keyboard(this.#send, event => this.#grab.isEscaping(event), signal);
        new Mouse(this.#send, screen, this.#grab, signal);
        on("dragover", event => event.preventDefault());
        on("drop", event => this.#drop(event));
        this.#keyboard.focus();
    }

    // A game that loses the pointer is told that it has lost the focus, which is when games pause.
    #followFocus() {
        const focused = document.hasFocus() && !this.#grab.pointerWasTaken;
        if (focused === this.#focused) return;
        this.#focused = focused;
        if (!focused) this.#keyboard.releaseAll();
        this.#send("focus", focused);
    }

    // The files come together, so that a model finds the textures that were dropped with it.
    async #drop(event) {
        event.preventDefault();
        const folder = `/dropped/${++this.#drops}`;
        const read = async file =>
            ({path: `${folder}/${file.name}`, bytes: new Uint8Array(await file.arrayBuffer())});
        try {
            const files = await Promise.all([...event.dataTransfer.files].map(read));
            this.#files.push(...files);
            for (const {path} of files) this.#send("filedropped", path);
            showWarning("");
        } catch {
            showWarning("That could not be read. A page takes files, but not folders.");
        }
    }

    apply(settings) {
        document.body.classList.toggle("no-cursor", settings.cursorHidden);
        this.#grab.want(settings);
    }

    take() {
        this.#followFocus();
        this.#gamepads.poll(this.#send);
        this.#screen.poll(this.#send);
        return {events: this.#events.splice(0), files: this.#files.splice(0)};
    }

    // Gives the keys and the mouse back to the page.
    close() {
        this.apply({cursorHidden: false, relativeMouse: false, fullscreen: false});
        this.#listening.abort();
    }
}
