/* A small model, loaded, drawn and encoded ahead of its turn. Making a draft prints nothing and
 * writes nothing, so any thread may, and one that fails is just done again in its turn. */
#ifndef RENDER_DRAFT_H
#define RENDER_DRAFT_H

#include "budget.h"
#include "output.h"

typedef struct draft_frame {
    char *bytes; /* of the file that ends with it, if one does */
    size_t size, capacity;
    const char *blank_reason;
} draft_frame;

typedef struct model_draft {
    r3d_mesh *mesh;
    size_t bytes; /* of the mesh and the pictures */
    uint32_t frame_count;
    draft_frame frames[];
} model_draft;

/* What one thread makes drafts with. It must stay where it is. */
typedef struct draft_maker {
    program_options options;
    memory_budget budget;
    render_output output;
} draft_maker;

/* Whether the options ask for something that drafts can give. */
bool drafts_suit(const program_options *options);

/* It loads and draws on `threads`. */
void draft_maker_init(draft_maker *maker, const program_options *options, uint32_t threads);
void draft_maker_finish(draft_maker *maker);

/* Of one of the options' models. Returns NULL if that is not small, or on any failure. */
model_draft *draft_create(draft_maker *maker, uint32_t model);
void draft_destroy(model_draft *draft);

#endif
