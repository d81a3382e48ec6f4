// libraries: osmesa assimp
// Draws the crowd of cases/gltf.lua with Mesa's llvmpipe, which skins it in a vertex shader. Every
// pose's joints are worked out beforehand, which is less work than the engine does.
// Arguments: a model of one skinned mesh with vertex colours, a clip's number, width and height.
#define GL_GLEXT_PROTOTYPES
#include "peer.h"

#include <GL/osmesa.h>
#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CROWD = 100, COLUMNS = 20, MOST_JOINTS = 24, POSES = 24 };

typedef struct {
    float position[3], normal[3], color[4], joints[4], weights[4];
} Vertex;

typedef struct {
    float poses[POSES][MOST_JOINTS][3][4];
    int index_count, frame;
    GLint joints;
} Crowd;

static const char *const SHADERS[] = {
    "#version 120\n"
    "uniform vec4 joints[72]; varying vec4 color;"
    "void main() {"
    "    ivec4 j = ivec4(gl_MultiTexCoord0) * 3; vec4 w = gl_MultiTexCoord1, rows[3];"
    "    for (int i = 0; i < 3; i++)"
    "        rows[i] = joints[j.x + i] * w.x + joints[j.y + i] * w.y + joints[j.z + i] * w.z +"
    "                  joints[j.w + i] * w.w;"
    "    mat3x4 skin = mat3x4(rows[0], rows[1], rows[2]);"
    "    gl_Position = gl_ModelViewProjectionMatrix * vec4(gl_Vertex * skin, 1.0);"
    "    vec3 normal = normalize(gl_NormalMatrix * (vec4(gl_Normal, 0.0) * skin));"
    "    color = vec4(gl_Color.rgb * (0.2 + 0.8 * max(normal.z, 0.0)), 1.0);"
    "}",
    "varying vec4 color; void main() { gl_FragColor = color; }"};

// The clip's keys are evenly spaced.
static void find_joints(const struct aiNode *node, struct aiMatrix4x4 matrix,
                        const struct aiScene *scene, const struct aiAnimation *clip, unsigned pose,
                        Crowd *crowd) {
    struct aiMatrix4x4 local = node->mTransformation;
    for (unsigned i = 0; i < clip->mNumChannels; i++) {
        const struct aiNodeAnim *keys = clip->mChannels[i];
        if (strcmp(keys->mNodeName.data, node->mName.data) != 0) continue;
        aiMatrix4FromScalingQuaternionPosition(
            &local, &keys->mScalingKeys[0].mValue,
            &keys->mRotationKeys[pose * keys->mNumRotationKeys / POSES].mValue,
            &keys->mPositionKeys[pose * keys->mNumPositionKeys / POSES].mValue);
    }
    aiMultiplyMatrix4(&matrix, &local);
    const struct aiMesh *mesh = scene->mMeshes[0];
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        if (strcmp(mesh->mBones[i]->mName.data, node->mName.data) != 0) continue;
        struct aiMatrix4x4 joint = matrix;
        aiMultiplyMatrix4(&joint, &mesh->mBones[i]->mOffsetMatrix);
        memcpy(crowd->poses[pose][i], &joint, sizeof crowd->poses[pose][i]);
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        find_joints(node->mChildren[i], matrix, scene, clip, pose, crowd);
}

static void read_vertices(const struct aiMesh *mesh, Vertex *vertices) {
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        memcpy(vertices[i].position, &mesh->mVertices[i], sizeof vertices->position);
        memcpy(vertices[i].normal, &mesh->mNormals[i], sizeof vertices->normal);
        memcpy(vertices[i].color, &mesh->mColors[0][i], sizeof vertices->color);
    }
    for (unsigned joint = 0; joint < mesh->mNumBones; joint++) {
        for (unsigned i = 0; i < mesh->mBones[joint]->mNumWeights; i++) {
            struct aiVertexWeight weight = mesh->mBones[joint]->mWeights[i];
            Vertex *vertex = &vertices[weight.mVertexId];
            int place = 0;
            while (place < 3 && vertex->weights[place] > 0)
                place++;
            vertex->joints[place] = (float)joint;
            vertex->weights[place] = weight.mWeight;
        }
    }
}

static int upload(const struct aiMesh *mesh) {
    Vertex *vertices = calloc(mesh->mNumVertices, sizeof *vertices);
    GLushort *indices = calloc(mesh->mNumFaces, 3 * sizeof *indices);
    read_vertices(mesh, vertices);
    for (unsigned i = 0; i < 3 * mesh->mNumFaces; i++)
        indices[i] = (GLushort)mesh->mFaces[i / 3].mIndices[i % 3];
    GLuint buffers[2];
    glGenBuffers(2, buffers);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(mesh->mNumVertices * sizeof *vertices), vertices,
                 GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(3 * sizeof *indices * mesh->mNumFaces),
                 indices, GL_STATIC_DRAW);
    free(vertices);
    free(indices);
    const Vertex *first = NULL;
    glEnableClientState(GL_VERTEX_ARRAY);
    glVertexPointer(3, GL_FLOAT, sizeof *first, &first->position);
    glEnableClientState(GL_NORMAL_ARRAY);
    glNormalPointer(GL_FLOAT, sizeof *first, &first->normal);
    glEnableClientState(GL_COLOR_ARRAY);
    glColorPointer(4, GL_FLOAT, sizeof *first, &first->color);
    for (int i = 0; i < 2; i++) {
        glClientActiveTexture(GL_TEXTURE0 + i);
        glEnableClientState(GL_TEXTURE_COORD_ARRAY);
        glTexCoordPointer(4, GL_FLOAT, sizeof *first, i ? &first->weights : &first->joints);
    }
    return (int)mesh->mNumFaces * 3;
}

// Gives the place of the joints, or -1.
static GLint set_up(double aspect) {
    GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &SHADERS[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    double near = 1, half = near * tan(M_PI / 6);
    glMatrixMode(GL_PROJECTION);
    glFrustum(-half, half, -half * aspect, half * aspect, near, 100);
    glMatrixMode(GL_MODELVIEW);
    return glGetUniformLocation(program, "joints");
}

static void draw(void *context) {
    Crowd *crowd = context;
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    crowd->frame++;
    for (int i = 0; i < CROWD; i++) {
        int column = i % COLUMNS, row = i / COLUMNS;
        glLoadIdentity();
        glTranslatef((float)column - 9.5F, (float)row * 2 - 5, -18);
        glRotatef((float)(i * 180 / M_PI), 0, 1, 0);
        glUniform4fv(crowd->joints, 3 * MOST_JOINTS,
                     crowd->poses[(crowd->frame + i) % POSES][0][0]);
        glDrawElements(GL_TRIANGLES, crowd->index_count, GL_UNSIGNED_SHORT, NULL);
    }
    glFinish();
}

int main(int count, char **arguments) {
    static Crowd crowd;
    const struct aiScene *scene = count == 5 ? aiImportFile(arguments[1], 0) : NULL;
    if (!scene || scene->mMeshes[0]->mNumBones > MOST_JOINTS) return 1;
    struct aiMatrix4x4 identity;
    aiIdentityMatrix4(&identity);
    for (unsigned pose = 0; pose < POSES; pose++)
        find_joints(scene->mRootNode, identity, scene, scene->mAnimations[atoi(arguments[2]) - 1],
                    pose, &crowd);
    int width = atoi(arguments[3]), height = atoi(arguments[4]);
    void *pixels = malloc((size_t)width * height * 4);
    OSMesaContext context = OSMesaCreateContextExt(OSMESA_BGRA, 24, 0, 0, NULL);
    int ready = OSMesaMakeCurrent(context, pixels, GL_UNSIGNED_BYTE, width, height) &&
                strstr((const char *)glGetString(GL_RENDERER), "llvmpipe") &&
                (crowd.joints = set_up((double)height / width)) >= 0;
    if (ready) {
        crowd.index_count = upload(scene->mMeshes[0]);
        peer_measure(draw, &crowd);
    }
    OSMesaDestroyContext(context);
    free(pixels);
    aiReleaseImport(scene);
    return !ready;
}
