// A bare PMIx client. Each rank puts a key, and then
//   keys get             reads the next rank's before any fence, and all the others' after one that collects nothing
//   keys ends            the first and the last rank fence by themselves, and read each other's
//   keys peek NAMESPACE  tries to read that of rank 0 in another namespace
//   keys run COMMAND     runs the command before its last fence; `keys linger COMMAND` does so after it
#include <pmix.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static pmix_proc_t self;

static pmix_proc_t peer(pmix_rank_t rank) {
    pmix_proc_t other = self;
    other.rank = rank;
    return other;
}

static int has_key(pmix_proc_t owner) {
    pmix_value_t *value;
    return PMIx_Get(&owner, "test.key", NULL, 0, &value) == PMIX_SUCCESS && value->data.uint32 == 100 + owner.rank;
}

static uint32_t world_size(void) {
    pmix_value_t *value;
    pmix_proc_t all = peer(PMIX_RANK_WILDCARD);
    return PMIx_Get(&all, PMIX_JOB_SIZE, NULL, 0, &value) == PMIX_SUCCESS ? value->data.uint32 : 0;
}

int main(int count, char **arguments) {
    if (count < 2 || PMIx_Init(&self, NULL, 0) != PMIX_SUCCESS) {
        puts("refused");
        return 1;
    }
    uint32_t size = world_size(), found = 0;
    PMIx_Put(PMIX_GLOBAL, "test.key", &(pmix_value_t){.type = PMIX_UINT32, .data.uint32 = 100 + self.rank});
    PMIx_Commit();
    if (strcmp(arguments[1], "get") == 0) {
        found += has_key(peer((self.rank + 1) % size));
        PMIx_Fence(NULL, 0, NULL, 0);
        for (uint32_t i = 2; i < size; i++) found += has_key(peer((self.rank + i) % size));
    } else if (strcmp(arguments[1], "ends") == 0 && (self.rank == 0 || self.rank == size - 1)) {
        pmix_info_t collect = {.key = PMIX_COLLECT_DATA, .value = {.type = PMIX_BOOL, .data.flag = true}};
        if (PMIx_Fence((pmix_proc_t[]){peer(0), peer(size - 1)}, 2, &collect, 1) == PMIX_SUCCESS)
            found = has_key(peer(size - 1 - self.rank));
    } else if (strcmp(arguments[1], "peek") == 0) {
        pmix_proc_t stranger = {.rank = 0};
        snprintf(stranger.nspace, sizeof stranger.nspace, "%s", arguments[2]);
        found = has_key(stranger);
    } else if (strcmp(arguments[1], "run") == 0 && system(arguments[2]) != 0) {
        return 1;
    }
    PMIx_Fence(NULL, 0, NULL, 0);
    if (strcmp(arguments[1], "linger") == 0 && system(arguments[2]) != 0) return 1;
    printf("size=%u found=%u\n", size, found);
    return PMIx_Finalize(NULL, 0) != PMIX_SUCCESS;
}
