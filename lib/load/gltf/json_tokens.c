#include "load/gltf/json_tokens.h"

#ifdef R3D_HAVE_JSMN

#define JSMN_STATIC
#define JSMN_STRICT
#define JSMN_PARENT_LINKS
#include <jsmn.h>

/* jsmn climbs from the deepest token at each closing bracket, so it gets only so many tokens before
 * their depth is checked. A key counts as a level. */
enum { MOST_LEVELS = 256, TOKENS_AT_ONCE = 2048 };

typedef struct tokenizer {
    r3d_loader *loader;
    const char *text;
    jsmntok_t *tokens;
    uint16_t *depths;
} tokenizer;

static bool refuse(const tokenizer *t, r3d_status code, size_t at, const char *why) {
    uint64_t line = 1;
    for (size_t i = 0; i < at; i++)
        line += t->text[i] == '\n';
    return r3d_fail_at(t->loader, code, r3d_model_line(t->loader, line), "the JSON %s", why);
}

/* Returns the number of tokens, the absent one included; or 0 on failure. */
static uint32_t run_jsmn(tokenizer *t, size_t size) {
    r3d_task *task = &t->loader->task;
    jsmn_parser parser;
    jsmn_init(&parser);
    parser.toknext = R3D_JSON_ROOT;
    int result = JSMN_ERROR_NOMEM;
    while (result == JSMN_ERROR_NOMEM) {
        const uint32_t first = parser.toknext, room = first + TOKENS_AT_ONCE;
        if (!r3d_task_reserve(task, &t->tokens, room, sizeof *t->tokens) ||
            !r3d_task_reserve(task, &t->depths, room, sizeof *t->depths) ||
            !r3d_task_advance(task, 0))
            return 0;
        t->tokens[0] = (jsmntok_t){.parent = -1};
        result = jsmn_parse(&parser, t->text, size, t->tokens, room);
        for (uint32_t i = first; i < parser.toknext; i++) {
            const int parent = t->tokens[i].parent;
            t->depths[i] = (uint16_t)(parent > 0 ? t->depths[parent] + 1 : 0);
            if (t->depths[i] > MOST_LEVELS)
                return refuse(t, R3D_ERROR_LIMIT, (size_t)t->tokens[i].start,
                              "is nested more than 256 levels deep");
        }
    }
    if (result == JSMN_ERROR_INVAL)
        return refuse(t, R3D_ERROR_FORMAT, parser.pos, "has a syntax error");
    if (result < 0 || parser.toknext == R3D_JSON_ROOT)
        return refuse(t, R3D_ERROR_FORMAT, size, "is cut short");
    return parser.toknext;
}

/* jsmn lets some commas and colons be missing, which leaves a tree of the wrong shape. */
static bool is_in_place(const jsmntok_t *tokens, uint32_t i) {
    const jsmntok_t *own = &tokens[i];
    if (own->parent <= 0)
        return i == R3D_JSON_ROOT && own->type == JSMN_OBJECT;
    if (tokens[own->parent].type == JSMN_OBJECT)
        return own->type == JSMN_STRING && own->size == 1;
    return own->type == JSMN_OBJECT || own->type == JSMN_ARRAY || own->size == 0;
}

static bool link_tokens(const tokenizer *t, uint32_t count, r3d_json_token *out) {
    static const r3d_json_type types[] = {[JSMN_OBJECT] = R3D_JSON_OBJECT,
                                          [JSMN_ARRAY] = R3D_JSON_ARRAY,
                                          [JSMN_STRING] = R3D_JSON_STRING,
                                          [JSMN_PRIMITIVE] = R3D_JSON_WORD};
    out[0] = (r3d_json_token){R3D_JSON_ABSENT, 0, 0, 0, 0, 0};
    for (uint32_t i = R3D_JSON_ROOT; i < count; i++) {
        const jsmntok_t *own = &t->tokens[i];
        if (!is_in_place(t->tokens, i))
            return refuse(t, R3D_ERROR_FORMAT, (size_t)own->start, "has a syntax error");
        const uint32_t parent = own->parent > 0 ? (uint32_t)own->parent : 0;
        out[i] = (r3d_json_token){types[own->type],
                                  (uint32_t)own->start,
                                  (uint32_t)(own->end - own->start),
                                  (uint32_t)own->size,
                                  parent,
                                  0};
        uint32_t sibling = i - 1;
        while (sibling > parent && out[sibling].parent != parent)
            sibling = out[sibling].parent;
        if (sibling > parent)
            out[sibling].next = i;
    }
    return true;
}

r3d_json_token *r3d_json_tokenize(r3d_loader *loader, const char *text, size_t size) {
    r3d_task *task = &loader->task;
    if (size >= INT32_MAX) {
        r3d_task_fail(task, R3D_ERROR_LIMIT, "has more JSON than the limit of 2 GiB");
        return NULL;
    }
    tokenizer t = {.loader = loader, .text = text};
    const uint32_t count = run_jsmn(&t, size);
    r3d_json_token *tokens = count ? r3d_task_alloc(task, count, sizeof *tokens) : NULL;
    if (tokens && !link_tokens(&t, count, tokens)) {
        r3d_heap_free(task->heap, tokens);
        tokens = NULL;
    }
    r3d_heap_free(task->heap, t.tokens);
    r3d_heap_free(task->heap, t.depths);
    return tokens;
}

#else

r3d_json_token *r3d_json_tokenize(r3d_loader *loader, const char *text, size_t size) {
    (void)text, (void)size;
    r3d_task_fail(&loader->task, R3D_ERROR_UNSUPPORTED,
                  "the file is glTF, and r3d was built without jsmn");
    return NULL;
}

#endif
