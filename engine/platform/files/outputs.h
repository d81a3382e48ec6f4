// What a run writes where the user says: --screenshot, --gif, --record and --out. No output
// replaces a file that the run reads, or one of another format. A run learns only as it goes what
// it reads, and whether it fails, so a replacement waits as a draft until outputs_finish.
#pragma once

#include "platform/files/file_format.h"
#include "platform/system.h"

#include <stdio.h>

// Until this is called no input is noted. With `at_once`, outputs_write makes no drafts.
void outputs_expect(bool at_once);
// What --out names, or NULL.
void outputs_set_folder(const char *folder);
const char *outputs_folder(void);
bool outputs_note_input(const char *path, Error *error);
// Whether a file of this format could be written there now.
bool outputs_check(const char *path, FileFormat format, Error *error);

bool outputs_write(const char *path, const void *bytes, size_t size, Error *error);
// The same in two halves, between which any thread writes the bytes to `place`. `cause` is the
// errno of that, or 0.
bool outputs_begin(const char *path, const void *bytes, size_t size, Path *place, Error *error);
bool outputs_end(const char *path, int cause, Error *error);
// For an output that is written as the run goes. NULL on failure. A recording matters most when a
// run ends badly, so its draft has a name in plain sight, and outlives a failure.
FILE *outputs_open(const char *path, FileFormat format, Error *error);
// Removes what outputs_open made, for a run that had nothing to put in it.
void outputs_withdraw(const char *path);

// Where the bytes are that this run has written to `path`, or NULL if it has written none.
const char *outputs_find(const char *path, bool *is_draft);
// Puts the drafts in their places if the run succeeded.
bool outputs_finish(bool succeeded, Error *error);
