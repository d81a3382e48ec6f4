// Keeps a game's files in the browser, in a database of that game's own.

const FILES = "files";

const finished = request => new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
});

export class Store {
    #name;
    #onFault;
    #database;
    #unreadable;           // the error that kept the stored files from the game
    #unstored = new Map(); // changes by their paths; one that fails is tried again with the next
    #writing = false;
    #handedOver = false;

    // `onFault` takes the error when storing fails, and nothing when it works.
    constructor(identity, onFault) {
        this.#name = `engine/${identity}`;
        this.#onFault = onFault;
    }

    async connect() {
        const request = indexedDB.open(this.#name, 1);
        request.onupgradeneeded = () => request.result.createObjectStore(FILES, {keyPath: "path"});
        this.#database = await finished(request);
        this.#database.onclose = () => this.#database = undefined;
    }

    // Gives the files, with each folder before what it holds.
    async load() {
        try {
            await this.connect();
            return await finished(this.#database.transaction(FILES).objectStore(FILES).getAll());
        } catch (error) {
            this.#unreadable = error;
            this.#onFault(error);
            return [];
        }
    }

    async save(changes) {
        if (this.#handedOver) return;
        // A game that could not read its saves must not write over them.
        if (this.#unreadable) return this.#onFault(this.#unreadable);
        for (const change of changes) this.#unstored.set(change.path, change);
        if (this.#writing) return;
        this.#writing = true;
        try {
            while (this.#unstored.size) await this.#write([...this.#unstored.values()]);
            this.#onFault();
        } catch (error) {
            this.#onFault(error);
        }
        this.#writing = false;
    }

    get isBehind() { return this.#unstored.size > 0; }

    get isReadable() { return !this.#unreadable; }

    // Gives the changes that may not be stored yet, for another to store, and takes no more.
    handOver() {
        const changes = [...this.#unstored.values()];
        this.#handedOver = true;
        this.#unstored.clear();
        return changes;
    }

    async #write(changes) {
        if (!this.#database) await this.connect();
        const transaction = this.#database.transaction(FILES, "readwrite", {durability: "strict"});
        const files = transaction.objectStore(FILES);
        for (const change of changes)
            change.removed ? files.delete(change.path) : files.put(change);
        transaction.commit();
        await new Promise((resolve, reject) => {
            transaction.oncomplete = resolve;
            transaction.onabort = () => reject(transaction.error);
        });
        for (const change of changes)
            if (this.#unstored.get(change.path) === change) this.#unstored.delete(change.path);
    }
}
