#include "zip.h"

#include <stdlib.h>
#include <string.h>

enum { LOCAL_HEADER = 30, DIRECTORY_HEADER = 46, DIRECTORY_END = 22, MOST_ENTRIES = 32 };

typedef struct listed_entry {
    const char *name, *bytes;
    size_t name_length, size, claimed, offset;
    uint32_t sum;
} listed_entry;

static uint32_t crc32_of(const char *bytes, size_t size) {
    uint32_t table[256], sum = UINT32_MAX;
    for (uint32_t i = 0; i < 256; i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++)
            table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xEDB88320 : 0);
    }
    for (size_t i = 0; i < size; i++)
        sum = table[(sum ^ (uint8_t)bytes[i]) & 255] ^ sum >> 8;
    return ~sum;
}

static char *put_number(char *to, uint64_t number, int size) {
    for (int i = 0; i < size; i++)
        *to++ = (char)(number >> 8 * i);
    return to;
}

static char *put_header(char *to, const listed_entry *entry, bool in_directory) {
    to = put_number(to, in_directory ? 0x02014B50 : 0x04034B50, 4);
    to = put_number(to, 20, in_directory ? 2 : 0);
    to = put_number(put_number(to, 20, 2), 0, 8);
    to = put_number(put_number(to, entry->sum, 4), entry->size, 4);
    to = put_number(put_number(to, entry->claimed, 4), entry->name_length, 4);
    if (in_directory)
        to = put_number(put_number(put_number(to, 0, 8), 0, 2), entry->offset, 4);
    return (char *)memcpy(to, entry->name, entry->name_length) + entry->name_length;
}

/* Returns where the next one starts. */
static const char *read_entry(listed_entry *entry, const char *at, const char *end) {
    const char *line_end = memchr(at, '\n', (size_t)(end - at));
    *entry = (listed_entry){.name = at, .bytes = line_end ? line_end + 1 : end};
    while (at < entry->bytes && *at != ' ' && *at != '\n' && at - entry->name < 1000)
        at++;
    entry->name_length = (size_t)(at - entry->name);
    for (; at < entry->bytes; at++)
        entry->claimed =
            *at >= '0' && *at <= '9' ? entry->claimed * 10 + (size_t)(*at - '0') : entry->claimed;
    while (at < end && (*at != '\n' || end - at < 3 || memcmp(at, "\n==", 3) != 0))
        at++;
    entry->size = (size_t)(at - entry->bytes);
    entry->claimed = entry->claimed ? entry->claimed : entry->size;
    entry->sum = crc32_of(entry->bytes, entry->size);
    return at < end ? at + 3 : end;
}

r3d_bytes pack_listing(const char *listing, size_t size) {
    listed_entry entries[MOST_ENTRIES];
    size_t count = 0;
    for (const char *at = listing + (size < 2 ? size : 2);
         at < listing + size && count < MOST_ENTRIES;)
        at = read_entry(&entries[count++], at, listing + size);
    char *start = malloc(2 * size + count * (LOCAL_HEADER + DIRECTORY_HEADER) + DIRECTORY_END);
    char *to = start;
    if (!start)
        abort();
    for (listed_entry *entry = entries; entry < entries + count; entry++) {
        entry->offset = (size_t)(to - start);
        to = (char *)memcpy(put_header(to, entry, false), entry->bytes, entry->size) + entry->size;
    }
    const size_t directory = (size_t)(to - start);
    for (size_t i = 0; i < count; i++)
        to = put_header(to, &entries[i], true);
    const size_t length = (size_t)(to - start) - directory;
    to = put_number(put_number(put_number(to, 0x06054B50, 8), count, 2), count, 2);
    to = put_number(put_number(to, length, 4), directory, 6);
    return (r3d_bytes){start, (size_t)(to - start)};
}
