/* 3MF packages from text. All of these skip the test in a build that has no 3MF. */
#ifndef TESTS_LOAD_PACKAGES_H
#define TESTS_LOAD_PACKAGES_H

#include "meshes.h"

/* Pieces of a listing, as in zip.h. */
#define ROOT_PART "==3D/3dmodel.model\n"
#define MODEL(resources, items)                                                                    \
    ROOT_PART "<model><resources>" resources "</resources><build>" items "</build></model>"
#define ITEM(id) "<item objectid='" #id "'/>"
#define MOVED(tag, id, x) "<" tag " objectid='" #id "' transform='1 0 0 0 1 0 0 0 1 " #x " 0 0'/>"
#define SQUARE_VERTICES                                                                            \
    "<vertices><vertex x='0' y='0' z='0'/><vertex x='1' y='0' z='0'/><vertex x='1' y='1' z='0'/>"  \
    "<vertex x='0' y='1' z='0'/></vertices>"
/* The unit square, with more attributes for its lower right triangle and for its upper left one. */
#define SQUARE_OBJECT(attributes, lower, upper)                                                    \
    "<object " attributes "><mesh>" SQUARE_VERTICES                                                \
    "<triangles><triangle v1='0' v2='1' v3='2' " lower "/><triangle v1='0' v2='2' v3='3' " upper   \
    "/></triangles></mesh></object>"
#define PLAIN_SQUARE SQUARE_OBJECT("id='1'", "", "")

void require_3mf(void);
buffer pack(const char *listing, size_t size); /* a size of 0 means strlen */
r3d_mesh *load_listing(const char *listing, size_t size);

/* Also checks that refusing took little memory. */
void assert_listing_refused(const char *listing, r3d_status code, const char *part);

#endif
