// Tells formats apart by their first bytes and by their names, so that no file is written over one
// of another format, or under its name.
#pragma once

#include "base/error.h"

#include <stddef.h>

// Only those that the engine writes have names here.
typedef enum { FORMAT_UNKNOWN, FORMAT_PNG, FORMAT_GIF, FORMAT_RECORDING } FileFormat;

FileFormat file_format_of(const void *bytes, size_t size);
// Fails if the path's extension stands for another format.
bool file_format_check_name(const char *path, FileFormat format, Error *error);
// Fails if the real file holds something of another format. An empty one holds nothing.
bool file_format_check_file(const char *path, FileFormat format, Error *error);
