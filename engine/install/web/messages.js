// What the page itself says: the curtain before and after the game, and two banners over it.

const element = id => document.getElementById(id);

export function showProgress(share) {
    element("progress").value = share;
    element("headline").textContent = share < 1 ? "Loading" : "Starting";
}

export function liftCurtain() {
    if (element("curtain").className !== "lifted") element("curtain").className = "lifted";
}

export function showEnd(headline, details) {
    element("curtain").className = "ended";
    element("headline").textContent = headline;
    element("details").textContent = details;
    element("again").onclick = () => location.reload();
    // Not at once, or the key that quit the game would start it again.
    setTimeout(() => element("again").focus(), 500);
}

// An empty text takes a banner away.
export function showHint(text) { element("hint").textContent = text; }

export function showWarning(text) { element("warning").textContent = text; }
