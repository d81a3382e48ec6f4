// The engine's files are in memory. A file here is {path, bytes, modified}; a folder has no bytes.
"use strict";

const WRITING_FLAGS = 3; // O_WRONLY and O_RDWR

function placeFiles(FS, files) {
    for (const {path, bytes, modified} of files) {
        FS.mkdirTree(bytes ? path.slice(0, path.lastIndexOf("/")) : path);
        if (bytes) FS.writeFile(path, bytes, {canOwn: true});
        if (modified) FS.utime(path, modified, modified);
    }
}

// Tells of each change under `folder` as it is made, as a list that is to be stored whole or not
// at all. What is gone is {path, removed: true}.
function watchFiles(FS, folder, tell) {
    const isKept = path => path.startsWith(folder) && !path.includes("/.partial-");
    const absolute = path => {
        const slash = path.lastIndexOf("/");
        const parent = FS.lookupPath(path.slice(0, slash + 1) || ".", {follow: true}).node;
        return FS.getPath(parent).replace(/\/?$/, "/") + path.slice(slash + 1);
    };

    function describe(path) {
        const {mode, mtime} = FS.stat(path);
        return {path, bytes: FS.isDir(mode) ? undefined : FS.readFile(path), modified: +mtime};
    }

    function listTree(path) {
        const names = FS.isDir(FS.stat(path).mode) ? FS.readdir(path) : [];
        const inside = names.filter(name => name !== "." && name !== "..");
        return [path, ...inside.flatMap(name => listTree(`${path}/${name}`))];
    }

    function report(present, gone = []) {
        const changes = [
            ...gone.filter(isKept).map(path => ({path, removed: true})),
            ...present.filter(isKept).map(describe),
        ];
        if (changes.length) tell(changes);
    }

    function after(name, notice) {
        const original = FS[name];
        FS[name] = (...values) => {
            const result = original(...values);
            notice(...values);
            return result;
        };
    }

    after("close", stream => {
        const path = FS.getPath(stream.node);
        if (stream.flags & WRITING_FLAGS && isKept(path) && FS.analyzePath(path).exists)
            report([path]);
    });
    for (const name of ["mkdir", "utime"]) after(name, path => report([absolute(path)]));
    for (const name of ["unlink", "rmdir"]) after(name, path => report([], [absolute(path)]));
    after("rename", (from, to) => {
        [from, to] = [absolute(from), absolute(to)];
        const moved = listTree(to);
        report(moved, moved.map(path => from + path.slice(to.length)));
    });
}
