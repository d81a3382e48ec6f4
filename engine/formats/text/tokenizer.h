// The one reader of text formats. It is a cursor over bytes, which need no terminator. Lines are
// counted only when a message needs one, so a copy may start anywhere, on any thread.
//
// Functions that take `what` (such as "a wall's colour") first skip to the next token, over line
// ends too, and on failure set the error to `file:line: expected <what>, found ...`.
// Those named `try` read at the cursor, and on failure change nothing.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

typedef enum {
    COMMENTS_HASH = 1,    // # to the line's end
    COMMENTS_SLASHES = 2, // two slashes to the line's end
    COMMENTS_BLOCK = 4    // as in C; one counts as a space, even if it spans lines
} CommentStyle;

typedef struct {
    unsigned comments;       // CommentStyle bits
    const char *punctuation; // characters that end a word and are tokens themselves, or NULL
} Syntax;

// A piece of the text. It is not NUL-terminated: print it with "%.*s" and TOKEN_PRINT.
typedef struct {
    const char *text;
    size_t length;
} Token;

#define TOKEN_PRINT(token) (int)((token).length < 60 ? (token).length : 60), (token).text

typedef struct {
    const char *at;          // the cursor; save and restore it to look ahead
    const char *start, *end; // the whole text
    const char *name;
    Error *error; // a copy may set NULL, and then fails in silence
    unsigned comments;
    uint8_t kinds[256]; // of each byte
} Tokenizer;

// Steps over a UTF-8 byte order mark. Fails for UTF-16. The bytes and the name are not copied.
bool tokenizer_open(Tokenizer *tokenizer, const char *name, const void *bytes, size_t size,
                    Syntax syntax, Error *error);

// Skips spaces, comments and line ends (LF, CRLF or CR). False at the end of the text.
bool tokenizer_more(Tokenizer *tokenizer);
// The same, but it stops before a line's end, and is false there.
bool tokenizer_more_on_line(Tokenizer *tokenizer);
// Moves to the start of the next line, whatever is in the way.
void tokenizer_skip_line(Tokenizer *tokenizer);
// A quick way to the line's end. False if a block comment may be in the way.
bool tokenizer_try_line_end(Tokenizer *tokenizer);
// Takes what is left of the line, without the spaces around it. Comments are not looked for.
Token tokenizer_rest_of_line(Tokenizer *tokenizer);

// The next word or punctuation mark; its length is 0 at the end of the text.
Token tokenizer_word(Tokenizer *tokenizer);
// Takes the next token if it is `word`, in any letter case.
bool tokenizer_accept(Tokenizer *tokenizer, const char *word);
// The same, but anything else is an error.
bool tokenizer_expect(Tokenizer *tokenizer, const char *word);
// What is between double quotes. A backslash hides the character after it; both stay in the token.
bool tokenizer_string(Tokenizer *tokenizer, const char *what, Token *string);
// A finite decimal number, with an optional sign, point and exponent, to within one last bit.
bool tokenizer_number(Tokenizer *tokenizer, const char *what, double *number);
// A whole number from `low` to `high`. "3.0" and "3e0" are whole numbers too.
bool tokenizer_integer(Tokenizer *tokenizer, const char *what, int64_t low, int64_t high,
                       int64_t *integer);
bool tokenizer_try_number(Tokenizer *tokenizer, double *number);
// These two read up to `most` in a row from this line, and return how many. Numbers leave the
// cursor on what is next. Indices are plain digits below `limit`, and may stop early for any
// reason.
size_t tokenizer_try_numbers(Tokenizer *tokenizer, double *numbers, size_t most);
size_t tokenizer_try_indices(Tokenizer *tokenizer, uint32_t *indices, size_t most, uint32_t limit);

// Skips nothing.
static inline bool tokenizer_at_line_end(const Tokenizer *tokenizer) {
    return tokenizer->at == tokenizer->end || *tokenizer->at == '\n' || *tokenizer->at == '\r';
}

// Whether it is how some C library prints what is not a number, or is infinite.
bool token_is_undefined(Token token);
// Ignores letter case.
bool token_is(Token token, const char *word);

// The line, from 1, of a place in the text. It counts from the start: keep places, not lines.
size_t tokenizer_line(const Tokenizer *tokenizer, const char *place);
// Sets the error to `file:line: cause`, for the line of `place`. At the end of the text that is
// the last line with something on it.
void tokenizer_report(const Tokenizer *tokenizer, const char *place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// Sets the error to `file:line: expected <what>, found <what is at the cursor>`.
void tokenizer_report_expected(const Tokenizer *tokenizer, const char *what);

// All are false, like `fail`.
#define tokenizer_fail(tokenizer, ...)                                                             \
    (tokenizer_report(tokenizer, (tokenizer)->at, __VA_ARGS__), false)
#define tokenizer_fail_at(...) (tokenizer_report(__VA_ARGS__), false)
#define tokenizer_fail_expected(...) (tokenizer_report_expected(__VA_ARGS__), false)

// In any letter case.
static inline bool starts_with(const char *text, const char *start) {
    return strncasecmp(text, start, strlen(start)) == 0;
}
