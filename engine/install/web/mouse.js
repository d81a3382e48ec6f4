// The mouse, and a finger as the mouse.

const BUTTONS = [1, 3, 2, 4, 5]; // the engine numbers the right button 2 and the middle one 3
const BUTTON_BITS = [1, 4, 2, 8, 16];
const DOUBLE_CLICK_MS = 500, DOUBLE_CLICK_POINTS = 8;
const WHEEL_NOTCH = [100, 3, 1]; // in each of the browser's units: pixels, lines and pages
const WHEEL_PAUSE_MS = 200;
const UNLOCK_JUMP_MS = 100;

export class Mouse {
    #send;
    #screen;
    #grab;
    #place = [0, 0];
    #held = 0;
    #lastLook = {time: -Infinity};
    #click = {};
    #wheel = {turned: [0, 0], time: -Infinity};

    constructor(send, screen, grab, signal) {
        [this.#send, this.#screen, this.#grab] = [send, screen, grab];
        const on = (name, listener) => addEventListener(name, listener, {signal, passive: false});
        for (const name of ["pointerdown", "pointermove", "pointerup", "pointercancel"])
            on(name, event => this.#follow(event));
        on("pointerlockchange", event => this.#undoJump(event));
        on("wheel", event => this.#turn(event));
        // These would take the focus, open a menu or go back a page.
        for (const name of ["mousedown", "mouseup", "contextmenu"])
            on(name, event => event.preventDefault());
    }

    // A second button's press comes as a move, so presses are found by comparing what is held.
    #follow(event) {
        if (!event.isPrimary || !this.#held && event.target.closest?.("button")) return;
        const isTouch = event.pointerType === "touch";
        if (event.type !== "pointercancel") this.#move(event, isTouch);
        BUTTON_BITS.forEach((bit, index) => {
            if (!((event.buttons ^ this.#held) & bit)) return;
            const pressed = event.buttons & bit;
            if (pressed) this.#countClick(event, index);
            this.#send(
                pressed ? "mousepressed" : "mousereleased", ...this.#place.map(Math.floor),
                BUTTONS[index], isTouch, this.#click.count);
        });
        this.#held = event.buttons;
    }

    // Looking around must feel the same at any size, so relative motion is not scaled. Without the
    // lock that it asks for, a game is turned only by dragging.
    #move(event, isTouch) {
        const before = this.#place, relative = this.#grab.wantsPointer;
        this.#place = this.#screen.locate(event);
        let motion = relative ? [event.movementX, event.movementY] :
                                this.#place.map((value, axis) => value - before[axis]);
        if (!motion.some(Boolean) || relative && !document.pointerLockElement && !this.#held)
            return;
        if (isTouch && !this.#held) motion = [0, 0];
        this.#send("mousemoved", ...this.#place.map(Math.floor), ...motion, isTouch);
        if (document.pointerLockElement) this.#lastLook = {motion, time: event.timeStamp};
    }

    // A browser that ends the lock puts the cursor back, and may report that as one last motion.
    #undoJump({timeStamp}) {
        const {motion, time} = this.#lastLook;
        if (!this.#grab.pointerWasTaken || timeStamp - time > UNLOCK_JUMP_MS) return;
        this.#send("mousemoved", ...this.#place.map(Math.floor), -motion[0], -motion[1], false);
    }

    #countClick({clientX: x, clientY: y, timeStamp: time}, button) {
        const last = this.#click;
        const again = button === last.button && time - last.time < DOUBLE_CLICK_MS &&
            Math.hypot(x - last.x, y - last.y) < DOUBLE_CLICK_POINTS;
        this.#click = {x, y, time, button, count: again ? last.count + 1 : 1};
    }

    // Scripts get whole notches. Systems differ on a notch's size, so a turn's start always is one.
    #turn(event) {
        if (event.ctrlKey && !document.pointerLockElement) return; // the browser's zoom
        event.preventDefault();
        const {turned, time} = this.#wheel, starts = event.timeStamp - time > WHEEL_PAUSE_MS;
        this.#wheel.time = event.timeStamp;
        const notches = [event.deltaX, -event.deltaY].map((delta, axis) => {
            const size = delta / WHEEL_NOTCH[event.deltaMode];
            turned[axis] += size;
            const whole = starts ? Math.sign(size) * Math.max(Math.round(Math.abs(size)), 1) :
                                   Math.trunc(turned[axis]);
            turned[axis] = Math.abs(size) >= 1 || starts ? 0 : turned[axis] - whole;
            return whole + 0; // never -0
        });
        if (notches.some(Boolean)) this.#send("wheelmoved", ...notches);
    }
}
