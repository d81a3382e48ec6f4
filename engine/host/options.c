// One table drives both the parser and the help.
#include "host/options.h"

#include "api/core/names.h"
#include "base/numbers.h"
#include "base/pool.h"
#include "platform/files/bundle.h"
#include "platform/files/file_format.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_MEMORY_MIB = 2048, DEFAULT_SAVE_MIB = 256, DEFAULT_SECONDS = 5, MOST_MIB = 1 << 24 };

typedef enum { FLAG, TEXT, COUNT, SECONDS, SIZE, MOD } ValueKind;

typedef struct {
    const char *name, *value;
    ValueKind kind;
    size_t offset;
    long most;
    const char *help;
} Option;

#define AT(field) offsetof(Options, field)

static const Option OPTIONS[] = {
    {"--headless", "", FLAG, AT(headless), 0, "no window or sound; a fixed time step and seed"},
    {"--frames", "N", COUNT, AT(frames), INT_MAX, "stop after N frames (headless default: 1)"},
    {"--size", "WxH", SIZE, AT(size), 0, "the size of the window (default: 800x600)"},
    {"--resolution", "WxH", SIZE, AT(resolution), 0, "draw at this size, and scale up sharply"},
    {"--threads", "N", COUNT, AT(threads), POOL_MAX_WORKERS, "threads that draw (default: all)"},
    {"--isa", "NAME", TEXT, AT(isa), 0, "sse2, avx2, avx512 or neon (default: the best)"},
    {"--screenshot", "FILE", TEXT, AT(screenshot), 0, "write the last frame as a PNG"},
    {"--gif", "FILE", TEXT, AT(gif), 0, "write the run as an animated GIF"},
    {"--record", "FILE", TEXT, AT(record), 0, "write the input, time steps and seed"},
    {"--replay", "FILE", TEXT, AT(replay), 0, "play a recording, and check its frames"},
    {"--mod", "FOLDER|ZIP", MOD, AT(mods), 0,
     "lay a mod over the game (repeatable; the last wins)"},
    {"--out", "FILE|FOLDER", TEXT, AT(out), 0, "where the script may write what it makes"},
    {"--no-reload", "", FLAG, AT(no_reload), 0, "do not reload when a file changes"},
    {"--memory-limit", "MIB", COUNT, AT(memory_mib), MOST_MIB, "for everything (default: 2048)"},
    {"--time-limit", "SECONDS", SECONDS, AT(time_limit), 86400, "for one callback (default: 5)"},
    {"--save-limit", "MIB", COUNT, AT(save_mib), MOST_MIB, "for the save folder (default: 256)"},
    {"--trusted", "", FLAG, AT(trusted), 0, "the whole Lua standard library, and no limits"},
    {"--new", "FOLDER", TEXT, AT(new_game), 0, "write a small game to start from"},
    {"--pack", "FOLDER", TEXT, AT(pack), 0, "zip a game as FOLDER.zip, or as --out"},
    {"--export", "SYSTEM", TEXT, AT(export), 0, "ship a game for linux, windows or web, in --out"},
    {"--notices", "", FLAG, AT(notices), 0, "print an exported game's licence notices"},
    {"--help", "", FLAG, AT(help), 0, "print this"},
    {"--version", "", FLAG, AT(version), 0, "print the version"},
};

static bool is_for_makers(const Option *option) {
    return option->offset == AT(new_game) || option->offset == AT(pack) ||
           option->offset == AT(export);
}

void options_print_help(FILE *stream) {
    Path program;
    bool is_exported = bundle_is_present() && system_program_file(&program);
    if (is_exported)
        fprintf(stream,
                "Usage: %s [options] [arguments]\n\n"
                "Runs the game, which gets the arguments; -- ends the options.\n",
                path_name(program.text));
    else
        fputs(
            "Usage: engine [options] [script.lua | folder | game.zip | model | map] [arguments]\n\n"
            "Runs a Lua game on a retro 3D renderer. With nothing to run, it opens the launcher.\n"
            "Options may also follow the script; -- ends them.\n",
            stream);
    fputs("\nOptions:\n", stream);
    for (const Option *option = OPTIONS; option < OPTIONS + COUNT_OF(OPTIONS); option++)
        if (!is_exported || !is_for_makers(option))
            fprintf(stream, "  %s %-*s  %s\n", option->name, 21 - (int)strlen(option->name),
                    option->value, option->help);
    fputs("\nThe exit status is 0 when done, 1 for an error in a script or an asset or an output\n"
          "that could not be written, and 2 for wrong usage.\n",
          stream);
}

// Reads a number from 1 to `most`, and returns what follows it or NULL.
static const char *read_count(const char *text, long most, long *count) {
    char *end;
    *count = strtol(text, &end, 10);
    return *text >= '0' && *text <= '9' && *count >= 1 && *count <= most ? end : NULL;
}

static bool read_size(const char *text, Size *size) {
    long width, height;
    text = read_count(text, IMAGE_MAX_SIDE, &width);
    if (!text || (*text != 'x' && *text != 'X')) return false;
    text = read_count(text + 1, IMAGE_MAX_SIDE, &height);
    *size = (Size){(int)width, (int)height};
    return text && !*text;
}

static bool add_mod(const char **mods, const char *mod, Error *error) {
    for (int i = 0; i < MOST_MODS; i++) {
        if (mods[i]) continue;
        mods[i] = mod;
        return true;
    }
    return fail(error, "at most %d mods can be given", MOST_MODS);
}

static bool store(const Option *option, const char *value, void *field, Error *error) {
    switch (option->kind) {
    case FLAG: *(bool *)field = true; return true;
    case TEXT: *(const char **)field = value; return true;
    case MOD: return add_mod(field, value, error);
    case SIZE:
        return read_size(value, field) ||
               fail(error, "%s takes a size such as 640x480, from 1 to %d each way, not '%s'",
                    option->name, IMAGE_MAX_SIDE, value);
    case COUNT: {
        const char *rest = read_count(value, option->most, field);
        return (rest && !*rest) || fail(error, "%s takes a whole number from 1 to %ld, not '%s'",
                                        option->name, option->most, value);
    }
    case SECONDS: {
        char *rest;
        double seconds = *(double *)field = strtod(value, &rest);
        return (!*rest && seconds > 0 && seconds <= (double)option->most) ||
               fail(error, "%s takes seconds, above 0 and up to %ld, not '%s'", option->name,
                    option->most, value);
    }
    }
    return false;
}

// With no such option, `near` is one that may have been meant, or NULL.
static const Option *find_option(const char *argument, const char **near) {
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(argument, "="), argument);
    Suggestion suggestion = {.typed = strcmp(name, "-h") == 0 ? "--help" : name};
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++) {
        if (strcmp(suggestion.typed, OPTIONS[i].name) == 0) return &OPTIONS[i];
        suggestion_consider(&suggestion, OPTIONS[i].name);
    }
    *near = suggestion.best;
    return NULL;
}

// An exported game has options of its own, so there only a likely slip is refused.
static bool take_unknown(char *argument, const char *near, Options *options, Error *error) {
    int length = (int)MIN(strcspn(argument, "="), 63);
    if (near)
        return fail(error, "unknown option '%.*s' (did you mean '%s'?)", length, argument, near);
    if (!options->is_exported)
        return fail(error, "unknown option '%.*s' (a script's own options go after --)", length,
                    argument);
    options->operands[options->operand_count++] = argument;
    return true;
}

// Takes the option at `*next`, and its value.
static bool take_option(char ***next, Options *options, Error *error) {
    char *argument = *(*next)++;
    const char *equals = strchr(argument, '='), *near;
    const Option *option = find_option(argument, &near);
    if (!option) return take_unknown(argument, near, options, error);
    if (options->is_exported && is_for_makers(option))
        return fail(error, "%s needs the engine itself, and this is an exported game",
                    option->name);
    const char *value = equals ? equals + 1 : NULL;
    if (option->kind == FLAG) {
        if (value) return fail(error, "%s takes no value", option->name);
    } else {
        if (!value && **next && strncmp(**next, "--", 2) != 0) value = *(*next)++;
        if (!value || !*value) return fail(error, "%s needs %s", option->name, option->value);
    }
    return store(option, value, (char *)options + option->offset, error);
}

static bool looks_like_option(const char *argument) {
    return argument[0] == '-' && argument[1] && !strchr("0123456789.", argument[1]);
}

static bool check_output_names(const Options *options, Error *error) {
    const struct {
        const char *option, *path;
        FileFormat format;
    } outputs[] = {{"--screenshot", options->screenshot, FORMAT_PNG},
                   {"--gif", options->gif, FORMAT_GIF},
                   {"--record", options->record, FORMAT_RECORDING}};
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        if (outputs[i].path && !file_format_check_name(outputs[i].path, outputs[i].format, error))
            return fail(error, "%s: %s", outputs[i].option, error->message);
    return true;
}

static bool check_export(const Options *options, Error *error) {
    static const char *const systems[] = {"linux", "windows", "web"};
    bool is_known = false;
    for (size_t i = 0; i < COUNT_OF(systems); i++)
        is_known = is_known || strcmp(options->export, systems[i]) == 0;
    if (!is_known)
        return fail(error, "--export takes linux, windows or web, not '%s'", options->export);
    return (options->operand_count == 1 && options->out) ||
           fail(error, "--export takes one game and a folder: --export %s GAME --out FOLDER",
                options->export);
}

// These options do one job, in place of running a game.
static bool check_job(const Options *options, int jobs, Error *error) {
    bool runs = jobs > 1 || options->mods[0] || options->screenshot || options->gif ||
                options->record || options->replay || (options->operand_count && !options->export);
    if (runs && (options->new_game || options->pack))
        return fail(error, "--new and --pack each take one folder, and run nothing else");
    if (runs)
        return fail(error, "%s runs nothing, so it takes no mod, capture or other job",
                    options->export ? "--export" : "--notices");
    if (options->notices && !options->is_exported)
        return fail(error, "--notices is for an exported game, which holds its libraries");
    return !options->export || check_export(options, error);
}

static bool apply_defaults(Options *options, Error *error) {
    int jobs = !!options->new_game + !!options->pack + !!options->export + options->notices;
    if (jobs && !check_job(options, jobs, error)) return false;
    if (jobs) options->headless = options->trusted = true;
    if (options->trusted) return true;
    if (!options->memory_mib) options->memory_mib = DEFAULT_MEMORY_MIB;
    if (!options->save_mib) options->save_mib = DEFAULT_SAVE_MIB;
    if (options->time_limit == 0) options->time_limit = DEFAULT_SECONDS;
    return true;
}

bool options_parse(int count, char **arguments, Options *options, Error *error) {
    *options = (Options){.operands = arguments, .is_exported = bundle_is_present()};
    bool ended = false;
    for (char **next = arguments + 1; next < arguments + count;) {
        if (!ended && strcmp(*next, "--") == 0) {
            ended = true;
            next++;
        } else if (ended || !looks_like_option(*next)) {
            arguments[options->operand_count++] = *next++;
        } else if (!take_option(&next, options, error)) {
            return false;
        }
    }
    return check_output_names(options, error) && apply_defaults(options, error);
}
