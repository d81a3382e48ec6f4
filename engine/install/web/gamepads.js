// Gamepads. A browser gives only their present state, so events are found by comparing.

// In the order of the standard mapping, where the triggers are buttons that have a value.
const BUTTONS = [
    "a", "b", "x", "y", "leftshoulder", "rightshoulder", "triggerleft", "triggerright", "back",
    "start", "leftstick", "rightstick", "dpup", "dpdown", "dpleft", "dpright", "guide"
];
const AXES = ["leftx", "lefty", "rightx", "righty"];

export class Gamepads {
    #known = new Map(); // by the browser's index
    #lastId = 0;
    // A frame that is not allowed gamepads would throw at each call.
    #list = () => navigator.getGamepads();

    constructor() {
        try {
            this.#list();
        } catch {
            this.#list = () => [];
        }
    }

    poll(send) {
        const pads = this.#list();
        for (const [index, {id, name}] of this.#known) {
            if (pads[index]?.id === name) continue;
            this.#known.delete(index);
            send("joystickremoved", id);
        }
        for (const pad of pads) {
            if (!pad) continue;
            if (!this.#known.has(pad.index)) {
                this.#known.set(pad.index, {id: ++this.#lastId, name: pad.id, values: {}});
                send("joystickadded", this.#lastId, pad.id);
            }
            this.#compare(pad, this.#known.get(pad.index), send);
        }
    }

    #compare(pad, {id, values}, send) {
        const changes = (name, value) => (values[name] ?? 0) !== (values[name] = value);
        const tilt = (name, value = 0) =>
            changes(name, value) && send("gamepadaxis", id, name, value);
        AXES.forEach((name, index) => tilt(name, pad.axes[index]));
        BUTTONS.forEach((name, index) => {
            const {pressed = false, value} = pad.buttons[index] ?? {};
            if (name.startsWith("trigger"))
                tilt(name, value);
            else if (changes(name, +pressed))
                send(pressed ? "gamepadpressed" : "gamepadreleased", id, name);
        });
    }
}
