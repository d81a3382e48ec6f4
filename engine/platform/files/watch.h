// Notices changes to the files that have been read. It polls by path, so it sees an editor that
// saves by renaming, and a file that did not exist when it was asked for.
#pragma once

#include <stdbool.h>

// Until this is called nothing is watched.
void watch_enable(void);
void watch_add(const char *real_path);
void watch_forget_all(void);

// True once a file has changed and then stayed the same for one poll, so that a save in progress
// is not read.
bool watch_poll(void);
