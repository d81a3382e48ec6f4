// Keys and text. A hidden text field has the focus, so that accents and input methods work.
import {isCharacter, keyName, scancodeName} from "./key_names.js";

// Reloading, tabs, zoom and the developer's tools stay the browser's.
function isBrowsers({code, ctrlKey, metaKey, shiftKey}) {
    const isShortcut = /^(KeyR|KeyL|Digit0|Minus|Equal)$/.test(code) || shiftKey && code === "KeyI";
    return code === "F5" || metaKey || ctrlKey && isShortcut && !document.pointerLockElement;
}

export class Keyboard {
    #field = document.getElementById("typing");
    #held = new Map(); // names by code, so that a release has the name that its press had
    #send;

    // `isTaken` tells whether a press was meant for the browser, and `signal` ends the listening.
    constructor(send, isTaken, signal) {
        this.#send = send;
        const on = (name, listener) => addEventListener(name, listener, {signal});
        on("keydown", event => isTaken(event) || this.#press(event));
        on("keyup", ({code}) => code.startsWith("Meta") ? this.releaseAll() : this.#release(code));
        on("compositionend", () => this.#takeText());
        on("input", event => event.isComposing || this.#takeText());
        on("pointerdown", () => this.focus());
    }

    focus() { this.#field.focus({preventScroll: true}); }

    #takeText() {
        if (this.#field.value) this.#send("textinput", this.#field.value);
        this.#field.value = "";
    }

    #press(event) {
        const {code, key, repeat} = event, isAltGraph = event.getModifierState("AltGraph");
        if (repeat && !this.#held.has(code)) return;
        if (!repeat) this.#held.set(code, keyName(event, isAltGraph));
        this.#send("keypressed", this.#held.get(code), scancodeName(code), repeat);
        // In many layouts the console's key is an accent, which would join the next letter.
        const composes =
            event.isComposing || key === "Process" || key === "Dead" && code !== "Backquote";
        if (composes || isBrowsers(event)) return;
        event.preventDefault();
        if (isCharacter(key) && (!event.ctrlKey || isAltGraph)) this.#send("textinput", key);
    }

    #release(code) {
        if (this.#held.has(code))
            this.#send("keyreleased", this.#held.get(code), scancodeName(code));
        this.#held.delete(code);
    }

    // Also for the Command key, under which macOS tells of no other key's release.
    releaseAll() {
        for (const code of this.#held.keys()) this.#release(code);
    }
}
