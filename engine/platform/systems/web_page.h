// The calls between C and the worker that runs it, engine/install/web/worker.js. Main thread only.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// ---- Given by the worker, through web_page.js

int page_thread_count(void);
void page_program_file(char *path, size_t size);
void page_data_folder(char *path, size_t size);
// The page ends the worker, with these words, if the call takes more than `seconds`.
void page_set_deadline(bool is_new_call, double seconds, const char *complaint);
_Noreturn void page_end(int status, const char *last_words);

void page_apply(const char *title, bool fullscreen, bool relative_mouse, bool cursor_hidden);
void page_request_size(int width, int height, bool resizable);
void page_desktop_size(int *width, int *height);
bool page_is_hidden(void);
bool page_is_closing(void);
double page_refresh_rate(void);
// A frame is its size, then all its pixels in runs, as bytes of red, green, blue and alpha.
void page_begin_frame(int width, int height);
void page_put_pixels(size_t first, const uint32_t *pixels, size_t count);
// Takes the next event's name and arguments. The name and each text have room for `size` bytes.
bool page_next_event(char *name, double *numbers, char *text, char *second_text, size_t size);

// ---- Called by the worker, as the steps of host.h are

enum { WEB_MIX_FRAMES = 512 };

// The next WEB_MIX_FRAMES pairs of samples, or NULL while the game has no sound.
const float *web_mix(void);
