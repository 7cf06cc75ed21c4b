/* An archive's XML parts as streams of elements, by way of expat. Prefixes are dropped and not
 * resolved, as slicers do: many files use one that they never declare. */
#ifndef R3D_LOAD_3MF_XML_H
#define R3D_LOAD_3MF_XML_H

#include "load/3mf/archive.h"

#include <string.h>

typedef struct r3d_xml_stream r3d_xml_stream;

/* Names and values by turns, and then NULL. */
typedef const char **r3d_xml_attributes;

/* Each open element has a state, by which a reader knows where it is. */
enum { R3D_XML_SKIPPED, R3D_XML_DOCUMENT, R3D_XML_DEEPEST = 64 };

/* Any of these may fail the load. */
typedef struct r3d_xml_reader {
    /* Returns the element's state. What lies within one that is skipped is not reported. */
    uint32_t (*start)(r3d_xml_stream *xml, uint32_t parent, const char *name,
                      r3d_xml_attributes list);
    void (*text)(r3d_xml_stream *xml, uint32_t state, const char *text,
                 size_t length); /* optional */
    void *user;
} r3d_xml_reader;

struct r3d_xml_stream {
    r3d_xml_reader reader;
    r3d_loader *loader;
    const char *part; /* its name */
    struct XML_ParserStruct *parser;
    uint32_t states[R3D_XML_DEEPEST + 1], depth;
    uint64_t fed, parsed, tag_end; /* bytes */
    uint64_t passed_lines;         /* that the caller has read for itself */
};

/* It must stay where it is, and is finished in any case. */
bool r3d_xml_begin(r3d_xml_stream *xml, const r3d_archive *archive, uint32_t entry,
                   r3d_xml_reader reader);
bool r3d_xml_feed(r3d_xml_stream *xml, const char *bytes, size_t size, bool is_last);
void r3d_xml_finish(r3d_xml_stream *xml);
/* All three, for a whole part. */
bool r3d_xml_read(r3d_archive *archive, uint32_t entry, r3d_xml_reader reader);

/* If what has been fed ends with a tag: the state in which the next element would be. Else
 * R3D_XML_SKIPPED. */
static inline uint32_t r3d_xml_state_after_tag(const r3d_xml_stream *xml) {
    return xml->tag_end == xml->fed ? xml->states[xml->depth] : R3D_XML_SKIPPED;
}

/* Offers `take` the empty elements with which some UTF-8 content starts, by their whole names,
 * until it declines one. Returns the bytes up to the end of the last that it took. Safe on any
 * thread. */
size_t r3d_xml_take_empty_elements(r3d_task *task, const char *bytes, size_t size,
                                   bool (*take)(void *user, const char *name,
                                                r3d_xml_attributes list),
                                   void *user);

/* With the part and its line. Returns R3D_XML_SKIPPED. */
uint32_t r3d_xml_fail(const r3d_xml_stream *xml, r3d_status code, const char *format, ...)
    R3D_PRINTF(3, 4);

const char *r3d_xml_local_name(const char *name);
/* The value of an attribute, or "". */
const char *r3d_xml_value(r3d_xml_attributes list, const char *name);

static inline bool r3d_xml_is(const char *text, const char *word) {
    return strcmp(text, word) == 0;
}

#endif
