#include "load/3mf/xml.h"

#include "base/inline.h"

#include <expat.h>
#include <stdarg.h>
#include <stdio.h>

/* expat reads a tag again from its start with each piece of it. */
enum { PIECE = 1 << 18, LONGEST_TAG_MEBIBYTES = 8 };

/* expat's hooks take no argument for this. It is set only during a call into expat. */
static THREAD_LOCAL r3d_heap *current_heap;

static void *reallocate(void *block, size_t size) {
    return r3d_heap_resize(current_heap, block, size, 1);
}
static void *allocate(size_t size) { return reallocate(NULL, size); }
static void release(void *block) { r3d_heap_free(current_heap, block); }

static XML_Parser create_parser(r3d_task *task, void *user) {
    static const XML_Memory_Handling_Suite hooks = {allocate, reallocate, release};
    current_heap = task->heap;
    XML_Parser parser = XML_ParserCreate_MM(NULL, &hooks, NULL);
    if (parser)
        XML_SetUserData(parser, user);
    else
        r3d_task_out_of_memory(task);
    return parser;
}

static void destroy_parser(r3d_task *task, XML_Parser parser) {
    current_heap = task->heap;
    XML_ParserFree(parser);
}

static uint64_t end_of_event(XML_Parser parser) {
    return (uint64_t)XML_GetCurrentByteIndex(parser) + (uint64_t)XML_GetCurrentByteCount(parser);
}

const char *r3d_xml_local_name(const char *name) {
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

const char *r3d_xml_value(r3d_xml_attributes list, const char *name) {
    while (*list && !r3d_xml_is(r3d_xml_local_name(*list), name))
        list += 2;
    return *list ? list[1] : "";
}

uint32_t r3d_xml_fail(const r3d_xml_stream *xml, r3d_status code, const char *format, ...) {
    char text[200];
    va_list list;
    va_start(list, format);
    (void)vsnprintf(text, sizeof text, format, list);
    va_end(list);
    const unsigned long long line = XML_GetCurrentLineNumber(xml->parser) + xml->passed_lines;
    r3d_fail_at(xml->loader, code, r3d_model_line(xml->loader, 0), "%.100s:%llu: %s", xml->part,
                line, text);
    return R3D_XML_SKIPPED;
}

/* ---- A whole part ---- */

/* expat's own count of bytes may have only 32 bits, so only how far it lags is used. */
static void end_event(r3d_xml_stream *xml, bool is_tag) {
    xml->parsed = xml->fed - (uint32_t)(xml->fed - end_of_event(xml->parser));
    xml->tag_end = is_tag ? xml->parsed : xml->tag_end;
    if (xml->loader->task.error.code)
        XML_StopParser(xml->parser, XML_FALSE);
}

static void XMLCALL on_start(void *user, const char *name, const char **list) {
    r3d_xml_stream *xml = user;
    const uint32_t parent = xml->states[xml->depth];
    if (xml->depth == R3D_XML_DEEPEST)
        r3d_xml_fail(xml, R3D_ERROR_LIMIT, "elements are nested deeper than the limit of %d",
                     R3D_XML_DEEPEST);
    else
        xml->states[++xml->depth] =
            parent ? xml->reader.start(xml, parent, r3d_xml_local_name(name), list) : parent;
    end_event(xml, true);
}

static void XMLCALL on_end(void *user, const char *name) {
    (void)name;
    r3d_xml_stream *xml = user;
    xml->depth -= xml->depth > 0;
}

static void XMLCALL on_text(void *user, const char *text, int length) {
    r3d_xml_stream *xml = user;
    if (xml->reader.text && xml->states[xml->depth] > R3D_XML_DOCUMENT)
        xml->reader.text(xml, xml->states[xml->depth], text, (size_t)length);
    end_event(xml, false);
}

static void XMLCALL on_other(void *user, const char *text, int length) {
    (void)text, (void)length;
    end_event(user, false);
}

static void XMLCALL on_doctype(void *user, const char *name, const char *system_id,
                               const char *public_id, int has_subset) {
    (void)name, (void)system_id, (void)public_id, (void)has_subset;
    r3d_xml_fail(user, R3D_ERROR_FORMAT,
                 "3MF forbids a DOCTYPE, since an XML entity could expand without bound");
    end_event(user, false);
}

bool r3d_xml_begin(r3d_xml_stream *xml, const r3d_archive *archive, uint32_t entry,
                   r3d_xml_reader reader) {
    *xml = (r3d_xml_stream){.reader = reader,
                            .loader = archive->loader,
                            .part = r3d_archive_name(archive, entry),
                            .parser = create_parser(&archive->loader->task, xml),
                            .states = {R3D_XML_DOCUMENT}};
    if (!xml->parser)
        return false;
    XML_SetElementHandler(xml->parser, on_start, on_end);
    XML_SetCharacterDataHandler(xml->parser, on_text);
    XML_SetDefaultHandlerExpand(xml->parser, on_other);
    XML_SetStartDoctypeDeclHandler(xml->parser, on_doctype);
    return true;
}

bool r3d_xml_feed(r3d_xml_stream *xml, const char *bytes, size_t size, bool is_last) {
    r3d_task *task = &xml->loader->task;
    if (task->error.code)
        return false;
    current_heap = task->heap;
    xml->fed += size;
    if (XML_Parse(xml->parser, bytes, (int)size, is_last) == XML_STATUS_OK)
        return xml->fed - xml->parsed <= LONGEST_TAG_MEBIBYTES << 20 ||
               r3d_xml_fail(xml, R3D_ERROR_LIMIT, "a tag is longer than the limit of %d MiB",
                            LONGEST_TAG_MEBIBYTES);
    const enum XML_Error code = XML_GetErrorCode(xml->parser);
    if (code == XML_ERROR_NO_MEMORY)
        return r3d_task_out_of_memory(task);
    if (code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN)
        return r3d_xml_fail(xml, R3D_ERROR_FORMAT, "the XML is cut short");
    return r3d_xml_fail(xml, R3D_ERROR_FORMAT, "the XML is faulty: %s", XML_ErrorString(code));
}

void r3d_xml_finish(r3d_xml_stream *xml) {
    if (xml->parser)
        destroy_parser(&xml->loader->task, xml->parser);
}

bool r3d_xml_read(r3d_archive *archive, uint32_t entry, r3d_xml_reader reader) {
    r3d_task *task = &archive->loader->task;
    r3d_entry_stream stream;
    r3d_xml_stream xml = {0};
    char *buffer =
        r3d_entry_open(&stream, archive, entry) && r3d_xml_begin(&xml, archive, entry, reader)
            ? r3d_task_alloc(task, stream.left < PIECE ? (size_t)stream.left : PIECE, 1)
            : NULL;
    for (bool goes_on = buffer != NULL; goes_on;) {
        const size_t size = r3d_entry_read(&stream, buffer, PIECE);
        goes_on = r3d_xml_feed(&xml, buffer, size, !stream.left) && stream.left &&
                  r3d_task_advance(task, 0);
    }
    r3d_heap_free(task->heap, buffer);
    r3d_xml_finish(&xml);
    r3d_entry_close(&stream);
    return !task->error.code;
}

/* ---- A stretch of one ---- */

static const char WRAPPER[] = "<r>";
enum { WRAPPER_SIZE = sizeof WRAPPER - 1 };

typedef struct stretch {
    XML_Parser parser;
    const char *bytes;
    size_t taken;
    bool has_ended;
    bool (*take)(void *user, const char *name, r3d_xml_attributes list);
    void *user;
} stretch;

static void XMLCALL on_row(void *user, const char *name, const char **list) {
    stretch *s = user;
    const size_t end = (size_t)end_of_event(s->parser) - WRAPPER_SIZE;
    if (!end || s->has_ended)
        return;
    s->has_ended = s->bytes[end - 2] != '/' || !s->take(s->user, name, list);
    if (s->has_ended)
        XML_StopParser(s->parser, XML_FALSE);
    else
        s->taken = end;
}

size_t r3d_xml_take_empty_elements(r3d_task *task, const char *bytes, size_t size,
                                   bool (*take)(void *user, const char *name,
                                                r3d_xml_attributes list),
                                   void *user) {
    stretch s = {create_parser(task, &s), bytes, .take = take, .user = user};
    if (!s.parser)
        return 0;
    XML_SetStartElementHandler(s.parser, on_row);
    char *buffer = XML_GetBuffer(s.parser, (int)(WRAPPER_SIZE + size));
    if (buffer) {
        memcpy(buffer, WRAPPER, WRAPPER_SIZE);
        memcpy(buffer + WRAPPER_SIZE, bytes, size);
        /* It always ends in an error, since the wrapper is left open. */
        (void)XML_ParseBuffer(s.parser, (int)(WRAPPER_SIZE + size), XML_TRUE);
    }
    if (XML_GetErrorCode(s.parser) == XML_ERROR_NO_MEMORY)
        r3d_task_out_of_memory(task);
    destroy_parser(task, s.parser);
    return s.taken;
}
