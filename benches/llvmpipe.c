// Draws a scene with Mesa through OSMesa. llvmpipe.ts sends the scene on standard input, as blocks that each start
// with their length. The answer is the fastest frame's milliseconds, as a double, and the checked frame's pixels.
#define GL_GLEXT_PROTOTYPES
#include <GL/osmesa.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct { uint32_t width, height, meshes, solids, frames, checked_frame, least_ms, least_turns; } Settings;
typedef struct { float mesh, paint[3], matrix[16]; } Solid;
typedef struct { GLuint array; GLsizei indices; } Mesh;

static void require(int holds, const char *fault) {
  if (holds) return;
  fprintf(stderr, "llvmpipe: %s\n", fault);
  exit(1);
}

static uint32_t block_bytes;

static void *read_block(void) {
  require(fread(&block_bytes, 4, 1, stdin) == 1, "the scene is cut short");
  char *block = calloc(block_bytes + 1, 1);
  require(block && fread(block, 1, block_bytes, stdin) == block_bytes, "the scene is cut short");
  return block;
}

static GLuint read_program(void) {
  GLuint program = glCreateProgram();
  for (int stage = 0; stage < 2; stage++) {
    GLuint shader = glCreateShader(stage == 0 ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
    const char *source[] = {"#version 300 es\n", read_block()};
    glShaderSource(shader, 2, source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
  }
  const char *attributes[] = {"position", "normal", "facet"};
  for (GLuint n = 0; n < 3; n++) glBindAttribLocation(program, n, attributes[n]);
  glLinkProgram(program);
  GLint linked;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  require(linked, "the shaders do not link");
  return program;
}

static Mesh read_mesh(void) {
  Mesh mesh;
  glGenVertexArrays(1, &mesh.array);
  glBindVertexArray(mesh.array);
  for (int n = 0; n < 2; n++) {
    GLenum target = n == 0 ? GL_ARRAY_BUFFER : GL_ELEMENT_ARRAY_BUFFER;
    GLuint buffer;
    void *data = read_block();
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, block_bytes, data, GL_STATIC_DRAW);
  }
  mesh.indices = block_bytes / 4;
  for (uintptr_t n = 0; n < 3; n++) {
    glEnableVertexAttribArray(n);
    glVertexAttribPointer(n, 3, GL_FLOAT, GL_FALSE, 9 * sizeof(float), (void *)(n * 3 * sizeof(float)));
  }
  return mesh;
}

static void draw(GLuint program, const Mesh *meshes, const Solid *solids, uint32_t count) {
  GLint paint = glGetUniformLocation(program, "paint"), matrix = glGetUniformLocation(program, "modelMatrix");
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  for (const Solid *solid = solids; solid < solids + count; solid++) {
    Mesh mesh = meshes[(int)solid->mesh];
    glUniform3fv(paint, 1, solid->paint);
    glUniformMatrix4fv(matrix, 1, GL_FALSE, solid->matrix);
    glBindVertexArray(mesh.array);
    glDrawElements(GL_TRIANGLES, mesh.indices, GL_UNSIGNED_INT, NULL);
  }
  // This is also where OSMesa copies the pixels back to our buffer.
  glFinish();
}

static double now_ms(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

int main(void) {
  Settings settings = *(Settings *)read_block();
  const int wishes[] = {OSMESA_FORMAT, OSMESA_RGBA, OSMESA_DEPTH_BITS, 24, OSMESA_PROFILE, OSMESA_CORE_PROFILE,
                        OSMESA_CONTEXT_MAJOR_VERSION, 3, OSMESA_CONTEXT_MINOR_VERSION, 3, 0};
  OSMesaContext context = OSMesaCreateContextAttribs(wishes, NULL);
  void *pixels = calloc(settings.width * settings.height, 4);
  require(context && OSMesaMakeCurrent(context, pixels, GL_UNSIGNED_BYTE, settings.width, settings.height), "no context");
  require(strstr((const char *)glGetString(GL_RENDERER), "llvmpipe") != NULL, "this Mesa has another renderer");

  GLuint program = read_program();
  Mesh *meshes = calloc(settings.meshes, sizeof(Mesh));
  for (uint32_t n = 0; n < settings.meshes; n++) meshes[n] = read_mesh();
  const Solid *solids = read_block();
  glUseProgram(program);
  glEnable(GL_DEPTH_TEST);
  glEnable(GL_CULL_FACE);
  glFrontFace(GL_CW);

  draw(program, meshes, solids, settings.solids);
  double best = 1e30, deadline = now_ms() + settings.least_ms;
  for (uint32_t turn = 0; turn < settings.least_turns || now_ms() < deadline; turn++) {
    double start = now_ms();
    draw(program, meshes, solids + turn % settings.frames * settings.solids, settings.solids);
    double taken = now_ms() - start;
    if (taken < best) best = taken;
  }
  draw(program, meshes, solids + settings.checked_frame * settings.solids, settings.solids);
  fwrite(&best, sizeof best, 1, stdout);
  fwrite(pixels, 4, settings.width * settings.height, stdout);
}
