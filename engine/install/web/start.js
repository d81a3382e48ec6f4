// Loads the page's modules. It is not one itself, so that it can say why they cannot be loaded.
"use strict";

function explain(headline, details) {
    document.getElementById("curtain").className = "unable";
    document.getElementById("headline").textContent = headline;
    document.getElementById("details").textContent = details;
}

if (location.protocol === "file:") {
    explain(
        "A browser runs this game only from a web server.",
        "Upload this folder to any static host. To play it here, run\n\n" +
            "    python3 -m http.server --bind 127.0.0.1\n\n" +
            "in the folder, and open http://localhost:8000");
} else {
import("./page.js").then(page => page.play()).catch(error => explain("The game could not be loaded.", error.message));
}
