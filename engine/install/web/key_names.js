// From a browser's key events to the names that the desktop gives.

export const PLACES = {
    Enter: "return",
    Minus: "-",
    Equal: "=",
    BracketLeft: "[",
    BracketRight: "]",
    Backslash: "\\",
    Semicolon: ";",
    Quote: "'",
    Backquote: "`",
    Comma: ",",
    Period: ".",
    Slash: "/",
    IntlBackslash: "nonusbackslash",
    ContextMenu: "application",
    NumpadAdd: "kp+",
    NumpadSubtract: "kp-",
    NumpadMultiply: "kp*",
    NumpadDivide: "kp/",
    NumpadDecimal: "kp.",
    NumpadComma: "kp,",
    NumpadEqual: "kp=",
    NumpadEnter: "kpenter",
    ControlLeft: "lctrl",
    ControlRight: "rctrl",
    ShiftLeft: "lshift",
    ShiftRight: "rshift",
    AltLeft: "lalt",
    AltRight: "ralt",
    MetaLeft: "lgui",
    MetaRight: "rgui",
};
export const SAME_NAMES = [
    "Escape", "Backspace", "Tab", "Space", "CapsLock", "ScrollLock", "NumLock", "PrintScreen",
    "Pause", "Insert", "Delete", "Home", "End", "PageUp", "PageDown"
];
const GREEK = 0x370; // the first alphabet of Unicode after the Latin letters and their accents

const plainCharacters = new Map(); // what each place has typed with no modifier held
let hasLatinLetters = true;

export const isCharacter = key => [...key].length === 1;

export function scancodeName(code) {
    if (SAME_NAMES.includes(code) || /^F\d+$/.test(code)) return code.toLowerCase();
    const plain = code.match(/^(?:Key|Digit|Arrow)(.+)/)?.[1] ?? code.match(/^Numpad(\d)$/)?.[1];
    if (!plain) return PLACES[code] ?? "unknown";
    return (code.startsWith("Numpad") ? "kp" : "") + plain.toLowerCase();
}

// A key is named by what it types alone, but a browser tells only what it typed now. Digits, and
// the keys of other alphabets, are named by the US characters that are printed on them too.
export function keyName({code, key, shiftKey, altKey, ctrlKey}, isAltGraph) {
    const place = scancodeName(code);
    if (!isCharacter(key) || /^(Digit|Numpad|Space)/.test(code))
        return key === "Escape" ? "escape" : plainCharacters.get(code) ?? place;
    const character = key.toLowerCase(), isLetter = /\p{L}/u.test(key);
    const isPlain = !(altKey || isAltGraph || (shiftKey && !isLetter));
    if (isPlain && isLetter && !ctrlKey) hasLatinLetters = key.codePointAt(0) < GREEK;
    if (isPlain) plainCharacters.set(code, hasLatinLetters ? character : place);
    return plainCharacters.get(code) ?? place;
}
