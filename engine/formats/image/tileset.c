// The control-pixel format, which docs/sprites.md describes. Rows and columns are read by the same
// code, as strips of pixels with different strides.
#include "formats/image/tileset.h"

typedef enum { KEY, EMPTY, OUTSIDE_ANCHOR, USED, INSIDE_ANCHOR, CONTROL_COUNT } Control;

enum { RGB = 0xFFFFFF };

typedef struct {
    const Image *sheet;
    const char *name;
    Color controls[CONTROL_COUNT];
    Error *error;
} Reader;

typedef struct {
    const Color *pixels;
    size_t stride;
    int length;
} Strip;

typedef struct {
    int first, end, anchor;
} Marks;

static bool is_control(const Reader *reader, Strip strip, int at, Control control) {
    return (strip.pixels[at * strip.stride] & RGB) == reader->controls[control];
}

static Strip row_of(const Image *sheet, int y) {
    return (Strip){image_row(sheet, y), 1, sheet->width};
}

static Strip column_of(const Image *sheet, int x) {
    return (Strip){sheet->pixels + x, sheet->width, sheet->height};
}

static bool read_controls(Reader *reader) {
    static const char *const names[] = {"key", "empty", "outside anchor", "used", "inside anchor"};
    const Image *sheet = reader->sheet;
    int x = sheet->width - 1;
    if (sheet->height < CONTROL_COUNT)
        return fail(reader->error,
                    "%s: the image is %d pixels high, but a tileset needs %d: pixels (%d, 0) to "
                    "(%d, 4) give its control colours",
                    reader->name, sheet->height, CONTROL_COUNT, x, x);
    for (int y = 0; y < CONTROL_COUNT; y++) {
        reader->controls[y] = image_row(sheet, y)[x] & RGB;
        for (int other = 0; other < y; other++)
            if (reader->controls[other] == reader->controls[y])
                return fail(reader->error,
                            "%s: pixels (%d, %d) and (%d, %d), the %s and %s colours, are both "
                            "#%06X, but the five control colours must differ (a sheet with no "
                            "control pixels needs newSheet)",
                            reader->name, x, other, x, y, names[other], names[y],
                            reader->controls[y]);
    }
    return true;
}

// The first line past `after`, or the strip's length.
static int next_line(const Reader *reader, Strip edge, int after) {
    int at = after + 1;
    while (at < edge.length && !is_control(reader, edge, at, KEY))
        at++;
    return at;
}

static bool count_cells(const Reader *reader, bool across, int *cells) {
    Strip edge = across ? row_of(reader->sheet, 0) : column_of(reader->sheet, 0);
    const char *kind = across ? "vertical" : "horizontal";
    int lines = 0;
    for (int at = next_line(reader, edge, -1); at < edge.length; lines++) {
        int next = next_line(reader, edge, at);
        if (next == at + 1 && next < edge.length)
            return fail(reader->error,
                        "%s: key pixels (%d, %d) and (%d, %d) place two %s lines with no pixel "
                        "between them",
                        reader->name, across ? at : 0, across ? 0 : at, across ? next : 0,
                        across ? 0 : next, kind);
        at = next;
    }
    *cells = lines - 1;
    if (lines >= 2) return true;
    return fail(reader->error,
                "%s: a tileset needs two %s lines, but %s 0 has %s pixel of the key colour #%06X, "
                "which pixel (%d, 0) gives",
                reader->name, kind, across ? "row" : "column", lines ? "only one" : "no",
                reader->controls[KEY], reader->sheet->width - 1);
}

static Marks read_marks(const Reader *reader, Strip strip, int first, int end) {
    Marks marks = {-1, -1, -1};
    for (int at = first; at < end; at++) {
        bool inside = is_control(reader, strip, at, INSIDE_ANCHOR);
        if (inside || is_control(reader, strip, at, USED)) {
            if (marks.first < 0) marks.first = at;
            marks.end = at + 1;
        }
        if (marks.anchor < 0 && (inside || is_control(reader, strip, at, OUTSIDE_ANCHOR)))
            marks.anchor = at;
    }
    if (marks.first < 0) marks = (Marks){first, end, marks.anchor};
    if (marks.anchor < 0) marks.anchor = first;
    return marks;
}

// Adds `tile` with a new, unfilled image of the size of `used`.
static Image *add_tile(SheetTiles *tiles, SheetTile tile, Rect used, Error *error) {
    if (!array_reserve(tiles, 1)) {
        error_set_out_of_memory(error);
        return NULL;
    }
    tile.x = used.left - tile.anchor_x;
    tile.y = used.top - tile.anchor_y;
    tile.image = image_create_uninitialised(used.right - used.left, used.bottom - used.top, error);
    if (tile.image) tiles->items[tiles->count++] = tile;
    return tile.image;
}

static bool cut_cell(const Reader *reader, Rect cell, SheetTiles *tiles) {
    const Image *sheet = reader->sheet;
    Marks across = read_marks(reader, row_of(sheet, cell.top - 1), cell.left, cell.right);
    Marks down = read_marks(reader, column_of(sheet, cell.left - 1), cell.top, cell.bottom);
    SheetTile tile = {.cell = cell, .anchor_x = across.anchor, .anchor_y = down.anchor};
    Rect used = {across.first, down.first, across.end, down.end};
    Image *image = add_tile(tiles, tile, used, reader->error);
    for (int y = 0; image && y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            Color color = image_row(sheet, used.top + y)[used.left + x];
            bool keyed = (color & RGB) == reader->controls[KEY];
            image_row(image, y)[x] = keyed ? 0 : color_premultiply(color);
        }
    }
    return image;
}

static bool check_count(int columns, int rows, const char *name, Error *error) {
    return columns * rows <= TILESET_MAX_TILES ||
           fail(error, "%s: %d by %d tiles are more than the limit of %d", name, columns, rows,
                TILESET_MAX_TILES);
}

bool tileset_cut_marked(const Image *sheet, const char *name, SheetTiles *tiles, Error *error) {
    Reader reader = {.sheet = sheet, .name = name, .error = error};
    int columns, rows;
    if (!read_controls(&reader) || !count_cells(&reader, true, &columns) ||
        !count_cells(&reader, false, &rows) || !check_count(columns, rows, name, error))
        return false;
    Strip top_edge = row_of(sheet, 0), left_edge = column_of(sheet, 0);
    Rect cell = {.bottom = next_line(&reader, left_edge, -1)};
    for (int row = 0; row < rows; row++) {
        cell.top = cell.bottom + 1;
        cell.bottom = next_line(&reader, left_edge, cell.bottom);
        cell.right = next_line(&reader, top_edge, -1);
        for (int column = 0; column < columns; column++) {
            cell.left = cell.right + 1;
            cell.right = next_line(&reader, top_edge, cell.right);
            if (!cut_cell(&reader, cell, tiles)) return false;
        }
    }
    return true;
}

static bool cut_grid_cell(const Image *sheet, const SheetGrid *grid, int left, int top,
                          SheetTiles *tiles, Error *error) {
    Rect cell = {left, top, left + grid->width, top + grid->height};
    SheetTile tile = {
        .cell = cell, .anchor_x = left + grid->anchor_x, .anchor_y = top + grid->anchor_y};
    Image *image = add_tile(tiles, tile, cell, error);
    for (int y = 0; image && y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            Pixel pixel = image_row(sheet, top + y)[left + x];
            image_row(image, y)[x] = pixel == grid->key ? 0 : pixel;
        }
    }
    return image;
}

bool tileset_cut_grid(const Image *sheet, const SheetGrid *grid, const char *name,
                      SheetTiles *tiles, Error *error) {
    int across = grid->width + grid->spacing, down = grid->height + grid->spacing;
    int columns = (sheet->width - 2 * grid->margin + grid->spacing) / across;
    int rows = (sheet->height - 2 * grid->margin + grid->spacing) / down;
    if (columns < 1 || rows < 1)
        return fail(error, "%s: no tile of %dx%d pixels fits in an image of %dx%d", name,
                    grid->width, grid->height, sheet->width, sheet->height);
    if (!check_count(columns, rows, name, error)) return false;
    for (int i = 0; i < columns * rows; i++)
        if (!cut_grid_cell(sheet, grid, grid->margin + i % columns * across,
                           grid->margin + i / columns * down, tiles, error))
            return false;
    return true;
}
