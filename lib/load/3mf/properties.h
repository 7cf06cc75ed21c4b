/* Reads the resources that say how triangles look: materials, colours, textures and layers. */
#ifndef R3D_LOAD_3MF_PROPERTIES_H
#define R3D_LOAD_3MF_PROPERTIES_H

#include "load/3mf/document.h"

enum { R3D_3MF_MOST_CONSTITUENTS = 64 };

/* Set the first two, and zero the rest. */
typedef struct r3d_3mf_property_reader {
    r3d_3mf_document *document;
    uint32_t entry;
    uint32_t group;                                                      /* the open one */
    const char *row_name;                                                /* of its elements */
    uint32_t constituents[R3D_3MF_MOST_CONSTITUENTS], constituent_count; /* a composite's colours */
} r3d_3mf_property_reader;

/* For any resource but an object. Returns whether it opens a group. */
bool r3d_3mf_read_resource(r3d_3mf_property_reader *reader, const char *name,
                           r3d_xml_attributes list);
/* For an element within that group. */
void r3d_3mf_read_property(r3d_3mf_property_reader *reader, const char *name,
                           r3d_xml_attributes list);

#endif
