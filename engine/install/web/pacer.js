// When to take the next step: at the display's refresh, just after the browser has delivered input.

const USUAL_RATE = 60, RATE_SAMPLES = 15;

export class Pacer {
    #refreshed = false; // since the last step began
    #wake;
    #periods = [];

    constructor() {
        let last;
        const refresh = time => {
            if (last) this.#periods = [time - last, ...this.#periods.slice(0, RATE_SAMPLES - 1)];
            last = time;
            this.#refreshed = true;
            this.#wake?.();
            requestAnimationFrame(refresh);
        };
        requestAnimationFrame(refresh);
        document.addEventListener("visibilitychange", () => this.#wake?.());
    }

    get refreshRate() {
        const median = [...this.#periods].sort((a, b) => a - b)[this.#periods.length >> 1];
        return median > 0 ? 1000 / median : USUAL_RATE;
    }

    // A step that missed a refresh is followed at once, so a slow game is not halved in rate. A
    // hidden tab has no refreshes.
    async wait(period) {
        if (document.hidden)
            await new Promise(wake => setTimeout(wake, 1000 / USUAL_RATE));
        else if (period && !this.#refreshed)
            await new Promise(wake => this.#wake = wake);
        this.#refreshed = false;
    }
}
