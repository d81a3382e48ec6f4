#include "formats/text/tokenizer.h"

#include "base/bytes.h"
#include "base/numbers.h"
#include "formats/text/decimal.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

// A BYTE_MAYBE_GAP can start a comment or a wide space; what follows it decides.
enum { BYTE_WORD, BYTE_SPACE, BYTE_LINE_END, BYTE_PUNCTUATION, BYTE_MAYBE_GAP };

static const char byte_order_mark[] = "\xEF\xBB\xBF", no_break_space[] = "\xC2\xA0";

static int kind_at(const Tokenizer *tokenizer, const char *at) {
    return at < tokenizer->end ? tokenizer->kinds[(uint8_t)*at] : BYTE_LINE_END;
}

static bool has_at(const Tokenizer *tokenizer, const char *at, const char *text) {
    return (size_t)(tokenizer->end - at) >= strlen(text) && memcmp(at, text, strlen(text)) == 0;
}

static void set_kinds(Tokenizer *tokenizer, const char *bytes, uint8_t kind) {
    for (; bytes && *bytes; bytes++)
        tokenizer->kinds[(uint8_t)*bytes] = kind;
}

bool tokenizer_open(Tokenizer *tokenizer, const char *name, const void *bytes, size_t size,
                    Syntax syntax, Error *error) {
    const char *text = bytes;
    *tokenizer = (Tokenizer){text, text, text + size, name, error, syntax.comments, {0}};
    set_kinds(tokenizer, " \t\v\f\x1A", BYTE_SPACE); // DOS ends a file with 0x1A
    set_kinds(tokenizer, "\r\n", BYTE_LINE_END);
    set_kinds(tokenizer, "\xEF\xC2", BYTE_MAYBE_GAP);
    if (syntax.comments & COMMENTS_HASH) set_kinds(tokenizer, "#", BYTE_MAYBE_GAP);
    if (syntax.comments & ~COMMENTS_HASH) set_kinds(tokenizer, "/", BYTE_MAYBE_GAP);
    set_kinds(tokenizer, syntax.punctuation, BYTE_PUNCTUATION);
    if (has_at(tokenizer, text, "\xFF\xFE") || has_at(tokenizer, text, "\xFE\xFF"))
        return fail(error, "%s:1: the text is UTF-16: save it as UTF-8", name);
    if (has_at(tokenizer, text, byte_order_mark)) tokenizer->at += strlen(byte_order_mark);
    return true;
}

static const char *line_end(const Tokenizer *tokenizer, const char *at) {
    while (kind_at(tokenizer, at) != BYTE_LINE_END)
        at++;
    return at;
}

// CR CR LF, which converting a file twice gives, is one line end too.
static size_t line_end_length(const Tokenizer *tokenizer, const char *at) {
    if (has_at(tokenizer, at, "\r\r\n")) return 3;
    return has_at(tokenizer, at, "\r\n") ? 2 : at < tokenizer->end;
}

static bool opens_block_comment(const Tokenizer *tokenizer, const char *at) {
    return tokenizer->comments & COMMENTS_BLOCK && has_at(tokenizer, at, "/*");
}

static bool opens_line_comment(const Tokenizer *tokenizer, const char *at) {
    return (tokenizer->comments & COMMENTS_HASH && *at == '#') ||
           (tokenizer->comments & COMMENTS_SLASHES && has_at(tokenizer, at, "//"));
}

static size_t wide_space_length(const Tokenizer *tokenizer, const char *at) {
    if (has_at(tokenizer, at, no_break_space)) return strlen(no_break_space);
    return has_at(tokenizer, at, byte_order_mark) ? strlen(byte_order_mark) : 0;
}

// A comment that is never closed is not skipped, so that the reader reports it.
static const char *after_gap(const Tokenizer *tokenizer, const char *at) {
    if (opens_line_comment(tokenizer, at)) return line_end(tokenizer, at);
    if (!opens_block_comment(tokenizer, at)) return at + wide_space_length(tokenizer, at);
    const char *close = bytes_find(at + 2, (size_t)(tokenizer->end - at - 2), "*/", 2);
    return close ? close + 2 : at;
}

static bool ends_word(const Tokenizer *tokenizer, const char *at) {
    int kind = kind_at(tokenizer, at);
    if (kind != BYTE_MAYBE_GAP) return kind != BYTE_WORD;
    return opens_line_comment(tokenizer, at) || opens_block_comment(tokenizer, at) ||
           wide_space_length(tokenizer, at);
}

bool tokenizer_more_on_line(Tokenizer *tokenizer) {
    for (const char *at = tokenizer->at;;) {
        int kind = kind_at(tokenizer, at);
        const char *next =
            kind == BYTE_MAYBE_GAP ? after_gap(tokenizer, at) : at + (kind == BYTE_SPACE);
        if (next == at) {
            tokenizer->at = at;
            return kind != BYTE_LINE_END;
        }
        at = next;
    }
}

bool tokenizer_more(Tokenizer *tokenizer) {
    while (!tokenizer_more_on_line(tokenizer)) {
        if (tokenizer->at == tokenizer->end) return false;
        tokenizer->at++;
    }
    return true;
}

void tokenizer_skip_line(Tokenizer *tokenizer) {
    const char *at = line_end(tokenizer, tokenizer->at);
    tokenizer->at = at + line_end_length(tokenizer, at);
}

bool tokenizer_try_line_end(Tokenizer *tokenizer) {
    const char *at = tokenizer->at, *end = line_end(tokenizer, at);
    if (memchr(at, '*', (size_t)(end - at))) return false;
    tokenizer->at = end;
    return true;
}

Token tokenizer_rest_of_line(Tokenizer *tokenizer) {
    const char *first = tokenizer->at, *last = tokenizer->at = line_end(tokenizer, first);
    while (first < last && kind_at(tokenizer, first) == BYTE_SPACE)
        first++;
    while (first < last && kind_at(tokenizer, last - 1) == BYTE_SPACE)
        last--;
    return (Token){first, (size_t)(last - first)};
}

static Token word_at(const Tokenizer *tokenizer, const char *first) {
    if (kind_at(tokenizer, first) == BYTE_LINE_END) return (Token){first, 0};
    const char *at = first + 1;
    if (kind_at(tokenizer, first) != BYTE_PUNCTUATION)
        while (!ends_word(tokenizer, at))
            at++;
    return (Token){first, (size_t)(at - first)};
}

Token tokenizer_word(Tokenizer *tokenizer) {
    tokenizer_more(tokenizer);
    Token word = word_at(tokenizer, tokenizer->at);
    // A reader that steps over words would search for this comment's end again and again.
    if (opens_block_comment(tokenizer, word.text))
        word.length = (size_t)(tokenizer->end - word.text);
    tokenizer->at += word.length;
    return word;
}

bool token_is(Token token, const char *word) {
    return token.length == strlen(word) && strncasecmp(token.text, word, token.length) == 0;
}

bool token_is_undefined(Token token) {
    static const char *const spellings[] = {"nan", "inf", "1.#"};
    size_t sign = token.length && (*token.text == '-' || *token.text == '+');
    for (size_t i = 0; token.length >= sign + 3 && i < COUNT_OF(spellings); i++)
        if (strncasecmp(token.text + sign, spellings[i], 3) == 0) return true;
    return false;
}

bool tokenizer_accept(Tokenizer *tokenizer, const char *word) {
    if (!tokenizer_more(tokenizer) || !token_is(word_at(tokenizer, tokenizer->at), word))
        return false;
    tokenizer->at += strlen(word);
    return true;
}

bool tokenizer_expect(Tokenizer *tokenizer, const char *word) {
    if (tokenizer_accept(tokenizer, word)) return true;
    char what[64];
    snprintf(what, sizeof what, "'%s'", word);
    return tokenizer_fail_expected(tokenizer, what);
}

bool tokenizer_string(Tokenizer *tokenizer, const char *what, Token *string) {
    if (!tokenizer_more(tokenizer) || *tokenizer->at != '"')
        return tokenizer_fail_expected(tokenizer, what);
    const char *first = tokenizer->at + 1, *at = first;
    while (at < tokenizer->end && *at != '"')
        at += *at == '\\' && at + 1 < tokenizer->end ? 2 : 1;
    if (at == tokenizer->end) return tokenizer_fail(tokenizer, "a quotation mark is never closed");
    *string = (Token){first, (size_t)(at - first)};
    tokenizer->at = at + 1;
    return true;
}

bool tokenizer_try_number(Tokenizer *tokenizer, double *number) {
    const char *at = tokenizer->at, *end = tokenizer->end;
    double value;
    at = end - at >= DECIMAL_QUICK_REACH ? decimal_quick_number(at, end, &value)
                                         : decimal_read(at, end, &value);
    if (!at || !ends_word(tokenizer, at)) return false;
    tokenizer->at = at;
    *number = value;
    return true;
}

// Where the quick readers must stop.
static const char *quick_end(const Tokenizer *tokenizer) {
    return tokenizer->end - MIN(tokenizer->end - tokenizer->start, DECIMAL_QUICK_REACH);
}

static inline bool is_line_end(char byte) {
    return byte == '\n' || byte == '\r';
}

static inline const char *skip_blanks(const char *at, const char *limit) {
    while (at < limit && (*at == ' ' || *at == '\t'))
        at++;
    return at;
}

size_t tokenizer_try_numbers(Tokenizer *tokenizer, double *numbers, size_t most) {
    const char *limit = quick_end(tokenizer), *at = skip_blanks(tokenizer->at, limit);
    size_t count = 0;
    while (count < most && at < limit) {
        const char *after = decimal_quick_number(at, tokenizer->end, &numbers[count]);
        if (!after || after >= limit) break;
        if (*after != ' ' && *after != '\t') {
            if (!is_line_end(*after)) break;
            tokenizer->at = after;
            return count + 1;
        }
        count++;
        at = after + 1;
        if (*at > ' ') continue;
        at = skip_blanks(at, limit);
        if (is_line_end(*at)) break;
    }
    tokenizer->at = at;
    while (tokenizer_more_on_line(tokenizer) && count < most &&
           tokenizer_try_number(tokenizer, &numbers[count]))
        count++;
    return count;
}

size_t tokenizer_try_indices(Tokenizer *tokenizer, uint32_t *indices, size_t most, uint32_t limit) {
    const char *at = tokenizer->at, *last = quick_end(tokenizer);
    size_t count = 0;
    while (count < most && at < last) {
        uint32_t index;
        const char *after = decimal_quick_integer(at, &index);
        if (!after) {
            after = skip_blanks(at, last);
            if (after == at) break;
            at = after;
            continue;
        }
        if (index >= limit) break;
        if (*after == ' ')
            at = after + 1;
        else if (is_line_end(*after) || *after == '\t')
            at = after;
        else
            break;
        indices[count++] = index;
    }
    tokenizer->at = at;
    return count;
}

bool tokenizer_number(Tokenizer *tokenizer, const char *what, double *number) {
    tokenizer_more(tokenizer);
    return tokenizer_try_number(tokenizer, number) || tokenizer_fail_expected(tokenizer, what);
}

bool tokenizer_integer(Tokenizer *tokenizer, const char *what, int64_t low, int64_t high,
                       int64_t *integer) {
    tokenizer_more(tokenizer);
    const char *place = tokenizer->at;
    double number;
    if (!tokenizer_number(tokenizer, what, &number)) return false;
    if (number == floor(number) && fabs(number) <= 0x1p53) {
        *integer = (int64_t)number;
        if (*integer >= low && *integer <= high) return true;
    }
    return tokenizer_fail_at(
        tokenizer, place, "%s must be a whole number from %lld to %lld, not %.*s", what,
        (long long)low, (long long)high, TOKEN_PRINT(word_at(tokenizer, place)));
}

size_t tokenizer_line(const Tokenizer *tokenizer, const char *place) {
    size_t line = 1;
    for (const char *at = tokenizer->start; at < place; at++)
        line += *at == '\n' || (*at == '\r' && line_end_length(tokenizer, at) == 1);
    return line;
}

void tokenizer_report(const Tokenizer *tokenizer, const char *place, const char *format, ...) {
    if (!tokenizer->error) return;
    Error cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    if (place == tokenizer->end)
        while (place > tokenizer->start && (uint8_t)place[-1] <= ' ')
            place--;
    error_set(tokenizer->error, "%s:%zu: %s", tokenizer->name, tokenizer_line(tokenizer, place),
              cause.message);
}

static const char *hint_for(Token word) {
    const char *end = word.text + word.length;
    double number;
    const char *after = decimal_read(word.text, end, &number);
    if (word.length > 3 && memcmp(word.text, "\xE2\x88\x92", 3) == 0)
        return " (write a minus sign as '-')";
    if (!after || after == end || (*after != ',' && *after != ';')) return "";
    return " (write decimals with a point, and put only spaces between numbers)";
}

static bool is_printable(Token word) {
    for (size_t i = 0; i < word.length; i++)
        if ((uint8_t)word.text[i] < ' ' || word.text[i] == 0x7F) return false;
    return true;
}

void tokenizer_report_expected(const Tokenizer *tokenizer, const char *what) {
    const char *at = tokenizer->at;
    Token word = word_at(tokenizer, at);
    if (word.length == 0)
        tokenizer_report(tokenizer, at, "expected %s, but the %s ends", what,
                         at == tokenizer->end ? "file" : "line");
    else if (opens_block_comment(tokenizer, at))
        tokenizer_report(tokenizer, at, "a comment is never closed");
    else if (!is_printable(word))
        tokenizer_report(tokenizer, at, "expected %s, found bytes that are not UTF-8 text", what);
    else
        tokenizer_report(tokenizer, at, "expected %s, found '%.*s'%s", what, TOKEN_PRINT(word),
                         hint_for(word));
}
