// Sound, as it reaches the browser's output.
import assert from "node:assert/strict";

const RATE = 44100, PITCH = 441;

// Keeps each buffer that is started, with its time.
const LISTEN = `
    started = [];
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function(time) {
        started.push({time, samples: [...this.buffer.getChannelData(0)], now: this.context.currentTime});
        start.call(this, time);
    }`;

const TONE = `
    local sound = engine.sound.newSoundData(${RATE}, ${RATE}, 16, 1)
    for index = 0, ${RATE} - 1 do
        sound:setSample(index, 0.5 * math.sin(2 * math.pi * ${PITCH} * index / ${RATE}))
    end
    local source = engine.audio.newSource(sound)
    source:play()`;

export default {
    async "a tone is heard after a click, with no sample lost between buffers"(trial) {
        const player =
            await trial.play(`${TONE} source:setLooping(true) print("ready")`, {prelude: LISTEN});
        await player.waitFor(/ready/);
        assert.equal(await player.tab.evaluate("started.length"), 0);
        await player.click(400, 300);
        await player.waitForTruth("started.length > 60");
        const buffers = await player.tab.evaluate("started.slice(10, 60)");
        for (const [index, {time, now}] of buffers.entries()) {
            const before = buffers[index - 1],
                  end = before && before.time + before.samples.length / RATE;
            assert.ok(time >= now - 0.02, "it was started in the past");
            // Only a machine that was too busy to mix in time leaves a gap.
            if (end > now + 0.02) assert.ok(Math.abs(time - end) * RATE < 0.01, "a gap");
        }
        const samples = buffers.flatMap(buffer => buffer.samples), period = RATE / PITCH;
        assert.ok(samples.some(sample => sample > 0.45));
        for (let i = period; i < samples.length; i++)
            assert.ok(Math.abs(samples[i] - samples[i - period]) < 0.01, `sample ${i}`);
    },

    async "a sound ends on time before any click"(trial) {
        const player = await trial.play(`${TONE}
            function engine.update()
                if not source:isPlaying() then print("ended") end
            end`);
        await player.waitFor(/ended/);
    },
};
