#include "load/3mf/package.h"

#include "base/file_kind.h"
#include "load/3mf/assembly.h"
#include "load/3mf/model.h"
#include "load/3mf/slicer.h"
#include "load/3mf/textures.h"

enum { IN_RELATIONSHIPS = R3D_XML_DOCUMENT + 1 };

static uint32_t on_relationship(r3d_xml_stream *xml, uint32_t parent, const char *name,
                                r3d_xml_attributes list) {
    (void)name;
    r3d_3mf_document *document = xml->reader.user;
    const char *kind = strrchr(r3d_xml_value(list, "Type"), '/');
    if (document->root == R3D_NONE && kind && r3d_xml_is(kind, "/3dmodel"))
        document->root = r3d_archive_find(&document->archive, r3d_xml_value(list, "Target"));
    return parent == R3D_XML_DOCUMENT ? IN_RELATIONSHIPS : R3D_XML_SKIPPED;
}

/* Nearly all programs give it one name, and a few leave out what leads to it. */
static bool find_root(r3d_3mf_document *document) {
    r3d_archive *archive = &document->archive;
    const uint32_t relationships = r3d_archive_find(archive, "_rels/.rels");
    document->root = R3D_NONE;
    if (relationships != R3D_NONE &&
        !r3d_xml_read(archive, relationships, (r3d_xml_reader){on_relationship, NULL, document}))
        return false;
    if (document->root == R3D_NONE)
        document->root = r3d_archive_find(archive, "3D/3dmodel.model");
    return document->root != R3D_NONE ||
           r3d_task_fail(r3d_3mf_task(document), R3D_ERROR_FORMAT,
                         "the file is a ZIP archive with no 3MF model part; unpack it first");
}

static bool check_signature(r3d_loader *loader, const r3d_input *input) {
    r3d_file_head head;
    return r3d_check_model_read(loader, r3d_input_read_head(input, &head)) &&
           (r3d_is_plain_zip(head.text, head.size) ||
            r3d_task_fail(&loader->task, R3D_ERROR_FORMAT,
                          "the file is binary data, and no 3MF model"));
}

bool r3d_3mf_read_package(r3d_loader *loader, const r3d_input *input) {
    r3d_3mf_document document = {.archive = {.loader = loader, .input = input}};
    r3d_3mf_looks looks = {.document = &document, .images = {.loader = loader}};
    const bool done = check_signature(loader, input) && r3d_archive_open(&document.archive) &&
                      find_root(&document) && r3d_3mf_read_models(&document) &&
                      r3d_3mf_read_slicer_settings(&document) && r3d_3mf_assemble(&looks) &&
                      r3d_3mf_load_textures(&looks);
    r3d_3mf_looks_finish(&looks);
    r3d_3mf_document_finish(&document);
    return done;
}
