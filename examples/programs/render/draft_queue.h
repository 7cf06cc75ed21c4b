/* Threads that make drafts of a batch's models, ahead of the one thread that takes them in order
 * and writes them out. All calls are that thread's. A NULL queue has no drafts. */
#ifndef RENDER_DRAFT_QUEUE_H
#define RENDER_DRAFT_QUEUE_H

#include "draft.h"

typedef struct draft_queue draft_queue;

/* The options must give a count of threads, of which the caller's is one. Returns NULL if drafts
 * would not help, or if memory ran out. */
draft_queue *draft_queue_create(const program_options *options);
void draft_queue_destroy(draft_queue *queue);

/* The draft of the next model, for the caller to destroy; or NULL if it has none. The caller makes
 * drafts too while it waits. */
model_draft *draft_queue_take(draft_queue *queue);

/* Leaves all the cores to the caller, until it takes the next draft. */
void draft_queue_pause(draft_queue *queue);

#endif
