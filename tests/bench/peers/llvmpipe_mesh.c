// libraries: osmesa
// Draws a spinning mesh with Mesa's llvmpipe, from buffer objects, as cases/meshes.lua does.
// Arguments: an STOFF file of triangles in the unit sphere, width, height, distance, mode, copies.
// In the mode "shadows" it stands on a floor, under a sun.
#define GL_GLEXT_PROTOTYPES
#include "peer.h"

#include <GL/osmesa.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { TEXTURE_SIDE = 256, CROWD_COLUMNS = 100, SHADOW_SIDE = 1024 };

typedef struct {
    float position[3], normal[3], uv[2];
} Vertex;

typedef struct {
    int index_count, frame, copies;
    float distance;
    bool edges;
    int width, height;
    GLuint shadow_target, program;
} Scene;

static double read_number(char **text) {
    return strtod(*text, text);
}

static void add_normal(Vertex *vertices, const GLuint corners[3]) {
    const float *a = vertices[corners[0]].position, *b = vertices[corners[1]].position,
                *c = vertices[corners[2]].position;
    for (int axis = 0; axis < 3; axis++) {
        int u = (axis + 1) % 3, v = (axis + 2) % 3;
        for (int i = 0; i < 3; i++)
            vertices[corners[i]].normal[axis] +=
                (b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u]);
    }
}

static int upload(char *text) {
    text += strlen("STOFF");
    size_t vertex_count = (size_t)read_number(&text), face_count = (size_t)read_number(&text);
    read_number(&text);
    Vertex *vertices = calloc(vertex_count, sizeof *vertices);
    GLuint(*faces)[3] = calloc(face_count, sizeof *faces), buffers[2];
    for (size_t i = 0; i < vertex_count; i++) {
        for (int axis = 0; axis < 5; axis++)
            *(axis < 3 ? &vertices[i].position[axis] : &vertices[i].uv[axis - 3]) =
                (float)read_number(&text);
    }
    for (size_t i = 0; i < face_count; i++) {
        read_number(&text);
        for (int corner = 0; corner < 3; corner++)
            faces[i][corner] = (GLuint)read_number(&text);
        add_normal(vertices, faces[i]);
    }
    for (size_t i = 0; i < vertex_count; i++) {
        float *normal = vertices[i].normal,
              length = hypotf(hypotf(normal[0], normal[1]), normal[2]);
        for (int axis = 0; axis < 3 && length > 0; axis++)
            normal[axis] /= length;
    }
    glGenBuffers(2, buffers);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(vertex_count * sizeof *vertices), vertices,
                 GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(face_count * sizeof *faces), faces,
                 GL_STATIC_DRAW);
    free(vertices);
    free(faces);
    return (int)face_count * 3;
}

static void use_texture(bool linear) {
    static GLuint texels[TEXTURE_SIDE][TEXTURE_SIDE];
    for (int y = 0; y < TEXTURE_SIDE; y++)
        for (int x = 0; x < TEXTURE_SIDE; x++)
            texels[y][x] = 0xFF000000 | x | y << 8 | (x ^ y) << 16;
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, TEXTURE_SIDE, TEXTURE_SIDE, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, texels);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    linear ? GL_LINEAR_MIPMAP_NEAREST : GL_NEAREST_MIPMAP_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, linear ? GL_LINEAR : GL_NEAREST);
    glEnable(GL_TEXTURE_2D);
    glEnableClientState(GL_TEXTURE_COORD_ARRAY);
    glTexCoordPointer(2, GL_FLOAT, sizeof(Vertex), &((Vertex *)NULL)->uv);
}

static void set_up(const char *mode, double aspect) {
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_NORMAL_ARRAY);
    glVertexPointer(3, GL_FLOAT, sizeof(Vertex), NULL);
    glNormalPointer(GL_FLOAT, sizeof(Vertex), &((Vertex *)NULL)->normal);
    glEnable(GL_LIGHTING);
    glEnable(GL_LIGHT0);
    glShadeModel(strcmp(mode, "smooth") == 0 ? GL_SMOOTH : GL_FLAT);
    if (strcmp(mode, "textured") == 0) use_texture(false);
    if (strcmp(mode, "bilinear") == 0) use_texture(true);
    if (strcmp(mode, "translucent") == 0) { // unsorted, which is less work than the engine does
        glMaterialfv(GL_FRONT_AND_BACK, GL_DIFFUSE, (const float[]){1, 1, 1, 0.5F});
        glEnable(GL_BLEND);
        glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    } else {
        glEnable(GL_DEPTH_TEST);
    }
    if (strcmp(mode, "wireframe") == 0) glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    if (strcmp(mode, "wireframe") != 0 && strcmp(mode, "translucent") != 0) glEnable(GL_CULL_FACE);
    double near = 0.05, half = near * tan(M_PI / 6);
    glMatrixMode(GL_PROJECTION);
    glFrustum(-half, half, -half * aspect, half * aspect, near, 1000);
    glMatrixMode(GL_MODELVIEW);
}

static void draw(void *context) {
    Scene *scene = context;
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    float degrees = (float)(++scene->frame * 0.37 * 180 / M_PI);
    for (int copy = 0; copy < scene->copies; copy++) {
        int column = copy % CROWD_COLUMNS, row = copy / CROWD_COLUMNS;
        glLoadIdentity();
        if (scene->copies > 1) glTranslatef((float)column * 2 - 99, (float)row * 2 - 49, 0);
        glTranslatef(0, 0, -scene->distance);
        if (scene->distance < 1) glRotatef(30, 1, 0, 0); // within the sphere is only the ground
        glRotatef(degrees, 0, 1, 0);
        glDrawElements(GL_TRIANGLES, scene->index_count, GL_UNSIGNED_INT, NULL);
        if (!scene->edges) continue;
        glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
        glDisable(GL_LIGHTING);
        glDrawElements(GL_TRIANGLES, scene->index_count, GL_UNSIGNED_INT, NULL);
        glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
        glEnable(GL_LIGHTING);
    }
    glFinish();
}

// Four filtered comparisons cover the 3x3 texels that the engine's one does.
static const char *const SHADOW_SHADERS[] = {
    "varying vec3 place; varying float facing;"
    "void main() {"
    "    gl_Position = ftransform();"
    "    place = (gl_TextureMatrix[0] * (gl_Vertex + vec4(gl_Normal * 0.013, 0.0))).xyz;"
    "    facing = dot(gl_NormalMatrix * gl_Normal, gl_LightSource[0].position.xyz);"
    "}",
    "uniform sampler2DShadow depths; varying vec3 place; varying float facing;"
    "float lit(float x, float y) { return shadow2D(depths, place + vec3(x, y, 0.0) / 2048.0).r; }"
    "void main() {"
    "    float sun = (lit(-1.0, -1.0) + lit(1.0, -1.0) + lit(-1.0, 1.0) + lit(1.0, 1.0)) * 0.25;"
    "    vec3 light = sun * max(facing, 0.0) * vec3(0.85, 0.77, 0.62) + vec3(0.36, 0.4, 0.5);"
    "    gl_FragColor = vec4(light, 1.0);"
    "}"};

static bool set_up_shadows(Scene *scene) {
    GLuint depths;
    glGenTextures(1, &depths);
    glBindTexture(GL_TEXTURE_2D, depths);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, SHADOW_SIDE, SHADOW_SIDE, 0,
                 GL_DEPTH_COMPONENT, GL_FLOAT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glGenFramebuffers(1, &scene->shadow_target);
    glBindFramebuffer(GL_FRAMEBUFFER, scene->shadow_target);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depths, 0);
    glDrawBuffer(GL_NONE);
    glDisable(GL_LIGHTING);
    scene->program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &SHADOW_SHADERS[i], NULL);
        glCompileShader(shader);
        glAttachShader(scene->program, shader);
    }
    glLinkProgram(scene->program);
    GLint linked;
    glGetProgramiv(scene->program, GL_LINK_STATUS, &linked);
    return linked && glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

static void look_from_sun(void) {
    glOrtho(-3, 3, -3, 3, -24, 24);
    glRotatef(45, 1, 0, 0);
    glRotatef(-90, 0, 1, 0);
}

// The texture's matrix follows the model's, to lead from a vertex to the sun's picture.
static void draw_stage(const Scene *scene, float degrees) {
    glMatrixMode(GL_TEXTURE);
    glLoadIdentity();
    glTranslatef(0.5F, 0.5F, 0.5F);
    glScalef(0.5F, 0.5F, 0.5F);
    look_from_sun();
    glPushMatrix();
    glRotatef(degrees, 0, 1, 0);
    glMatrixMode(GL_MODELVIEW);
    glPushMatrix();
    glRotatef(degrees, 0, 1, 0);
    glDrawElements(GL_TRIANGLES, scene->index_count, GL_UNSIGNED_INT, NULL);
    glPopMatrix();
    glMatrixMode(GL_TEXTURE);
    glPopMatrix();
    glBegin(GL_QUADS);
    glNormal3f(0, 1, 0);
    for (int i = 0; i < 4; i++)
        glVertex3f(i < 2 ? -4 : 4, -1, i % 3 ? 4 : -4);
    glEnd();
}

static void draw_with_shadows(void *context) {
    Scene *scene = context;
    float degrees = (float)(++scene->frame * 0.37 * 180 / M_PI);
    glBindFramebuffer(GL_FRAMEBUFFER, scene->shadow_target);
    glViewport(0, 0, SHADOW_SIDE, SHADOW_SIDE);
    glUseProgram(0);
    glClear(GL_DEPTH_BUFFER_BIT);
    glMatrixMode(GL_PROJECTION);
    glPushMatrix();
    glLoadIdentity();
    look_from_sun();
    glMatrixMode(GL_MODELVIEW);
    glLoadIdentity();
    draw_stage(scene, degrees);

    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, scene->width, scene->height);
    glUseProgram(scene->program);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glMatrixMode(GL_PROJECTION);
    glPopMatrix();
    glMatrixMode(GL_MODELVIEW);
    glTranslatef(0, 0, -scene->distance);
    glRotatef(30, 1, 0, 0);
    glLightfv(GL_LIGHT0, GL_POSITION, (const float[]){M_SQRT1_2, M_SQRT1_2, 0, 0});
    draw_stage(scene, degrees);
    glFinish();
}

int main(int count, char **arguments) {
    FILE *file = count == 7 ? fopen(arguments[1], "r") : NULL;
    char *text = NULL;
    size_t size = 0;
    if (!file || getdelim(&text, &size, '\0', file) < 0) return 1;
    fclose(file);
    int width = (int)read_number(&arguments[2]), height = (int)read_number(&arguments[3]);
    void *pixels = malloc((size_t)width * height * 4);
    OSMesaContext context = OSMesaCreateContextExt(OSMESA_BGRA, 24, 0, 0, NULL);
    bool ready = OSMesaMakeCurrent(context, pixels, GL_UNSIGNED_BYTE, width, height) &&
                 strstr((const char *)glGetString(GL_RENDERER), "llvmpipe");
    if (ready) {
        Scene scene = {.index_count = upload(text),
                       .copies = (int)read_number(&arguments[6]),
                       .distance = (float)read_number(&arguments[4]),
                       .edges = strcmp(arguments[5], "edges") == 0,
                       .width = width,
                       .height = height};
        set_up(arguments[5], (double)height / width);
        bool shadows = strcmp(arguments[5], "shadows") == 0;
        ready = !shadows || set_up_shadows(&scene);
        if (ready) peer_measure(shadows ? draw_with_shadows : draw, &scene);
    }
    OSMesaDestroyContext(context);
    free(pixels);
    free(text);
    return !ready;
}
