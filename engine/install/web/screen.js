// The canvas, as large as fits in the page. Sizes here are in the device's pixels.

const WHOLE_SCALE_FILL = 0.9; // a whole scale is taken if it fills this much of what would fit
const MOST_EXTRA_SIZE = 1.25; // how much a window may grow each way to be shown at a whole scale
const MOST_STRETCH = 2;       // how much it may grow one way to take the page's shape

const pageSize =
    () => [innerWidth, innerHeight].map(side => Math.max(Math.round(side * devicePixelRatio), 1));

export class Screen {
    #canvas = document.getElementById("screen");
    #context = this.#canvas.getContext("2d", {alpha: false});
    #unscaled = document.createElement("canvas").getContext("2d", {alpha: false});
    #layout = {width: 1, height: 1, left: 0, top: 0, scale: 1};
    #asked;
    #told;

    // The game's request for a window.
    ask(size) {
        this.#asked = size;
        this.#told = [size.width, size.height];
    }

    // A window that can be resized takes the page's shape. It is never smaller than was asked, so
    // nothing is cut off, and not much larger, so a large page costs little more.
    #windowSize() {
        const {width, height, resizable} = this.#asked, [across, down] = pageSize();
        if (!resizable) return [width, height];
        const fit = Math.min(across / width, down / height);
        const scale = fit / Math.floor(fit) <= MOST_EXTRA_SIZE ? Math.floor(fit) : fit;
        const grow = (asked, room) =>
            Math.max(asked, Math.min(Math.floor(room / scale), asked * MOST_STRETCH));
        return [grow(width, across), grow(height, down)];
    }

    poll(send) {
        if (!this.#asked) return;
        const size = this.#windowSize();
        if (String(size) !== String(this.#told)) send("resize", ...size);
        this.#told = size;
    }

    // At a scale that is not whole, the frame is enlarged by the next whole one and the browser
    // shrinks that smoothly. So pixels stay sharp, and all of one size.
    #arrange(width, height) {
        const [across, down] = pageSize(), fit = Math.min(across / width, down / height);
        const whole = Math.floor(fit) >= fit * WHOLE_SCALE_FILL,
              scale = whole ? Math.floor(fit) : fit;
        const layout = {
            width,
            height,
            scale,
            ratio: devicePixelRatio,
            factor: whole ? 1 : Math.ceil(scale),
            left: Math.round((across - width * scale) / 2),
            top: Math.round((down - height * scale) / 2),
        };
        if (Object.keys(layout).every(key => layout[key] === this.#layout[key])) return;
        this.#layout = layout;
        const points = pixels => `${pixels / devicePixelRatio}px`;
        Object.assign(this.#unscaled.canvas, {width, height});
        Object.assign(this.#canvas, {width: width * layout.factor, height: height * layout.factor});
        Object.assign(this.#canvas.style, {
            left: points(layout.left),
            top: points(layout.top),
            width: points(width * scale),
            height: points(height * scale),
            imageRendering: whole ? "pixelated" : "auto",
        });
        this.#context.imageSmoothingEnabled = false;
    }

    show({width, height, bytes}) {
        this.#arrange(width, height);
        const image = new ImageData(new Uint8ClampedArray(bytes.buffer), width, height);
        if (this.#layout.factor === 1) return this.#context.putImageData(image, 0, 0);
        this.#unscaled.putImageData(image, 0, 0);
        this.#context.drawImage(
            this.#unscaled.canvas, 0, 0, this.#canvas.width, this.#canvas.height);
    }

    // Where a mouse event is, in pixels of the frame last shown.
    locate({clientX, clientY}) {
        const {left, top, scale} = this.#layout;
        return [
            (clientX * devicePixelRatio - left) / scale, (clientY * devicePixelRatio - top) / scale
        ];
    }
}
