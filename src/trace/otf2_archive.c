#include "trace/otf2_archive.h"

#include "trace/clocks.h"

#include <stdio.h>
#include <stdlib.h>

static OTF2_ErrorCode on_error(void *timeline, const char *file, uint64_t line, const char *function,
                               OTF2_ErrorCode code, const char *format, va_list arguments) {
    (void)file, (void)line, (void)function, (void)format, (void)arguments;
    if (code > OTF2_SUCCESS)
        plog_timeline_fail(timeline, "the archive could not be written: %s", OTF2_Error_GetDescription(code));
    return code;
}

static OTF2_FlushType always_flush(void *context, OTF2_FileType type, OTF2_LocationRef location, void *caller,
                                   bool is_final) {
    (void)context, (void)type, (void)location, (void)caller, (void)is_final;
    return OTF2_FLUSH;
}

/* Each buffer gets one chunk. Refusing a second makes libotf2 flush, where it would otherwise grow to 128 MiB. */
static void *allocate(void *context, OTF2_FileType type, OTF2_LocationRef location, void **chunk, uint64_t size) {
    (void)context, (void)type, (void)location;
    return *chunk ? NULL : (*chunk = malloc(size));
}

static void free_all(void *context, OTF2_FileType type, OTF2_LocationRef location, void **chunk, bool is_final) {
    (void)context, (void)type, (void)location, (void)is_final;
    free(*chunk);
    *chunk = NULL;
}

OTF2_StringRef plog_otf2_string(struct plog_otf2 *otf2, const char *text) {
    OTF2_GlobalDefWriter_WriteString(otf2->definitions, otf2->strings, text);
    return otf2->strings++;
}

static OTF2_StringRef numbered(struct plog_otf2 *otf2, const char *noun, int number) {
    char text[64];
    (void)snprintf(text, sizeof text, "%s %d", noun, number);
    return plog_otf2_string(otf2, text);
}

/* The id of the empty string, which is the first to be defined. */
enum { EMPTY };

OTF2_RegionRef plog_otf2_region(struct plog_otf2 *otf2, int name, const char *own_name) {
    const char *text = own_name ? own_name : plog_timeline_name(otf2->timeline, name);
    const struct plog_queue_key key = {{(uintptr_t)text}};
    OTF2_RegionRef *region = plog_queues_first(&otf2->region_of_name, key);
    if (region)
        return *region;
    region = plog_queues_add(&otf2->region_of_name, key, sizeof *region);
    if (!plog_timeline_needs(otf2->timeline, region))
        return 0;
    enum plog_name_kind kind = own_name ? PLOG_NAME_EVENT : plog_timeline_name_kind(otf2->timeline, name);
    OTF2_RegionRole role = kind == PLOG_NAME_STAGE ? OTF2_REGION_ROLE_CODE : OTF2_REGION_ROLE_FUNCTION;
    OTF2_StringRef label = plog_otf2_string(otf2, text);
    *region = otf2->regions++;
    OTF2_GlobalDefWriter_WriteRegion(
        otf2->definitions, *region, label, label, EMPTY, own_name ? OTF2_REGION_ROLE_ARTIFICIAL : role,
        kind == PLOG_NAME_MPI ? OTF2_PARADIGM_MPI : OTF2_PARADIGM_USER, OTF2_REGION_FLAG_NONE, EMPTY, 0, 0);
    return *region;
}

bool plog_otf2_open(struct plog_otf2 *otf2, struct plog_timeline *timeline, const char *folder, const char *name) {
    static const OTF2_FlushCallbacks flushing = {always_flush, NULL};
    static const OTF2_MemoryCallbacks memory = {allocate, free_all};
    const struct plog_timeline_rank *first = timeline->ranks;
    /* A group's definition must fit in one chunk. */
    uint64_t chunk = first->head.world_size > 400000 ? OTF2_CHUNK_SIZE_MAX : OTF2_CHUNK_SIZE_DEFINITIONS_DEFAULT;
    *otf2 = (struct plog_otf2){.timeline = timeline,
                               .event_counts = calloc((size_t)timeline->lane_count, sizeof(uint64_t))};
    OTF2_Error_RegisterCallback(on_error, timeline);
    otf2->archive = OTF2_Archive_Open(folder, name, OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_EVENTS_DEFAULT, chunk,
                                      OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    if (!plog_timeline_needs(timeline, otf2->archive && otf2->event_counts))
        return false;
    OTF2_Archive_SetFlushCallbacks(otf2->archive, &flushing, NULL);
    OTF2_Archive_SetMemoryCallbacks(otf2->archive, &memory, NULL);
    OTF2_Archive_SetSerialCollectiveCallbacks(otf2->archive);
    OTF2_Archive_SetCreator(otf2->archive, "PLog");
    OTF2_Archive_SetDescription(otf2->archive, first->program);
    OTF2_Archive_OpenEvtFiles(otf2->archive);
    otf2->definitions = OTF2_Archive_GetGlobalDefWriter(otf2->archive);
    if (!plog_timeline_needs(timeline, otf2->definitions))
        return false;
    OTF2_GlobalDefWriter_WriteClockProperties(otf2->definitions, 1000000000, 0, (uint64_t)timeline->end + 1,
                                              (uint64_t)(first->head.date * 1e9) -
                                                  (uint64_t)plog_timeline_time(first, 1));
    plog_otf2_string(otf2, "");
    OTF2_GlobalDefWriter_WriteParadigm(otf2->definitions, OTF2_PARADIGM_MPI, plog_otf2_string(otf2, "MPI"),
                                       OTF2_PARADIGM_CLASS_PROCESS);
    OTF2_GlobalDefWriter_WriteParameter(otf2->definitions, PLOG_OTF2_TEXT, plog_otf2_string(otf2, "text"),
                                        OTF2_PARAMETER_TYPE_STRING);
    OTF2_GlobalDefWriter_WriteParameter(otf2->definitions, PLOG_OTF2_STEP, plog_otf2_string(otf2, "step"),
                                        OTF2_PARAMETER_TYPE_INT64);
    return !plog_timeline_has_failed(timeline);
}

/* Returns the host's node in the system tree, defining it if it is new. Its parent is the root, node 0. */
static OTF2_SystemTreeNodeRef define_host(struct plog_otf2 *otf2, struct plog_names *hosts, const char *host) {
    int known = plog_names_count(hosts);
    int id = plog_names_intern(hosts, host);
    if (id == known)
        OTF2_GlobalDefWriter_WriteSystemTreeNode(otf2->definitions, (uint32_t)id + 1, plog_otf2_string(otf2, host),
                                                 plog_otf2_string(otf2, "node"), 0);
    return (uint32_t)(id + 1);
}

static void define_rank(struct plog_otf2 *otf2, struct plog_names *hosts, int member) {
    const struct plog_timeline_rank *rank = &otf2->timeline->ranks[member];
    OTF2_SystemTreeNodeRef host = define_host(otf2, hosts, rank->host);
    OTF2_GlobalDefWriter_WriteLocationGroup(otf2->definitions, (uint32_t)member,
                                            numbered(otf2, "Rank", rank->head.rank), OTF2_LOCATION_GROUP_TYPE_PROCESS,
                                            host, OTF2_UNDEFINED_LOCATION_GROUP);
    for (int thread = 0; thread < rank->threads.count; thread++) {
        OTF2_LocationRef location = plog_otf2_location(member, thread);
        OTF2_Archive_CloseDefWriter(otf2->archive, OTF2_Archive_GetDefWriter(otf2->archive, location));
        OTF2_GlobalDefWriter_WriteLocation(otf2->definitions, location, numbered(otf2, "Thread", thread),
                                           OTF2_LOCATION_TYPE_CPU_THREAD, otf2->event_counts[rank->first_lane + thread],
                                           (uint32_t)member);
    }
}

/* Events name a peer by its number in the archive, not in its communicator, because ViTE translates no rank. */
static void define_group(struct plog_otf2 *otf2, OTF2_GroupRef id, OTF2_GroupType type,
                         const struct plog_rank_group *group) {
    uint64_t *members = calloc((size_t)group->size, sizeof *members);
    uint32_t count = 0;
    if (!plog_timeline_needs(otf2->timeline, members))
        return;
    for (int place = 0; place < group->size; place++) {
        int member = plog_otf2_member(otf2, plog_group_member(group, place));
        if (member >= 0)
            members[count++] = (uint64_t)member;
    }
    OTF2_GroupFlag flag = type == OTF2_GROUP_TYPE_COMM_GROUP ? OTF2_GROUP_FLAG_GLOBAL_MEMBERS : OTF2_GROUP_FLAG_NONE;
    OTF2_GlobalDefWriter_WriteGroup(otf2->definitions, id, EMPTY, type, OTF2_PARADIGM_MPI, flag, count, members);
    free(members);
}

static void define_comms(struct plog_otf2 *otf2) {
    const struct plog_comms *comms = &otf2->timeline->comms;
    OTF2_GroupRef groups = 0;
    define_group(otf2, groups++, OTF2_GROUP_TYPE_COMM_LOCATIONS, comms->by_number[0]->groups);
    for (int number = 0; number < comms->count; number++) {
        const struct plog_comm *comm = comms->by_number[number];
        OTF2_StringRef name =
            number ? numbered(otf2, "Communicator", number) : plog_otf2_string(otf2, "MPI_COMM_WORLD");
        OTF2_GroupRef own = groups++;
        define_group(otf2, own, OTF2_GROUP_TYPE_COMM_GROUP, &comm->groups[0]);
        if (plog_comm_is_inter(comm)) {
            define_group(otf2, groups++, OTF2_GROUP_TYPE_COMM_GROUP, &comm->groups[1]);
            OTF2_GlobalDefWriter_WriteInterComm(otf2->definitions, (uint32_t)number, name, own, own + 1,
                                                OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE);
        } else {
            OTF2_GlobalDefWriter_WriteComm(otf2->definitions, (uint32_t)number, name, own, OTF2_UNDEFINED_COMM,
                                           OTF2_COMM_FLAG_NONE);
        }
    }
}

static void define_job(struct plog_otf2 *otf2) {
    struct plog_names hosts = {.capacity = 0};
    OTF2_StringRef job = plog_otf2_string(otf2, "job");
    OTF2_GlobalDefWriter_WriteSystemTreeNode(otf2->definitions, 0, job, job, OTF2_UNDEFINED_SYSTEM_TREE_NODE);
    OTF2_Archive_OpenDefFiles(otf2->archive);
    for (int member = 0; member < otf2->timeline->rank_count && !plog_timeline_has_failed(otf2->timeline); member++)
        define_rank(otf2, &hosts, member);
    OTF2_Archive_CloseDefFiles(otf2->archive);
    OTF2_Archive_CloseEvtFiles(otf2->archive);
    plog_names_free(&hosts);
    define_comms(otf2);
}

void plog_otf2_close(struct plog_otf2 *otf2) {
    if (!plog_timeline_has_failed(otf2->timeline))
        define_job(otf2);
    /* Closing after a failed write makes libotf2 3.0 use a buffer that it has freed, so the archive is left open. The
     * static pointer keeps it reachable for leak checkers. */
    static OTF2_Archive *volatile abandoned;
    if (!plog_timeline_has_failed(otf2->timeline))
        OTF2_Archive_Close(otf2->archive);
    else if (!abandoned)
        abandoned = otf2->archive;
    OTF2_Error_RegisterCallback(NULL, NULL);
    plog_queues_free(&otf2->region_of_name);
    free(otf2->event_counts);
}
