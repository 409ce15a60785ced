package sluice.messaging.contract;

import sluice.messaging.Options;

/** As shm works where one process may not read another's memory. */
class ShmRingsOnlyContractTest extends ShmContractTest {
    @Override
    Options options() {
        return super.options().singleCopy(false);
    }
}
