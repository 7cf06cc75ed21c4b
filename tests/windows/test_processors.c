/* Processor groups, on made-up machines that answer as Microsoft says that Windows does. */
#include "base/jobs.h"
#include "support/support.h"
#include "watch.h"

#include <windows.h>

enum { GROUPS = 3 };
#define FIRST(count) (~(KAFFINITY)0 >> (64 - (count)))

typedef struct mock_machine {
    int version;               /* of Windows */
    KAFFINITY active[GROUPS];  /* all zeros: the real machine answers */
    WORD home;                 /* the group that the process starts in */
    KAFFINITY affinity;        /* that the user set, in that group; or 0 */
    KAFFINITY job[GROUPS];     /* all zeros: there is no job */
    uint32_t moved_to[GROUPS]; /* threads */
} mock_machine;

static mock_machine machine;

static bool has_job(void) { return machine.job[0] || machine.job[1] || machine.job[2]; }

static KAFFINITY allowed_in(WORD group) {
    if (machine.affinity)
        return group == machine.home ? machine.affinity : 0;
    return has_job() ? machine.job[group] : machine.active[group];
}

static WORD group_count(void) { return (WORD)(1 + !!machine.active[1] + !!machine.active[2]); }

WATCH(WORD, GetActiveProcessorGroupCount, (void)) {
    return machine.active[0] ? group_count() : __real___imp_GetActiveProcessorGroupCount();
}

WATCH(BOOL, GetProcessAffinityMask, (HANDLE process, DWORD_PTR *own, DWORD_PTR *all)) {
    if (!machine.active[0])
        return __real___imp_GetProcessAffinityMask(process, own, all);
    const bool has_spread = machine.moved_to[0] || machine.moved_to[1] || machine.moved_to[2];
    *own = has_spread ? 0 : allowed_in(machine.home);
    *all = has_spread ? 0 : machine.active[machine.home];
    return TRUE;
}

WATCH(BOOL, GetLogicalProcessorInformationEx,
      (LOGICAL_PROCESSOR_RELATIONSHIP kind, SYSTEM_LOGICAL_PROCESSOR_INFORMATION_EX *info,
       DWORD *size)) {
    assert_int_equal(kind, RelationGroup);
    assert_true(*size >= sizeof *info + GROUPS * sizeof(PROCESSOR_GROUP_INFO));
    PROCESSOR_GROUP_INFO *groups = info->Group.GroupInfo;
    info->Group.ActiveGroupCount = group_count();
    for (WORD i = 0; i < group_count(); i++)
        groups[i] = (PROCESSOR_GROUP_INFO){.ActiveProcessorMask = machine.active[i]};
    return TRUE;
}

WATCH(BOOL, GetThreadGroupAffinity, (HANDLE thread, GROUP_AFFINITY *affinity)) {
    *affinity = (GROUP_AFFINITY){.Mask = allowed_in(machine.home), .Group = machine.home};
    return TRUE;
}

WATCH(BOOL, GetProcessGroupAffinity, (HANDLE process, USHORT *count, USHORT *groups)) {
    *count = 0;
    for (uint32_t i = 0; i < GROUPS; i++)
        if (i == machine.home || machine.moved_to[i] || (machine.version >= 11 && allowed_in(i)))
            groups[(*count)++] = i;
    return TRUE;
}

WATCH(BOOL, QueryInformationJobObject,
      (HANDLE job, JOBOBJECTINFOCLASS kind, void *list, DWORD room, DWORD *size)) {
    const bool has_masks = kind == JobObjectGroupInformationEx;
    if (!has_job() || (has_masks && machine.version < 8))
        return FALSE;
    DWORD count = 0;
    for (uint32_t i = 0; i < GROUPS; i++) {
        if (machine.job[i] && has_masks)
            ((GROUP_AFFINITY *)list)[count++] =
                (GROUP_AFFINITY){.Mask = machine.job[i], .Group = i};
        else if (machine.job[i])
            ((USHORT *)list)[count++] = i;
    }
    *size = count * (has_masks ? sizeof(GROUP_AFFINITY) : sizeof(USHORT));
    return TRUE;
}

WATCH(FARPROC, GetProcAddress, (HMODULE module, const char *name)) {
    if (strcmp(name, "GetThreadSelectedCpuSetMasks") == 0)
        return machine.version >= 11 ? __real___imp_GetProcAddress(module, "Sleep") : NULL;
    return __real___imp_GetProcAddress(module, name);
}

WATCH(BOOL, SetThreadGroupAffinity,
      (HANDLE thread, const GROUP_AFFINITY *affinity, GROUP_AFFINITY *old)) {
    assert_int_not_equal(GetThreadId(thread), 0);
    assert_int_not_equal(GetThreadId(thread), GetCurrentThreadId());
    assert_in_range(affinity->Group, 0, GROUPS - 1);
    assert_int_equal(affinity->Mask, allowed_in(affinity->Group));
    machine.moved_to[affinity->Group]++;
    return TRUE;
}

static void do_nothing(void *context, uint32_t index, uint32_t worker) {}

/* Starts a pool of so many threads, or of the default number for 0, and returns its size. */
static uint32_t run_pool(uint32_t count) {
    r3d_heap heap = {0};
    r3d_jobs *jobs = r3d_jobs_create(&heap, &(r3d_threads){.count = count}, NULL);
    r3d_jobs_run(jobs, 2, do_nothing, NULL);
    count = r3d_jobs_worker_count(jobs);
    r3d_jobs_destroy(jobs);
    return count;
}

static void assert_moved(uint32_t first, uint32_t second, uint32_t third) {
    assert_int_equal(machine.moved_to[0], first);
    assert_int_equal(machine.moved_to[1], second);
    assert_int_equal(machine.moved_to[2], third);
}

/* 80 processors, of which the process starts with the second group's 24. */
static void start_machine(int version) {
    machine = (mock_machine){version, {FIRST(40), FIRST(24), FIRST(16)}, .home = 1};
}

static void each_group_gets_a_thread_for_each_of_its_processors(void **state) {
    start_machine(7);
    assert_int_equal(run_pool(0), 80);
    assert_moved(40, 0, 16);
}

static void a_process_that_has_spread_still_counts_every_processor(void **state) {
    start_machine(10);
    run_pool(25);
    assert_moved(0, 0, 1);
    assert_int_equal(r3d_thread_count(&(r3d_threads){0}), 80);
}

static void a_pool_that_fits_in_its_group_stays_there(void **state) {
    start_machine(10);
    run_pool(24);
    assert_moved(0, 0, 0);
}

static void more_threads_than_processors_go_round_again(void **state) {
    machine = (mock_machine){.version = 10, .active = {FIRST(3), FIRST(2)}};
    run_pool(14);
    assert_moved(0, 5, 0);
}

static void three_full_groups_count_as_192(void **state) {
    machine = (mock_machine){.version = 10, .active = {FIRST(64), FIRST(64), FIRST(64)}};
    assert_int_equal(r3d_thread_count(&(r3d_threads){0}), 192);
}

static void windows_11_is_left_to_place_the_threads(void **state) {
    start_machine(11);
    assert_int_equal(run_pool(0), 80);
    assert_moved(0, 0, 0);
}

static void an_affinity_is_respected(void **state) {
    for (int version = 10; version <= 11; version++) {
        start_machine(version);
        machine.affinity = 0xF0F;
        assert_int_equal(run_pool(0), 8);
        run_pool(30);
        assert_moved(0, 0, 0);
    }
    machine.affinity = machine.active[machine.home];
    assert_int_equal(run_pool(0), 24);
}

static void a_jobs_processors_are_respected(void **state) {
    start_machine(10);
    machine.job[0] = 0x70;
    machine.job[1] = 0x3;
    assert_int_equal(run_pool(0), 5);
    assert_moved(3, 0, 0);
}

static void a_jobs_groups_are_respected_on_windows_7(void **state) {
    start_machine(7);
    machine.job[1] = machine.active[1];
    machine.job[2] = machine.active[2];
    assert_int_equal(run_pool(0), 40);
    assert_moved(0, 0, 16);
}

static void the_real_affinity_of_one_processor_gives_one_thread(void **state) {
    machine = (mock_machine){0};
    DWORD_PTR own, all;
    assert_true(GetProcessAffinityMask(GetCurrentProcess(), &own, &all));
    assert_true(SetProcessAffinityMask(GetCurrentProcess(), own & ~(own - 1)));
    assert_int_equal(run_pool(0), 1);
    assert_true(SetProcessAffinityMask(GetCurrentProcess(), own));
    assert_int_equal(run_pool(0), __builtin_popcountll(own));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_group_gets_a_thread_for_each_of_its_processors),
        cmocka_unit_test(a_process_that_has_spread_still_counts_every_processor),
        cmocka_unit_test(a_pool_that_fits_in_its_group_stays_there),
        cmocka_unit_test(more_threads_than_processors_go_round_again),
        cmocka_unit_test(three_full_groups_count_as_192),
        cmocka_unit_test(windows_11_is_left_to_place_the_threads),
        cmocka_unit_test(an_affinity_is_respected),
        cmocka_unit_test(a_jobs_processors_are_respected),
        cmocka_unit_test(a_jobs_groups_are_respected_on_windows_7),
        cmocka_unit_test(the_real_affinity_of_one_processor_gives_one_thread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
