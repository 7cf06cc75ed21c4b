/* Past 64 processors, Windows has groups of them. Until Windows 11 and Server 2022, a process
 * starts in one group and a thread stays there unless it is moved. Since then, both span all groups
 * unless they are confined. */
#include "base/processors.h"

#include "base/bits.h"

#include <windows.h>

enum { MOST_GROUPS = 64 };

/* The processors that the process may use. */
typedef struct processor_set {
    KAFFINITY masks[MOST_GROUPS];
    WORD home; /* the calling thread's group */
} processor_set;

static uint32_t count_of(uint64_t mask) {
    return r3d_count_bits((uint32_t)mask) + r3d_count_bits((uint32_t)(mask >> 32));
}

/* This function came with the threads that span groups. A version number would need a manifest. */
static bool threads_span_groups(void) {
    HMODULE kernel = GetModuleHandleW(L"kernel32.dll");
    return kernel && GetProcAddress(kernel, "GetThreadSelectedCpuSetMasks");
}

static bool find_active(processor_set *set) {
    union {
        SYSTEM_LOGICAL_PROCESSOR_INFORMATION_EX all;
        char room[sizeof(SYSTEM_LOGICAL_PROCESSOR_INFORMATION_EX) +
                  MOST_GROUPS * sizeof(PROCESSOR_GROUP_INFO)];
    } info;
    DWORD size = sizeof info;
    GROUP_AFFINITY own;
    if (!GetLogicalProcessorInformationEx(RelationGroup, &info.all, &size) ||
        !GetThreadGroupAffinity(GetCurrentThread(), &own) || own.Group >= MOST_GROUPS)
        return false;
    const PROCESSOR_GROUP_INFO *groups = info.all.Group.GroupInfo;
    for (uint32_t i = 0; i < info.all.Group.ActiveGroupCount && i < MOST_GROUPS; i++)
        set->masks[i] = groups[i].ActiveProcessorMask;
    set->home = own.Group;
    return true;
}

/* An empty list sets no limit, here and below. */
static void keep_groups(processor_set *set, const USHORT *groups, size_t count) {
    for (uint32_t group = 0; count && group < MOST_GROUPS; group++) {
        bool listed = false;
        for (size_t i = 0; i < count; i++)
            listed |= groups[i] == group;
        set->masks[group] = listed ? set->masks[group] : 0;
    }
}

/* Windows 7 tells only a job's groups, and not its processors in each. */
static void keep_those_of_the_job(processor_set *set) {
    GROUP_AFFINITY limits[MOST_GROUPS];
    USHORT groups[MOST_GROUPS];
    DWORD size = 0;
    if (QueryInformationJobObject(NULL, JobObjectGroupInformationEx, limits, sizeof limits,
                                  &size)) {
        const size_t count = size / sizeof *limits;
        for (size_t i = 0; i < count; i++) {
            groups[i] = limits[i].Group;
            if (groups[i] < MOST_GROUPS)
                set->masks[groups[i]] &= limits[i].Mask;
        }
        keep_groups(set, groups, count);
    } else if (QueryInformationJobObject(NULL, JobObjectGroupInformation, groups, sizeof groups,
                                         &size)) {
        keep_groups(set, groups, size / sizeof *groups);
    }
}

/* Returns how many there are; 0 if Windows does not tell. */
static uint32_t find_allowed(processor_set *set) {
    *set = (processor_set){0};
    /* The mask is of the home group. It is 0 once the process has threads in others. */
    DWORD_PTR mask = 0, unused = 0;
    if (!GetProcessAffinityMask(GetCurrentProcess(), &mask, &unused))
        mask = 0;
    if (GetActiveProcessorGroupCount() < 2 || !find_active(set))
        return count_of(set->masks[0] = mask);
    keep_those_of_the_job(set);
    USHORT groups[MOST_GROUPS], group_count = MOST_GROUPS;
    if (mask && set->masks[set->home] & ~mask) {
        /* Someone has set an affinity, which is always within one group. */
        set->masks[set->home] &= mask;
        keep_groups(set, &set->home, 1);
    } else if (threads_span_groups() &&
               GetProcessGroupAffinity(GetCurrentProcess(), &group_count, groups)) {
        keep_groups(set, groups, group_count);
    }
    uint32_t count = 0;
    for (uint32_t group = 0; group < MOST_GROUPS; group++)
        count += count_of(set->masks[group]);
    return count;
}

uint32_t r3d_processor_count(void) {
    processor_set set;
    return find_allowed(&set);
}

void r3d_processor_assign(void *thread, uint32_t index) {
    processor_set set;
    const uint32_t count = find_allowed(&set);
    if (!count || threads_span_groups())
        return;
    WORD group = set.home;
    for (index %= count; index >= count_of(set.masks[group]);
         group = (WORD)((group + 1) % MOST_GROUPS))
        index -= count_of(set.masks[group]);
    /* If this fails, the thread still works where it is. */
    if (group != set.home)
        SetThreadGroupAffinity(thread, &(GROUP_AFFINITY){.Mask = set.masks[group], .Group = group},
                               NULL);
}
