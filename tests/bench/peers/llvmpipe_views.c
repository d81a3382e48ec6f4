// libraries: osmesa libpng zlib
// Writes 12 anti-aliased views of each model with llvmpipe and libpng, as cases/data_sets.lua does.
// It runs one process for each processor, and packs with zlib's fastest settings.
// Arguments: a folder of OFF files of triangles named 1.off and on, their count, the folder to
// write to, the size of a picture.
#define GL_GLEXT_PROTOTYPES
#include "peer.h"

#include <GL/osmesa.h>
#include <limits.h>
#include <math.h>
#include <png.h>
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zlib.h>

enum { VIEWS = 12, SAMPLES = 2 };

typedef struct {
    float position[3], normal[3];
} Vertex;

typedef struct {
    const char *models, *out;
    int count, side;
    uint32_t *frame, *picture;
} Job;

// Flat shading takes a triangle's normal from its last vertex.
static int upload(char *text) {
    text += strlen("OFF");
    size_t vertex_count = strtoul(text, &text, 10), face_count = strtoul(text, &text, 10);
    strtoul(text, &text, 10);
    Vertex *vertices = calloc(vertex_count, sizeof *vertices);
    GLuint(*faces)[3] = calloc(face_count, sizeof *faces);
    for (size_t i = 0; i < 3 * vertex_count; i++)
        vertices[i / 3].position[i % 3] = strtof(text, &text);
    for (size_t i = 0; i < face_count; i++) {
        strtoul(text, &text, 10);
        for (int corner = 0; corner < 3; corner++)
            faces[i][corner] = (GLuint)strtoul(text, &text, 10);
        const float *a = vertices[faces[i][0]].position, *b = vertices[faces[i][1]].position;
        Vertex *last = &vertices[faces[i][2]];
        for (int axis = 0; axis < 3; axis++) {
            int u = (axis + 1) % 3, v = (axis + 2) % 3;
            last->normal[axis] = (b[u] - a[u]) * (last->position[v] - a[v]) -
                                 (b[v] - a[v]) * (last->position[u] - a[u]);
        }
    }
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(vertex_count * sizeof *vertices), vertices,
                 GL_STATIC_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(face_count * sizeof *faces), faces,
                 GL_STATIC_DRAW);
    free(vertices);
    free(faces);
    return (int)face_count * 3;
}

static uint32_t average(uint32_t a, uint32_t b) {
    return (a & b) + ((a ^ b) >> 1 & 0x7F7F7F7F);
}

// Drawing larger and shrinking is faster in llvmpipe than multisampling.
static void shrink(const Job *job) {
    size_t side = job->side, pitch = side * SAMPLES;
    for (size_t y = 0; y < side; y++) {
        const uint32_t *from = job->frame + (side - 1 - y) * SAMPLES * pitch;
        for (size_t x = 0; x < side; x++, from += SAMPLES)
            job->picture[y * side + x] =
                average(average(from[0], from[1]), average(from[pitch], from[pitch + 1]));
    }
}

static bool write_png(const Job *job, const char *path) {
    FILE *file = fopen(path, "wb");
    if (!file) return false;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_compression_level(png, 1);
    png_set_compression_strategy(png, Z_RLE);
    png_set_filter(png, 0, PNG_FILTER_UP);
    png_set_IHDR(png, info, job->side, job->side, 8, PNG_COLOR_TYPE_RGB, 0, 0, 0);
    png_write_info(png, info);
    png_set_filler(png, 0, PNG_FILLER_AFTER);
    for (size_t y = 0; y < (size_t)job->side; y++)
        png_write_row(png, (png_bytep)(job->picture + y * job->side));
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
    return fclose(file) == 0;
}

static bool photograph(const Job *job, int number) {
    char path[PATH_MAX], *text = NULL;
    size_t size = 0;
    snprintf(path, sizeof path, "%s/%d.off", job->models, number);
    FILE *file = fopen(path, "r");
    if (!file) return false;
    bool good = getdelim(&text, &size, '\0', file) > 0;
    fclose(file);
    int index_count = good ? upload(text) : 0;
    free(text);
    snprintf(path, sizeof path, "%s/%d", job->out, number);
    mkdir(path, 0777);
    for (int view = 0; good && view < VIEWS; view++) {
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glLoadIdentity();
        glTranslatef(0, 0, -4 * 1.43F);
        glRotatef(20, 1, 0, 0);
        glRotatef(-30 - 360.0F * (float)view / VIEWS, 0, 1, 0);
        glDrawElements(GL_TRIANGLES, index_count, GL_UNSIGNED_INT, NULL);
        glFinish();
        shrink(job);
        snprintf(path, sizeof path, "%s/%d/view_%02d.png", job->out, number, view);
        good = write_png(job, path);
    }
    return good;
}

static bool work(Job job, int first, int step) {
    int side = job.side * SAMPLES;
    job.frame = calloc((size_t)side * side, sizeof *job.frame);
    job.picture = calloc((size_t)job.side * job.side, sizeof *job.picture);
    OSMesaContext context = OSMesaCreateContextExt(OSMESA_RGBA, 24, 0, 0, NULL);
    bool good = OSMesaMakeCurrent(context, job.frame, GL_UNSIGNED_BYTE, side, side) &&
                strstr((const char *)glGetString(GL_RENDERER), "llvmpipe");
    GLuint buffers[2];
    glGenBuffers(2, buffers);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_NORMAL_ARRAY);
    glVertexPointer(3, GL_FLOAT, sizeof(Vertex), NULL);
    glNormalPointer(GL_FLOAT, sizeof(Vertex), &((Vertex *)NULL)->normal);
    static const GLenum features[] = {GL_LIGHTING, GL_LIGHT0, GL_NORMALIZE, GL_DEPTH_TEST};
    for (size_t i = 0; i < sizeof features / sizeof *features; i++)
        glEnable(features[i]);
    glShadeModel(GL_FLAT);
    glLightfv(GL_LIGHT0, GL_POSITION, (const float[]){-0.45F, 0.6F, 1, 0});
    glClearColor(0.19F, 0.22F, 0.28F, 1);
    double half = tan(M_PI / 12);
    glMatrixMode(GL_PROJECTION);
    glFrustum(-half, half, -half, half, 1, 10);
    glMatrixMode(GL_MODELVIEW);
    for (int number = first; good && number <= job.count; number += step)
        good = photograph(&job, number);
    OSMesaDestroyContext(context);
    free(job.frame);
    free(job.picture);
    return good;
}

int main(int count, char **arguments) {
    cpu_set_t processors;
    if (count != 5 || sched_getaffinity(0, sizeof processors, &processors) != 0) return 2;
    Job job = {arguments[1], arguments[3], (int)strtol(arguments[2], NULL, 10),
               .side = (int)strtol(arguments[4], NULL, 10)};
    double start = peer_seconds();
    mkdir(job.out, 0777);
    setenv("LP_NUM_THREADS", "0", 1);
    for (int i = 0; i < CPU_COUNT(&processors); i++)
        if (fork() == 0) return !work(job, i + 1, CPU_COUNT(&processors));
    for (int status; wait(&status) > 0;)
        if (status != 0) return 1;
    printf("%.1f\n", (peer_seconds() - start) * 1000);
    return 0;
}
