// Pointer lock and full screen. A browser grants them only just after a click or a key, so what the
// game wants is asked for at once and again at each of those. Escape always takes them back.
import {showHint} from "./messages.js";

const ESCAPE_ECHO_MS = 250; // a browser may also pass on the Escape that it acted on
const OFFER_MS = 2000;

export class Grab {
    wantsPointer = false;
    pointerWasTaken = false; // by the browser, while the game wanted it, and not yet given back
    #wantsFullscreen = false;
    #gameFullscreen = false; // which is a step behind when the player changes it
    #lastEscape = -Infinity;
    #letGo = false; // the lock is ending because the game asked
    #offerTimer;

    constructor(send, signal) {
        const on = (name, listener) => document.addEventListener(name, listener, {signal});
        for (const name of ["pointerdown", "pointerup", "keydown"]) {
            on(name, event => {
                if (event.key === "Escape") return; // a browser does not count it
                this.pointerWasTaken = false;
                this.#settle();
            });
        }
        on("pointerlockchange", () => {
            this.pointerWasTaken =
                this.wantsPointer && !document.pointerLockElement && !this.#letGo;
            this.#letGo = false;
            if (this.pointerWasTaken)
                this.#lastEscape = performance.now();
            else
                this.#settlePointer();
            this.#showHint();
        });
        on("pointerlockerror", () => this.#showHint());
        on("fullscreenchange", () => {
            this.#wantsFullscreen = !!document.fullscreenElement;
            send("fullscreen", this.#wantsFullscreen);
        });
        const button = document.getElementById("fullscreen");
        on("pointermove", () => this.#offer(button));
        button.onclick = () => {
            this.#wantsFullscreen = !document.fullscreenElement;
            this.#settle();
        };
    }

    want({relativeMouse, fullscreen}) {
        if (relativeMouse === this.wantsPointer && fullscreen === this.#gameFullscreen) return;
        if (fullscreen !== this.#gameFullscreen) this.#wantsFullscreen = fullscreen;
        [this.wantsPointer, this.#gameFullscreen] = [relativeMouse, fullscreen];
        this.pointerWasTaken &&= relativeMouse;
        this.#settle();
    }

    // Whether this key press is the one with which the player frees the pointer.
    isEscaping({key}) {
        return key === "Escape" && performance.now() - this.#lastEscape < ESCAPE_ECHO_MS;
    }

    #settlePointer() {
        const locked = !!document.pointerLockElement;
        if (this.wantsPointer && !locked && !this.pointerWasTaken) {
            document.body.requestPointerLock?.()?.catch(() => {}); // pointerlockerror tells of it
        } else if (!this.wantsPointer && locked) {
            this.#letGo = true;
            document.exitPointerLock();
        }
    }

    // The pointer comes first, since asking for the full screen uses up the gesture.
    #settle() {
        this.#settlePointer();
        if (!this.wantsPointer) this.#showHint();
        if (this.#wantsFullscreen === !!document.fullscreenElement) return;
        const change = this.#wantsFullscreen ? document.documentElement.requestFullscreen?.() :
                                               document.exitFullscreen();
        change?.catch(() => {}); // the next gesture tries again
    }

    #showHint() {
        showHint(this.wantsPointer && !document.pointerLockElement ? "Click to use the mouse" : "");
    }

    #offer(button) {
        button.classList.toggle(
            "offered", document.fullscreenEnabled && !document.pointerLockElement);
        clearTimeout(this.#offerTimer);
        this.#offerTimer = setTimeout(() => button.classList.remove("offered"), OFFER_MS);
    }
}
