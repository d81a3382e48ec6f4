#!/usr/bin/env node
// tests/web/engine.mjs [--isolated] [--with PATH]... --headless ARGUMENT...
//
// The web runtime as a command, with the engine's output and exit status. --isolated sends the
// headers that allow threads, and --with adds a file or folder that no argument names.
import {Browser} from "./browser.mjs";
import {runCommand} from "./command.mjs";

const options = process.argv.slice(2);
const settings = {
    inputs: [],
    onOutput: (stream, text) => (stream === 1 ? process.stdout : process.stderr).write(text),
};
while (options[0] === "--isolated" || options[0] === "--with") {
    if (options.shift() === "--with")
        settings.inputs.push(options.shift());
    else
        settings.isolated = true;
}

const browser = new Browser();
try {
    process.exitCode = await runCommand(browser, options, settings);
} finally {
    await browser.close();
}
