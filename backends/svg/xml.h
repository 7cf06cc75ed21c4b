/* Buffered text for an XML document. Nothing here depends on the locale. */
#ifndef R3D_SVG_XML_H
#define R3D_SVG_XML_H

#include "r3d/base.h"

typedef struct r3d_xml {
    bool (*write)(void *user, const void *bytes, size_t size);
    void *user;
    bool failed; /* `write` did, and is not called again */
    size_t used;
    char buffer[1 << 15];
} r3d_xml;

/* Markup, as it is. */
void r3d_xml_put(r3d_xml *xml, const char *markup);
/* Text for an element or a quoted attribute. What XML cannot hold becomes '?'. */
void r3d_xml_text(r3d_xml *xml, const char *text);
/* Rounded to `decimals` places, 0 to 4, with no trailing zeros. Within 100,000 of 0. */
void r3d_xml_number(r3d_xml *xml, float value, uint32_t decimals);
/* 0xRRGGBB as #rrggbb. */
void r3d_xml_color(r3d_xml *xml, uint32_t rgb);
void r3d_xml_base64(r3d_xml *xml, const uint8_t *bytes, size_t size);
void r3d_xml_flush(r3d_xml *xml);

#endif
