#include "load/3mf/archive.h"

#include "base/text.h"
#include "load/find.h"
#include "load/intern.h"

#include <string.h>

/* Meshes shrink to about a seventh, and hardly ever to less than a thirtieth. */
enum { MOST_GROWTH = 200, FREE_MEBIBYTES = 256 };

static zip_int64_t read_source(r3d_archive *archive, void *data, uint64_t most) {
    const uint64_t left = archive->input->end - archive->position, size = most < left ? most : left;
    const char *failure =
        size ? r3d_input_read(archive->input, archive->position, data, (size_t)size) : NULL;
    archive->position += size;
    if (!failure)
        return (zip_int64_t)size;
    archive->failure = failure;
    zip_error_set(&archive->error, ZIP_ER_READ, 0);
    return -1;
}

static zip_int64_t serve(void *user, void *data, zip_uint64_t size, zip_source_cmd_t command) {
    r3d_archive *archive = user;
    zip_int64_t to;
    switch (command) {
    case ZIP_SOURCE_READ:
        return read_source(archive, data, size);
    case ZIP_SOURCE_SEEK:
        to = zip_source_seek_compute_offset(archive->position, archive->input->end, data, size,
                                            &archive->error);
        archive->position = to < 0 ? archive->position : (uint64_t)to;
        return to < 0 ? -1 : 0;
    case ZIP_SOURCE_TELL:
        return (zip_int64_t)archive->position;
    case ZIP_SOURCE_STAT:
        ((zip_stat_t *)data)->size = archive->input->end;
        ((zip_stat_t *)data)->valid |= ZIP_STAT_SIZE;
        return sizeof(zip_stat_t);
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&archive->error, data, size);
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    default:
        return 0;
    }
}

/* `name` is an entry's, or NULL for the directory. */
static bool refuse(const r3d_archive *archive, const char *name, zip_error_t *error) {
    r3d_task *task = &archive->loader->task;
    const int code = zip_error_code_zip(error);
    if (archive->failure)
        return r3d_task_fail(task, R3D_ERROR_FILE, "cannot be read: %s", archive->failure);
    if (code == ZIP_ER_MEMORY)
        return r3d_task_out_of_memory(task);
    if (code == ZIP_ER_NOZIP)
        return r3d_task_fail(task, R3D_ERROR_FORMAT,
                             "the file is cut short: it is a ZIP archive that lacks its directory");
    if (code == ZIP_ER_NOPASSWD || code == ZIP_ER_ENCRNOTSUPP || code == ZIP_ER_COMPNOTSUPP)
        return r3d_task_fail(task, R3D_ERROR_UNSUPPORTED, "'%.100s' is %s", name ? name : "",
                             code == ZIP_ER_COMPNOTSUPP ? "compressed in a way that is not read"
                                                        : "encrypted");
    return r3d_task_fail(task, R3D_ERROR_FORMAT, "the ZIP archive is damaged in %.100s: %s",
                         name ? name : "its directory", zip_error_strerror(error));
}

/* Returns its length. One that is too long comes out empty. */
static size_t plain_name(const char *name, r3d_path *plain) {
    name += name[0] == '.' && name[1] == '/';
    name += strspn(name, "/\\");
    const size_t given = strlen(name);
    const size_t length =
        r3d_unescape_uri(name, given < sizeof plain->text ? given : 0, plain->text);
    for (size_t i = 0; i < length; i++)
        plain->text[i] = (char)(plain->text[i] == '\\' ? '/' : r3d_text_lower(plain->text[i]));
    return length;
}

static bool list_entries(r3d_archive *archive) {
    const zip_int64_t count = zip_get_num_entries(archive->zip, 0);
    for (uint32_t i = 0; i < count && i < R3D_NONE; i++) {
        r3d_path plain;
        const size_t length = plain_name(r3d_archive_name(archive, i), &plain);
        if (r3d_intern(&archive->loader->task, &archive->names, plain.text, length,
                       &archive->entries, &i, sizeof i) == R3D_NONE)
            return false;
    }
    return true;
}

bool r3d_archive_open(r3d_archive *archive) {
    zip_error_t error;
    zip_error_init(&error);
    zip_error_init(&archive->error);
    zip_source_t *source = zip_source_function_create(serve, archive, &error);
    archive->zip = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : NULL;
    if (!archive->zip) {
        zip_source_free(source);
        refuse(archive, NULL, &error);
    }
    zip_error_fini(&error);
    return archive->zip && list_entries(archive);
}

void r3d_archive_close(r3d_archive *archive) {
    r3d_heap *heap = archive->loader->task.heap;
    zip_discard(archive->zip);
    zip_error_fini(&archive->error);
    r3d_names_finish(heap, &archive->names);
    r3d_heap_free(heap, archive->entries);
    r3d_heap_free_list(heap, &archive->loaded);
}

uint32_t r3d_archive_find(const r3d_archive *archive, const char *path) {
    r3d_path plain;
    const size_t length = plain_name(path, &plain);
    const uint32_t index = length ? r3d_names_find(&archive->names, plain.text, length) : R3D_NONE;
    return index == R3D_NONE ? R3D_NONE : archive->entries[index];
}

const char *r3d_archive_name(const r3d_archive *archive, uint32_t entry) {
    const char *name = zip_get_name(archive->zip, entry, ZIP_FL_ENC_RAW);
    return name ? name : "";
}

static uint64_t size_of(const r3d_archive *archive, uint32_t entry) {
    zip_stat_t facts;
    return zip_stat_index(archive->zip, entry, ZIP_FL_ENC_RAW, &facts) == 0 ? facts.size : 0;
}

double r3d_archive_weigh(const r3d_archive *archive, const char *extensions) {
    double weight = 0;
    for (uint32_t i = 0; i < archive->names.count; i++)
        if (r3d_has_extension(archive->names.items[i], extensions))
            weight += (double)size_of(archive, archive->entries[i]) + 1;
    return weight;
}

/* ---- Entries ---- */

/* The sum counts, since many entries may share the same compressed bytes. */
static bool claim(r3d_archive *archive, const char *name, uint64_t size) {
    r3d_loader *loader = archive->loader;
    const unsigned long long limit = loader->options.limits.max_file_size;
    const uint64_t allowed = MOST_GROWTH * archive->input->end + ((uint64_t)FREE_MEBIBYTES << 20);
    if (size > limit - archive->claimed)
        return r3d_task_fail(&loader->task, R3D_ERROR_LIMIT,
                             "'%.100s' inflates to %llu bytes, which takes the archive past the "
                             "file size limit of %llu (max_file_size)",
                             name, (unsigned long long)size, limit);
    archive->claimed += size;
    return archive->claimed <= allowed ||
           r3d_task_fail(&loader->task, R3D_ERROR_LIMIT,
                         "'%.100s' inflates to %llu bytes, past the limit of %d MiB and %d times "
                         "the archive's size",
                         name, (unsigned long long)size, FREE_MEBIBYTES, MOST_GROWTH);
}

bool r3d_entry_open(r3d_entry_stream *stream, r3d_archive *archive, uint32_t entry) {
    const char *name = r3d_archive_name(archive, entry);
    *stream = (r3d_entry_stream){archive, NULL, entry, size_of(archive, entry)};
    if (!claim(archive, name, stream->left))
        return false;
    stream->file = zip_fopen_index(archive->zip, entry, 0);
    return stream->file || refuse(archive, name, zip_get_error(archive->zip));
}

/* libzip checks the sum only when it is asked for more than there is. */
size_t r3d_entry_read(r3d_entry_stream *stream, char *buffer, size_t most) {
    const size_t size = most < stream->left ? most : (size_t)stream->left;
    char excess;
    const zip_int64_t got = zip_fread(stream->file, buffer, size);
    stream->left -= size;
    const zip_int64_t more = got >= 0 && !stream->left ? zip_fread(stream->file, &excess, 1) : 0;
    if (got == (zip_int64_t)size && !more)
        return size;
    const char *name = r3d_archive_name(stream->archive, stream->entry);
    stream->left = 0;
    if (zip_error_code_zip(zip_file_get_error(stream->file)) != ZIP_ER_OK)
        refuse(stream->archive, name, zip_file_get_error(stream->file));
    else
        r3d_task_fail(&stream->archive->loader->task, R3D_ERROR_FORMAT,
                      "the ZIP archive is damaged: '%.100s' %s than its directory says", name,
                      more ? "inflates to more" : "is cut short, and holds less");
    return 0;
}

void r3d_entry_close(r3d_entry_stream *stream) {
    if (stream->file)
        (void)zip_fclose(stream->file);
}

r3d_bytes r3d_archive_load(r3d_archive *archive, uint32_t entry) {
    r3d_task *task = &archive->loader->task;
    r3d_entry_stream stream;
    const bool is_open = r3d_entry_open(&stream, archive, entry);
    const size_t size = stream.left < SIZE_MAX ? (size_t)stream.left : SIZE_MAX - 1;
    char *bytes = is_open ? r3d_task_alloc(task, size + 1, 1) : NULL;
    r3d_heap_link(task->heap, &archive->loaded, bytes);
    if (bytes)
        bytes[r3d_entry_read(&stream, bytes, size)] = 0;
    r3d_entry_close(&stream);
    return (r3d_bytes){task->error.code ? NULL : bytes, size};
}
