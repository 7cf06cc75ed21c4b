/* Feeds a model part to its reader, and takes the long lists of a mesh off it, on all threads. */
#ifndef R3D_LOAD_3MF_STREAM_H
#define R3D_LOAD_3MF_STREAM_H

#include "load/3mf/mesh.h"

/* The reader's states within those lists. Its others come after them. */
enum { R3D_3MF_IN_VERTICES = R3D_XML_DOCUMENT + 1, R3D_3MF_IN_TRIANGLES };

/* Hands the reader elements of the list that it is in, which it will not be fed. */
typedef bool r3d_3mf_take_rows(r3d_xml_stream *xml, const r3d_3mf_mesh *rows);

/* Progress rises by `progress_per_byte`. */
bool r3d_3mf_stream_part(r3d_archive *archive, uint32_t entry, r3d_xml_reader reader,
                         r3d_3mf_take_rows *take, double progress_per_byte);

#endif
