#include "formats/quake/entities.h"

#include <math.h>

// Braces are no punctuation, since a texture's name may start with one.
bool entities_open(Tokenizer *text, const char *name, const char *bytes, size_t size,
                   Error *error) {
    return tokenizer_open(text, name, bytes, size, (Syntax){COMMENTS_SLASHES, "()[]"}, error);
}

bool entities_accept(Tokenizer *text, char mark) {
    if (!tokenizer_more(text) || *text->at != mark) return false;
    text->at++;
    return true;
}

// A backslash hides a quote, but not the line's last: a Windows folder's name may end with one.
bool entities_read_string(Tokenizer *text, const char *what, Token *string) {
    if (!entities_accept(text, '"')) return tokenizer_fail_expected(text, what);
    const char *start = text->at, *end = NULL;
    for (; !tokenizer_at_line_end(text); text->at++) {
        if (*text->at != '"') continue;
        end = text->at;
        if (end[-1] != '\\') break;
    }
    if (!end) return tokenizer_fail_at(text, start, "%s has no closing quote", what);
    *string = (Token){start, (size_t)(end - start)};
    text->at = end + 1;
    return true;
}

bool entities_read_keys(Tokenizer *text, Level *level) {
    while (tokenizer_more(text) && *text->at == '"') {
        Token name, value;
        if (!entities_read_string(text, "a key", &name) ||
            !entities_read_string(text, "a value in quotes", &value))
            return false;
        if (!level_add_key(level, name.text, name.length, value.text, value.length))
            return fail_memory(text->error);
    }
    return true;
}

void entities_end_part(Level *level) {
    level_end_part(level);
    if (level->parts.count == 1) return;
    LevelPart *part = &level->parts.items[level->parts.count - 1];
    const char *class = level_classname(level, (size_t)part->entity);
    part->hidden = starts_with(class, "trigger");
    part->passable = part->hidden || strcasecmp(class, "func_illusionary") == 0;
}

void entities_find_start(World *world) {
    static const char *const classes[] = {"info_player_start", "info_player_deathmatch",
                                          "info_player_coop"};
    const Level *level = world->level;
    for (size_t class = 0; class < COUNT_OF(classes); class ++)
        for (size_t i = 0; i < level->entities.count; i++) {
            double origin[3], angles[3] = {0};
            if (strcasecmp(level_classname(level, i), classes[class]) != 0 ||
                level_numbers(level, i, "origin", 3, origin) < 3)
                continue;
            level_numbers(level, i, "angles", 3, angles);
            level_numbers(level, i, "angle", 1, &angles[1]);
            world->start = (__typeof__(world->start)){origin[0], origin[1], angles[1] / 180 * M_PI,
                                                      true, origin[2] - FEET_BELOW_ORIGIN};
            return;
        }
    const LevelPart *part = &level->parts.items[0];
    world->start.x = (part->bounds[0][0] + part->bounds[1][0]) / 2;
    world->start.y = (part->bounds[0][1] + part->bounds[1][1]) / 2;
    world->start.z = part->bounds[1][2];
}
