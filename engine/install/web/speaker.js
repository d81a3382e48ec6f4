// Plays what each step mixes, end to end. Buffers are used, not a worklet, which needs HTTPS.
// A browser allows sound only after a click or a key; until then it is mixed by the clock, unheard.

const SAMPLE_RATE = 44100;
// In seconds. Sound is mixed ahead by the least lead, and by more after slow steps.
const LEAST_LEAD = 0.05, MOST_LEAD = 0.4, RESTART_DELAY = 0.02, SLOWNESS_HALF_LIFE = 3;

export class Speaker {
    #context;
    #wasHeard = false;
    #end = 0;      // of what has been queued, in samples on the clock of #now
    #slowness = 0; // the longest recent time between steps
    #lastStep = performance.now() / 1000;

    constructor() {
        for (const name of ["pointerdown", "pointerup", "keydown"])
            addEventListener(name, () => this.#wake(), {capture: true});
    }

    #wake() {
        this.#context ??= new AudioContext({sampleRate: SAMPLE_RATE});
        if (this.#context.state !== "running") this.#context.resume();
    }

    #now() {
        const heard = this.#context?.state === "running";
        if (heard !== this.#wasHeard) this.#end = 0;
        this.#wasHeard = heard;
        return heard ? this.#context.currentTime : performance.now() / 1000;
    }

    // Call it once before each step.
    wantedSeconds() {
        const time = performance.now() / 1000, passed = time - this.#lastStep;
        this.#lastStep = time;
        this.#slowness = Math.max(
            Math.min(passed, MOST_LEAD), this.#slowness * 0.5 ** (passed / SLOWNESS_HALF_LIFE));
        const now = this.#now(), queued = Math.max(this.#end / SAMPLE_RATE - now, 0);
        return Math.min(LEAST_LEAD + this.#slowness, MOST_LEAD) - queued;
    }

    play(channels) {
        const now = this.#now(), {length} = channels[0];
        if (this.#end < now * SAMPLE_RATE)
            this.#end = Math.ceil((now + RESTART_DELAY) * SAMPLE_RATE);
        if (this.#wasHeard) {
            const buffer = new AudioBuffer({length, numberOfChannels: 2, sampleRate: SAMPLE_RATE});
            channels.forEach((samples, index) => buffer.copyToChannel(samples, index));
            const source = new AudioBufferSourceNode(this.#context, {buffer});
            source.connect(this.#context.destination);
            source.start(this.#end / SAMPLE_RATE);
        }
        this.#end += length;
    }
}
